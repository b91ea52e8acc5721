//! Entries on disk and class files in memory, for tests outside the suite.

use std::sync::Arc;

use super::{Contents, Location, Stage, Staged, class_file};
use crate::error::{Error, Result};
use crate::scenario::{Class, Entry, Scenario};

/// Real folders and jars in a temporary folder, which is deleted on drop.
#[derive(Debug)]
pub struct StagedClasspath {
    staged: Arc<Staged>,
    _stage: Stage,
}

impl StagedClasspath {
    /// Writes `entries`. Each copy of a file gets bytes of its own.
    ///
    /// # Errors
    /// If the entries are not valid, or the temporary folder cannot be written.
    pub fn new(entries: &[Entry]) -> Result<Self> {
        let scenario = Scenario::new(Vec::new(), entries.to_vec(), Vec::new());
        scenario.validate().map_err(|(_, cause)| Error::Usage(cause))?;
        let mut stage = Stage::new()?;
        Ok(Self { staged: stage.stage(&scenario)?, _stage: stage })
    }

    /// Where each entry is.
    pub fn locations(&self) -> &[Location] {
        &self.staged.locations
    }

    /// The path and bytes of each file in entry number `entry`, its manifest included. A damaged entry has none.
    ///
    /// # Panics
    /// If there is no such entry.
    pub fn files(&self, entry: usize) -> Vec<(String, Vec<u8>)> {
        match self.staged.entries[entry].damage {
            Some(_) => Vec::new(),
            None => Contents::new(&self.staged.entries, entry, 0, self.staged.salt).into_present(),
        }
    }
}

impl Class {
    /// Its class file, with its defect if it has one.
    pub fn to_bytes(&self) -> Vec<u8> {
        class_file(self, "generated")
    }
}
