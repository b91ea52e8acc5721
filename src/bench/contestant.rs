//! What a benchmark needs from a loader in any language.

use std::collections::HashSet;
use std::time::Duration;

use super::classpath::Classpath;
use super::workload::{Task, Workload};
use crate::error::{Error, Result};

/// Threads take turns at this many names, since neighbours in a jar share supertypes.
pub const BATCH: usize = 32;

/// Runs a workload for a number of rounds, and gives the time of all. It fails if a load went wrong.
pub type Stopwatch<'a> = Box<dyn FnMut(u64) -> Result<Duration> + 'a>;

/// A class loader that can be timed.
pub trait Contestant {
    /// The names of a cold workload that a new loader refuses, or does not define itself.
    ///
    /// # Errors
    /// If no loader can be built.
    fn refused(&mut self, workload: &Workload) -> Result<HashSet<String>>;

    /// Does what the workload needs before timing starts. `None` if this contestant cannot do the task.
    ///
    /// # Errors
    /// If no loader can be built, or a class does not load.
    fn prepare<'a>(&'a mut self, workload: &'a Workload) -> Result<Option<Stopwatch<'a>>>;

    /// Leaves out the classes that this contestant refuses, and gives their number. Real jars have
    /// classes that extend those of optional dependencies.
    ///
    /// # Errors
    /// If no class is left.
    fn narrow(&mut self, classpath: &mut Classpath) -> Result<usize> {
        let refused = self.refused(&Workload::new("cold", Task::Cold { threads: 1 }, classpath))?;
        classpath.classes.retain(|(name, _)| !refused.contains(name));
        if classpath.classes.is_empty() {
            return Err(Error::Usage("no class of the jars loads: add the jars that they depend on".into()));
        }
        Ok(refused.len())
    }
}

/// The error for a load that makes its time meaningless.
pub fn wrong(workload: &Workload, what: impl std::fmt::Display) -> Error {
    Error::Protocol(format!("cannot time {}: {what}", workload.label))
}
