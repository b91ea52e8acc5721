//! One loader's search path: opened as far as needed, with a single index over all its jars.

pub mod archive;
mod folder;
mod http;
pub mod jar;
mod source;
mod storage;
pub mod url;

use std::collections::VecDeque;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::entry::Entry;
use super::manifest::Manifest;
use archive::Archive;
use http::HttpFolder;
use jar::{Jar, JarFile, Layout, Listing};
pub use source::{Candidate, Resource};
use source::{Kind, Source};

pub struct ClassPath {
    /// `None` once closed.
    search: RwLock<Option<Search>>,
    release: u16,
    reads_jmods: bool,
}

enum Unopened {
    Given(Entry),
    /// In `Class-Path`, spelling decides what is a folder: it ends in `/`.
    ListedFolder(PathBuf),
    ListedJar(PathBuf),
}

#[derive(Default)]
struct Search {
    unopened: VecDeque<Unopened>,
    seen: HashSet<Entry>,
    /// In search order. A position is an index into this.
    sources: Vec<Arc<Source>>,
    /// The positions of the sources that have no listing, ascending.
    unindexed: Vec<usize>,
    /// For each name, the jars that hold it, by ascending position.
    index: HashMap<Box<str>, SmallVec<[(usize, JarFile); 1]>>,
}

impl ClassPath {
    pub fn new(entries: Vec<Entry>, release: u16, reads_jmods: bool) -> Self {
        let unopened = entries.into_iter().map(Unopened::Given).collect();
        Self { search: RwLock::new(Some(Search { unopened, ..Search::default() })), release, reads_jmods }
    }

    pub fn add(&self, entry: Entry) {
        if let Some(search) = &mut *self.search.write().unwrap() {
            search.unopened.push_back(Unopened::Given(entry));
        }
    }

    pub fn close(&self) {
        *self.search.write().unwrap() = None;
    }

    pub fn is_closed(&self) -> bool {
        self.search.read().unwrap().is_none()
    }

    /// The sources that may hold `name`, in search order. No lock is held between items.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = Candidate> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let (position, candidate) = self.next_candidate(name, from)?;
            from = position + 1;
            Some(candidate)
        })
    }

    fn next_candidate(&self, name: &str, from: usize) -> Option<(usize, Candidate)> {
        loop {
            {
                let search = self.search.read().unwrap();
                let search = search.as_ref()?;
                let found = search.first_from(name, from);
                if found.is_some() || search.unopened.is_empty() {
                    return found;
                }
            }
            self.open_next(self.search.write().unwrap().as_mut()?);
        }
    }

    fn open_next(&self, search: &mut Search) {
        let (entry, may_be_jar, may_be_folder) = match search.unopened.pop_front() {
            Some(Unopened::Given(entry)) => {
                let may_be_jar = !entry.as_path().is_some_and(ends_with_separator);
                (entry, may_be_jar, true)
            }
            Some(Unopened::ListedFolder(path)) => (path.into(), false, true),
            Some(Unopened::ListedJar(path)) => (path.into(), true, false),
            None => return,
        };
        let identity = match entry.as_path() {
            Some(path) if path.is_relative() => url::absolute(path).into(),
            _ => entry.clone(),
        };
        if search.seen.contains(&identity) {
            return;
        }
        match &entry {
            Entry::Http(base) => search.push_unindexed(&entry, Kind::Http(HttpFolder::new(base.clone()))),
            Entry::Path(path) => match may_be_jar.then(|| open_file(path)).flatten() {
                Some((file, length)) => {
                    let archive = Archive::from_file(file, length).ok();
                    if let Some((jar, listing)) = archive.and_then(|archive| Jar::open(archive, self.layout(path))) {
                        search.push_jar(path, jar, listing);
                    }
                }
                // What is missing now may be a folder later.
                None if may_be_folder => search.push_unindexed(&entry, Kind::Folder(path.clone())),
                None => return,
            },
        }
        search.seen.insert(identity);
    }

    fn layout(&self, path: &Path) -> Layout {
        if self.reads_jmods && path.extension().is_some_and(|extension| extension == "jmod") {
            Layout::Jmod
        } else {
            Layout::Jar { release: self.release }
        }
    }
}

/// Such a path cannot name a file, so the system need not be asked.
fn ends_with_separator(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()))
}

/// A regular file and its length.
fn open_file(path: &Path) -> Option<(File, u64)> {
    let file = File::open(path).ok()?;
    let metadata = file.metadata().ok()?;
    metadata.is_file().then_some((file, metadata.len()))
}

impl Search {
    fn first_from(&self, name: &str, from: usize) -> Option<(usize, Candidate)> {
        let jars = self.index.get(name).map_or(&[][..], SmallVec::as_slice);
        let jar = jars.get(jars.partition_point(|(position, _)| *position < from));
        let other = self.unindexed.get(self.unindexed.partition_point(|position| *position < from));
        let (position, jar_file) = match (jar, other) {
            (Some(&(position, file)), _) if other.is_none_or(|other| position < *other) => (position, Some(file)),
            _ => (*other?, None),
        };
        Some((position, Candidate { source: self.sources[position].clone(), jar_file }))
    }

    fn push_unindexed(&mut self, entry: &Entry, kind: Kind) {
        self.unindexed.push(self.sources.len());
        self.sources.push(Arc::new(Source { entry: entry.clone(), kind }));
    }

    fn push_jar(&mut self, path: &Arc<Path>, jar: Jar, listing: Listing) {
        let position = self.sources.len();
        self.index.reserve(listing.len());
        for (name, file) in listing {
            let copies = self.index.entry(name).or_default();
            match copies.last_mut() {
                Some((earlier, hidden)) if *earlier == position => *hidden = file,
                _ => copies.push((position, file)),
            }
        }
        // Going to the front makes the search depth-first.
        let references: Vec<_> = jar.manifest.iter().flat_map(Manifest::class_path).collect();
        for reference in references.into_iter().rev() {
            match url::resolve(path, reference) {
                Some(listed) if names_folder(reference) => self.unopened.push_front(Unopened::ListedFolder(listed)),
                Some(listed) => self.unopened.push_front(Unopened::ListedJar(listed)),
                None => {}
            }
        }
        self.sources.push(Arc::new(Source { entry: Entry::Path(path.clone()), kind: Kind::Jar(jar) }));
    }
}

/// Resolving a URL gives a final `.` or `..` a trailing slash.
fn names_folder(reference: &str) -> bool {
    matches!(reference.rsplit('/').next(), Some("" | "." | ".."))
}
