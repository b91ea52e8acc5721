//! The files that a benchmark loads: generated ones, or real jars.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Doing, Error, Result};
use crate::reference::jar_members;
use crate::scenario::{Class, Code, Entry, EntryKind};
use crate::scratch::Scratch;
use crate::stage::{Image, Location};

/// Generated classes extend each other in chains of this length.
const CHAIN: usize = 4;
const CLASSES_PER_PACKAGE: usize = 100;

/// Folders or jars, and the classes in them that are to be loaded. Generated files last as long as a clone does.
#[derive(Clone, Debug)]
pub struct Classpath {
    /// The entries, in search order.
    pub locations: Vec<Location>,
    /// Binary names in the order of the files, each with the size of its class file.
    pub classes: Vec<(String, u64)>,
    _files: Option<Arc<Scratch>>,
}

impl Classpath {
    /// Writes `classes` small classes, spread evenly over `entries` jars.
    ///
    /// # Errors
    /// If the temporary folder cannot be written.
    pub fn generated_jars(entries: usize, classes: usize) -> Result<Self> {
        Self::generated(EntryKind::Jar, entries, classes)
    }

    /// The same, in one folder.
    ///
    /// # Errors
    /// If the temporary folder cannot be written.
    pub fn generated_folder(classes: usize) -> Result<Self> {
        Self::generated(EntryKind::Folder, 1, classes)
    }

    fn generated(kind: EntryKind, count: usize, total: usize) -> Result<Self> {
        let scratch = Scratch::new()?;
        let share = |index: usize| total / count + usize::from(index < total % count);
        let entries: Vec<_> =
            (0..count).map(|index| Entry::new(kind, (0..share(index)).map(|number| class(index, number)))).collect();
        let (mut locations, mut classes) = (Vec::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            let location = Location::on_disk(scratch.path().join(entry.relative_path(index)), kind);
            let image = Image::new(&entries, index, 0, 1);
            let sizes = image.digests.iter().map(|digest| digest.0);
            classes.extend(entry.classes.iter().map(|class| class.name.to_string()).zip(sizes));
            image.write(&location.path)?;
            locations.push(location);
        }
        Ok(Self { locations, classes, _files: Some(Arc::new(scratch)) })
    }

    /// Every class of these jars. Of two with one name, the first counts.
    ///
    /// # Errors
    /// If a jar is missing or corrupt, or none holds a class.
    pub fn of_jars(jars: &[impl AsRef<Path>]) -> Result<Self> {
        let (mut locations, mut classes, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for jar in jars.iter().map(AsRef::as_ref) {
            for (file, size) in jar_members(jar).doing("read the jar", jar)? {
                classes.extend(class_in(&file).filter(|name| seen.insert(name.clone())).map(|name| (name, size)));
            }
            locations.push(Location::on_disk(dunce::canonicalize(jar).doing("resolve", jar)?, EntryKind::Jar));
        }
        if classes.is_empty() {
            return Err(Error::Usage("the jars hold no class files".into()));
        }
        Ok(Self { locations, classes, _files: None })
    }

    /// The binary names of the classes.
    pub fn names(&self) -> Vec<String> {
        self.classes.iter().map(|(name, _)| name.clone()).collect()
    }
}

fn class(entry: usize, number: usize) -> Class {
    let name = |number| format!("org.example.part{entry}.group{}.Generated{number}", number / CLASSES_PER_PACKAGE);
    let extends = (!number.is_multiple_of(CHAIN)).then(|| name(number - 1).into());
    Class { extends, code: Some(Code::Count), ..Class::new(name(number)) }
}

fn class_in(file: &str) -> Option<String> {
    let name = file.strip_suffix(".class").filter(|name| !name.starts_with("META-INF/") && *name != "module-info")?;
    Some(name.replace('/', "."))
}
