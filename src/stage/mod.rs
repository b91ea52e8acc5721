//! Staging: turns a scenario's entries into real folders and jars.

mod class_file;
mod contents;
mod http;
mod image;
mod jar;
mod location;

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

pub use class_file::class_file;
pub use contents::{Contents, FileId, url_path};
pub use image::Image;
pub use jar::jar;
pub use location::Location;

use crate::error::{Doing, Result};
use crate::history::Digest;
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

/// The files of one scenario, deleted on drop.
#[derive(Debug)]
pub struct Staged {
    entries: Arc<Vec<Entry>>,
    /// The folder that holds them all.
    pub root: PathBuf,
    /// Part of every mark.
    pub salt: u32,
    /// Where each entry is.
    pub locations: Vec<Location>,
    /// The application path. It is a jar if some entry is, since a miss in a folder costs a system call.
    pub application: Location,
    /// By entry, generation and file.
    digests: Vec<Vec<Arc<[Digest]>>>,
}

impl Staged {
    /// The digest of a file that was staged.
    pub fn digest(&self, id: FileId) -> Digest {
        self.digests[id.entry][id.generation][id.file]
    }

    /// A file with this digest.
    pub fn file_with(&self, digest: Digest) -> Option<FileId> {
        self.digests.iter().enumerate().find_map(|(entry, generations)| {
            generations.iter().enumerate().find_map(|(generation, files)| {
                files.iter().position(|known| *known == digest).map(|file| FileId { entry, generation, file })
            })
        })
    }

    /// Where version `generation` of an entry waits until a step moves it into place.
    pub fn waiting(&self, entry: usize, generation: usize) -> PathBuf {
        self.root.join(format!("new-{entry}-{generation}"))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // Whatever is left goes with the scratch folder.
        let _ = fs::remove_dir_all(&self.root);
    }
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

/// A temporary folder that stages one scenario after another. No path is used twice.
#[derive(Debug)]
pub struct Stage {
    shared: Option<Arc<Staged>>,
    images: Images,
    server: Option<http::Server>,
    /// The suite's files for the application path, as a folder.
    pub application: Location,
    application_jar: Location,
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
            images: Images::new(&Arc::default()),
            server: None,
            application: application("application", EntryKind::Folder)?,
            application_jar: application("application.jar", EntryKind::Jar)?,
            scratch,
        })
    }

    /// Whether names that differ in case are different files here.
    pub fn is_case_sensitive(&self) -> bool {
        !self.scratch.path().join("APPLICATION").exists()
    }

    /// Writes the scenario's files, or reuses the last ones if they are the same and stay so.
    ///
    /// # Errors
    /// If the files cannot be written.
    pub fn stage(&mut self, scenario: &Scenario) -> Result<Arc<Staged>> {
        // Open files can be counted only if no other scenario has had them.
        if scenario.changes_files() || scenario.steps.contains(&Step::Release) {
            return self.write(scenario);
        }
        if let Some(shared) = self.shared.as_ref().filter(|shared| shared.entries == scenario.entries) {
            return Ok(Arc::clone(shared));
        }
        let staged = self.write(scenario)?;
        self.shared = Some(Arc::clone(&staged));
        Ok(staged)
    }

    fn write(&mut self, scenario: &Scenario) -> Result<Arc<Staged>> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let folder = format!("s{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let entries = &scenario.entries;
        if self.images.entries != *entries {
            self.images = Images::new(entries);
        }
        let has_jar = entries.iter().any(|entry| entry.kind == EntryKind::Jar);
        let mut staged = Staged {
            application: if has_jar { &self.application_jar } else { &self.application }.clone(),
            entries: Arc::clone(entries),
            root: self.scratch.path().join(&folder),
            salt: self.images.salt,
            locations: Vec::new(),
            digests: Vec::new(),
        };
        let mut rewrites = vec![0; entries.len()];
        for step in &scenario.steps {
            if let Step::Rewrite { entry } = step {
                rewrites[*entry] += 1;
            }
        }
        fs::create_dir(&staged.root).doing("create", &staged.root)?;
        for (index, entry) in entries.iter().enumerate() {
            let relative = entry.relative_path(index);
            let mut location = Location::on_disk(staged.root.join(&relative), entry.kind);
            if entry.kind == EntryKind::Http {
                location.url =
                    format!("http://{}/{folder}/{}", self.server()?.address, contents::url_path(&relative, entry.kind));
            }
            if entry.decoy {
                image::write_file(&staged.root.join(relative + ".outside"), b"a file outside the classpath")?;
            }
            let mut digests = Vec::new();
            for generation in 0..=rewrites[index] {
                let image = self.images.get(index, generation);
                digests.push(Arc::clone(&image.digests));
                let path = if generation == 0 { location.path.clone() } else { staged.waiting(index, generation) };
                image.write(&path)?;
                if generation > 0 && image.is_file() {
                    postdate(&path, generation)?;
                }
            }
            staged.locations.push(location);
            staged.digests.push(digests);
        }
        Ok(Arc::new(staged))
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
