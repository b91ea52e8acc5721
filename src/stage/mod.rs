//! Staging: turns a scenario's entries into real folders and jars.

mod class_file;
mod contents;
mod http;
mod jar;

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

pub use class_file::class_file;
pub use contents::{Contents, FileId, damaged_jar, url_path};
pub use jar::jar;

use crate::error::{Doing, Result};
use crate::history::Digest;
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE};
use crate::scenario::{Class, Entry, EntryKind, Resource, Scenario, Step};
use crate::scratch::Scratch;

/// The salt of the files on the application path, which outlive any one scenario.
pub const APPLICATION_SALT: u32 = 0;

/// Where a classpath entry is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The folder or jar on disk.
    pub path: PathBuf,
    /// Its `file:` URL, or its `http:` URL if it is to be read over HTTP. A folder's ends in `/`.
    pub url: String,
}

impl AsRef<Path> for Location {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Location {
    pub(crate) fn on_disk(path: PathBuf, kind: EntryKind) -> Self {
        let slashed = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Self { url: format!("file:/{}", contents::url_path(slashed.trim_start_matches('/'), kind)), path }
    }
}

/// What the suite puts on the application path.
pub fn application_entry() -> Entry {
    let resource = Resource { name: APPLICATION_RESOURCE.into(), ..Resource::default() };
    Entry { resources: vec![resource], ..Entry::new(EntryKind::Folder, [Class::new(APPLICATION_CLASS)]) }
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
    /// By entry, generation and file.
    digests: Vec<Vec<Vec<Digest>>>,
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

/// A temporary folder that stages one scenario after another. No path is used twice.
#[derive(Debug)]
pub struct Stage {
    shared: Option<Arc<Staged>>,
    server: Option<http::Server>,
    /// The suite's folder on the application path.
    pub application: Location,
    scratch: Scratch,
}

impl Stage {
    /// An empty stage.
    ///
    /// # Errors
    /// If the temporary folder cannot be written.
    pub fn new() -> Result<Self> {
        let scratch = Scratch::quick()?;
        let application = Location::on_disk(scratch.path().join("application"), EntryKind::Folder);
        let entries = [application_entry()];
        write_entry(&entries[0], Contents::new(&entries, 0, 0, APPLICATION_SALT), &application.path)?;
        Ok(Self { shared: None, server: None, application, scratch })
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
        let mut staged = Staged {
            entries: Arc::clone(entries),
            root: self.scratch.path().join(&folder),
            salt: foldhash::quality::FixedState::default().hash_one(entries) as u32 | 1,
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
                write_file(&staged.root.join(relative + ".outside"), b"a file outside the classpath")?;
            }
            let mut digests = Vec::new();
            for generation in 0..=rewrites[index] {
                let contents = Contents::new(entries, index, generation, staged.salt);
                digests.push(contents.files.iter().map(|(_, bytes)| Digest::of(bytes)).collect());
                let path = if generation == 0 { location.path.clone() } else { staged.waiting(index, generation) };
                write_entry(entry, contents, &path)?;
                if generation > 0 && path.is_file() {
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

pub fn write_entry(entry: &Entry, contents: Contents<'_>, path: &Path) -> Result<()> {
    match (entry.damage, entry.kind) {
        (Some(damage), _) => damaged_jar(damage).map_or(Ok(()), |bytes| write_file(path, &bytes)),
        (None, EntryKind::Jar) => write_file(path, &jar(entry, &contents.into_present())),
        (None, EntryKind::Folder | EntryKind::Http) => {
            fs::create_dir_all(path).doing("create", path)?;
            contents.into_present().iter().try_for_each(|(file, bytes)| write_file(&path.join(file), bytes))
        }
    }
}

/// Creates folders only on need: most files go into one that exists, and calls cost time.
fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    match (fs::write(path, bytes), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == std::io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes))
        }
        (written, _) => written,
    }
    .doing("write", path)
}

/// JDK 8 takes a jar with the same path and time for the same jar.
fn postdate(path: &Path, generation: usize) -> Result<()> {
    let time = SystemTime::now() + Duration::from_secs(10 * generation as u64);
    fs::File::options().write(true).open(path).and_then(|file| file.set_modified(time)).doing("date", path)
}
