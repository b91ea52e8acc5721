//! The user's own jars: an index of them, scenarios over them, and what the declared order does to them.
//!
//! An entry with `real` set stands for a whole jar, which is used where it lies. It lists only the files that its
//! scenario's steps can reach, so the model, the shrinker and the reports take it like any other entry.

mod conflicts;
mod crossings;
mod excerpt;
mod jar;
mod runtime;
mod survey;

use std::path::PathBuf;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

pub use jar::Jar;
pub use survey::Survey;

use crate::error::{Error, Result};
use crate::files::with_wildcard_expanded;
use crate::scenario::{Entry, MAX_ENTRIES, Name};
use runtime::Runtime;

/// A jar's position, and a file's among that jar's classes or resources.
type Place = (u32, u32);
type Places = HashMap<Name, SmallVec<[Place; 2]>>;

#[derive(Default)]
pub struct Jars {
    /// Those that were named, then those that their manifests name.
    pub all: Vec<Jar>,
    /// The subject's path.
    pub path: Vec<usize>,
    pub parent_path: Vec<usize>,
    by_name: HashMap<Name, usize>,
    classes: Places,
    resources: Places,
    /// Known once the subject has started.
    runtime: OnceLock<Runtime>,
}

impl std::fmt::Debug for Jars {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.all.iter().map(|jar| &jar.path)).finish()
    }
}

impl PartialEq for Jars {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Jars {}

impl Jars {
    /// Reads every file, on as many threads as there are `jobs`.
    pub fn read(path: &[PathBuf], parent_path: &[PathBuf], jobs: usize) -> Result<Self> {
        let (mut jars, mut known) = (Self::default(), Known::default());
        jars.path = known.named(path)?;
        jars.parent_path = known.named(parent_path)?;
        while jars.all.len() < known.paths.len() {
            if known.paths.len() > MAX_ENTRIES {
                return Err(Error::Usage(format!("there are more than {MAX_ENTRIES} jars, which is the limit")));
            }
            for mut jar in jar::read_all(&known.paths[jars.all.len()..], jobs)? {
                jar.class_path = jar.manifest_class_path().map(|listed| known.position(listed)).collect();
                jars.add(jar);
            }
        }
        Ok(jars)
    }

    fn add(&mut self, mut jar: Jar) {
        let names = (2..).map(|number| Name::from(format!("{} ({number})", jar.name)));
        let free = std::iter::once(jar.name.clone()).chain(names).find(|name| !self.by_name.contains_key(name));
        jar.name = free.expect("numbers do not run out");
        let position = self.all.len() as u32;
        for (file, (class, _)) in jar.classes.iter().enumerate() {
            self.classes.entry(class.name.clone()).or_default().push((position, file as u32));
        }
        for (file, (resource, _)) in jar.resources.iter().enumerate() {
            self.resources.entry(resource.name.clone()).or_default().push((position, file as u32));
        }
        self.by_name.insert(jar.name.clone(), self.all.len());
        self.all.push(jar);
    }

    /// The jar that `entry` stands for.
    pub fn of(&self, entry: &Entry) -> Option<&Jar> {
        Some(&self.all[*self.by_name.get(entry.real.as_ref()?)?])
    }

    /// `path`, each jar followed by those that its manifest names.
    fn searched(&self, path: &[usize]) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), HashSet::default());
        let mut pending: Vec<_> = path.iter().rev().copied().collect();
        while let Some(jar) = pending.pop() {
            if seen.insert(jar) {
                order.push(jar);
                pending.extend(self.all[jar].class_path.iter().rev());
            }
        }
        order
    }

    fn copies(&self, class: &str) -> &[Place] {
        self.classes.get(class).map_or(&[], |places| places)
    }

    fn class(&self, (jar, file): Place) -> &(crate::scenario::Class, jar::File) {
        &self.all[jar as usize].classes[file as usize]
    }
}

/// Each path once, in the order of its first mention.
#[derive(Default)]
struct Known {
    paths: Vec<PathBuf>,
    positions: HashMap<PathBuf, usize>,
}

impl Known {
    fn position(&mut self, path: PathBuf) -> usize {
        *self.positions.entry(path).or_insert_with_key(|path| {
            self.paths.push(path.clone());
            self.paths.len() - 1
        })
    }

    fn named(&mut self, classpath: &[PathBuf]) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for given in classpath.iter().filter(|given| !given.as_os_str().is_empty()) {
            let paths = with_wildcard_expanded(given.clone());
            if paths.is_empty() {
                return Err(Error::Usage(format!("{} matches no jar", given.display())));
            }
            for path in paths {
                let whole = dunce::canonicalize(&path).map_err(|error| jar::unreadable(&path, &error))?;
                positions.push(self.position(whole));
            }
        }
        let mut seen = HashSet::default();
        positions.retain(|&position| seen.insert(position));
        Ok(positions)
    }
}
