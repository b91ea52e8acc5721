//! Staging: turns a scenario's entries into real folders and jars.

mod class_file;
mod classpath;
mod contents;
mod http;
mod image;
mod jar;
mod location;
mod manifest;
mod signature;
mod staged;
#[cfg(test)]
mod tests;

use std::fs;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

pub use class_file::class_file;
pub use classpath::StagedClasspath;
pub(crate) use contents::damaged_jar;
pub use contents::{Contents, FileId};
pub use image::Image;
pub use jar::{LAUNCH_SCRIPT, jar};
pub use location::{Location, url_path};
pub use staged::{Move, Staged, rename_if_present};

use crate::error::{Doing, Error, Result};
use crate::jars::Jars;
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE};
use crate::scenario::{Class, Entry, EntryKind, Resource, Scenario, Step};
use crate::scratch::Scratch;

/// The salt of the files on the application path, which outlive any one scenario.
pub const APPLICATION_SALT: u32 = 0;

/// What the suite puts on the application path.
pub fn application_image(kind: EntryKind) -> Image {
    let resource = Resource { name: APPLICATION_RESOURCE.into(), ..Resource::default() };
    let entries = [Entry { resources: vec![resource], ..Entry::new(kind, [Class::new(APPLICATION_CLASS)]) }];
    Image::new(&entries, 0, 0, APPLICATION_SALT)
}

/// The bytes of the latest entries, kept for scenarios that need a copy of their own.
#[derive(Debug)]
struct Images {
    entries: Arc<Vec<Entry>>,
    salt: u32,
    /// By entry and generation.
    built: HashMap<(usize, usize), Image>,
}

impl Images {
    fn new(entries: &Arc<Vec<Entry>>) -> Self {
        let salt = foldhash::quality::FixedState::default().hash_one(entries) as u32 | 1;
        Self { entries: Arc::clone(entries), salt, built: HashMap::default() }
    }

    fn get(&mut self, entry: usize, generation: usize) -> &Image {
        self.built.entry((entry, generation)).or_insert_with(|| Image::new(&self.entries, entry, generation, self.salt))
    }
}

/// Staged files, and how many versions of each entry are among them.
#[derive(Debug)]
struct Written {
    staged: Arc<Staged>,
    generations: Vec<usize>,
}

impl Written {
    /// Moves the files to `root`, as they were written. `None` if they are in use, or the system refuses.
    fn pass_on(self, root: &Path) -> Option<Vec<usize>> {
        let staged = Arc::into_inner(self.staged)?;
        staged.undo_moves().and_then(|()| fs::rename(&staged.root, root)).ok()?;
        Some(self.generations)
    }
}

/// A temporary folder that stages one scenario after another. No path is used twice.
#[derive(Debug)]
pub struct Stage {
    /// The files of the last scenario that left them alone.
    shared: Option<Arc<Staged>>,
    /// Those of the last one that changed them.
    changed: Option<Written>,
    images: Images,
    server: Option<http::Server>,
    /// The suite's files for the application path, as a folder.
    pub application: Location,
    application_jar: Location,
    /// The only real jars that a scenario can name.
    pub(crate) jars: Option<Arc<Jars>>,
    scratch: Scratch,
}

impl Stage {
    /// An empty stage.
    ///
    /// # Errors
    /// If the temporary folder cannot be written.
    pub fn new() -> Result<Self> {
        let scratch = Scratch::quick()?;
        let application = |name, kind| {
            let location = Location::on_disk(scratch.path().join(name), kind);
            application_image(kind).write(&location.path).map(|()| location)
        };
        Ok(Self {
            shared: None,
            changed: None,
            images: Images::new(&Arc::default()),
            server: None,
            jars: None,
            application: application("application", EntryKind::Folder)?,
            application_jar: application("application.jar", EntryKind::Jar)?,
            scratch,
        })
    }

    /// Whether names that differ in case are different files here.
    pub fn is_case_sensitive(&self) -> bool {
        !self.scratch.path().join("APPLICATION").exists()
    }

    /// Gives the scenario its files, and writes only those that an earlier one cannot pass on.
    ///
    /// # Errors
    /// If the files cannot be written.
    pub fn stage(&mut self, scenario: &Scenario) -> Result<Arc<Staged>> {
        if scenario.is_real() {
            return self.locate(scenario).map(Arc::new);
        }
        if self.images.entries != scenario.entries {
            self.images = Images::new(&scenario.entries);
        }
        // Open files can be counted only if no other scenario has had them.
        if scenario.steps.contains(&Step::Release) {
            return Ok(self.write(scenario, None)?.staged);
        }
        if scenario.changes_files() {
            let earlier = self.changed.take().filter(|earlier| earlier.staged.entries == scenario.entries);
            let files = self.write(scenario, earlier)?;
            return Ok(Arc::clone(&self.changed.insert(files).staged));
        }
        if let Some(shared) = self.shared.as_ref().filter(|shared| shared.entries == scenario.entries) {
            return Ok(Arc::clone(shared));
        }
        let files = self.write(scenario, None)?;
        Ok(Arc::clone(self.shared.insert(files.staged)))
    }

    /// Real jars stay where they are.
    fn locate(&mut self, scenario: &Scenario) -> Result<Staged> {
        let mut staged = self.lay_out(&Arc::default())?;
        for entry in scenario.entries.iter() {
            let Some((jar, digests)) = self.jars.as_ref().and_then(|jars| jars.of(entry).zip(jars.digests(entry)))
            else {
                return Err(Error::Usage("the scenario names a real jar that was not given with --jars".into()));
            };
            staged.locations.push(Location::on_disk(jar.path.clone(), jar.kind));
            staged.digests.push(vec![digests.into()]);
        }
        Ok(staged)
    }

    /// Stages under a new root. The `earlier` files, of the same entries, move there if they are free to.
    fn write(&mut self, scenario: &Scenario, earlier: Option<Written>) -> Result<Written> {
        let mut staged = self.lay_out(&scenario.entries)?;
        let last_generations = staged.plan_moves(&scenario.steps);
        let mut generations = match earlier.and_then(|earlier| earlier.pass_on(&staged.root)) {
            Some(generations) => generations,
            None => {
                fs::create_dir(&staged.root).doing("create", &staged.root).map(|()| vec![0; scenario.entries.len()])?
            }
        };
        for (index, (last, on_disk)) in last_generations.into_iter().zip(&mut generations).enumerate() {
            for generation in *on_disk..=last {
                self.write_version(&staged, index, generation)?;
                *on_disk += 1;
            }
            staged
                .digests
                .push((0..=last).map(|generation| Arc::clone(&self.images.get(index, generation).digests)).collect());
        }
        Ok(Written { staged: Arc::new(staged), generations })
    }

    /// Chooses the paths, and writes nothing.
    fn lay_out(&mut self, entries: &Arc<Vec<Entry>>) -> Result<Staged> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let folder = format!("s{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let root = self.scratch.path().join(&folder);
        let mut locations = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let relative = entry.relative_path(index);
            let mut location = Location::on_disk(root.join(&relative), entry.kind);
            if entry.kind == EntryKind::Http {
                location.url =
                    format!("http://{}/{folder}/{}", self.server()?.address, url_path(&relative, entry.kind));
            }
            locations.push(location);
        }
        let has_jar = entries.iter().any(|entry| entry.kind == EntryKind::Jar);
        Ok(Staged {
            entries: Arc::clone(entries),
            root,
            salt: self.images.salt,
            locations,
            application: if has_jar { &self.application_jar } else { &self.application }.clone(),
            digests: Vec::new(),
            moves: Vec::new(),
        })
    }

    fn write_version(&mut self, staged: &Staged, entry: usize, generation: usize) -> Result<()> {
        let (image, place) = (self.images.get(entry, generation), &staged.locations[entry].path);
        if generation > 0 {
            let path = staged.waiting(entry, generation);
            image.write(&path)?;
            return if image.is_file() { postdate(&path, generation) } else { Ok(()) };
        }
        if staged.entries[entry].decoy {
            image::write_file(&place.with_added_extension("outside"), b"a file outside the classpath")?;
        }
        match staged.entries[entry].link {
            Some(link) => image.write_linked(place, link),
            None => image.write(place),
        }
    }

    fn server(&mut self) -> Result<&http::Server> {
        let root = self.scratch.path();
        match &mut self.server {
            Some(server) => Ok(server),
            none => Ok(none.insert(http::Server::start(root.to_owned()).doing("serve", root)?)),
        }
    }
}

/// JDK 8 takes a jar with the same path and time for the same jar.
fn postdate(path: &Path, generation: usize) -> Result<()> {
    let time = SystemTime::now() + Duration::from_secs(10 * generation as u64);
    fs::File::options().write(true).open(path).and_then(|file| file.set_modified(time)).doing("date", path)
}
