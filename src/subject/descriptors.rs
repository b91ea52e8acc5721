//! Keeps subjects from running out of file descriptors.
//!
//! A loader that cannot open a jar says only that the class is missing, which would be charged to
//! whatever rule the step was about. So a run needs room to start, and a process that has leaked
//! half of its room is replaced. The leak itself is judged within one scenario, and still shows.
//! Where there is no `/proc`, nothing is watched.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::driver::{Driver, Launcher};
use super::protocol::{Greeting, Request};
use crate::error::{Error, Result};
use crate::history::History;

/// The fewest free descriptors with which a process may begin.
const LEAST_ROOM: usize = 128;
/// What one scenario is taken to leak at worst: one for each of its requests.
const PER_SCENARIO: usize = 256;

/// The descriptors of one process.
struct Table {
    folder: PathBuf,
    limit: usize,
}

impl Table {
    fn of(process: &Path) -> Option<Self> {
        let limits = std::fs::read_to_string(process.join("limits")).ok()?;
        let soft = limits.lines().find_map(|line| line.strip_prefix("Max open files"))?.split_whitespace().next()?;
        Some(Self { folder: process.join("fd"), limit: soft.parse().ok()? })
    }

    fn free(&self) -> usize {
        self.limit.saturating_sub(std::fs::read_dir(&self.folder).map_or(0, Iterator::count))
    }

    fn require_room(&self, whose: &str) -> Result<usize> {
        match self.free() {
            free @ ..LEAST_ROOM => Err(Error::Start(format!(
                "too many open files: {whose} has {free} of its {} file descriptors left, and a check needs \
                 {LEAST_ROOM}; raise the limit with `ulimit -n`",
                self.limit
            ))),
            free => Ok(free),
        }
    }
}

/// Refuses to go on if this process is short of descriptors. Its children inherit the limit.
pub fn require_room() -> Result<()> {
    Table::of(Path::new("/proc/self")).map_or(Ok(()), |table| table.require_room("loadercheck").map(drop))
}

/// Starts the subject as the inner launcher does, and again whenever it runs short.
pub struct Guarded(pub Arc<dyn Launcher>);

impl Launcher for Guarded {
    fn start(&self, describe: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let (instance, greeting) = Instance::start(&*self.0, describe, timeout)?;
        let guard = Guard { launcher: Arc::clone(&self.0), timeout, instance, waiting: VecDeque::new(), sent: 0 };
        Ok((Box::new(guard), greeting))
    }

    fn is_java(&self) -> bool {
        self.0.is_java()
    }
}

struct Instance {
    driver: Box<dyn Driver>,
    /// Each of its processes, with how many descriptors it had free at first.
    tables: Vec<(Table, usize)>,
}

impl Instance {
    fn start(launcher: &dyn Launcher, describe: bool, timeout: Duration) -> Result<(Self, Greeting)> {
        require_room()?;
        let (driver, greeting) = launcher.start(describe, timeout)?;
        let tables = driver.processes().into_iter().filter_map(|process| Table::of(&process));
        let tables = tables.map(|table| table.require_room("the subject").map(|free| (table, free)));
        Ok((Self { tables: tables.collect::<Result<_>>()?, driver }, greeting))
    }

    /// How many scenarios it can take before the next look; `None` if it has leaked too much.
    fn capacity(&self) -> Option<usize> {
        self.tables.iter().try_fold(usize::MAX, |capacity, (table, at_first)| {
            let free = table.free();
            (free >= at_first / 2).then(|| capacity.min(free / PER_SCENARIO).max(1))
        })
    }
}

struct Guard {
    launcher: Arc<dyn Launcher>,
    timeout: Duration,
    instance: Instance,
    /// Requests that the subject has not been sent yet.
    waiting: VecDeque<Arc<Request>>,
    /// How many it has been sent and has not answered.
    sent: usize,
}

impl Driver for Guard {
    fn send(&mut self, requests: &[Arc<Request>]) {
        self.waiting.extend(requests.iter().cloned());
    }

    fn receive(&mut self, request: &Request, timeout: Duration) -> Result<History> {
        if self.sent == 0 {
            let capacity = self.instance.capacity();
            if capacity.is_none() {
                self.instance = Instance::start(&*self.launcher, false, self.timeout)?.0;
            }
            self.sent = capacity.unwrap_or(1).min(self.waiting.len());
            self.instance.driver.send(&self.waiting.drain(..self.sent).collect::<Vec<_>>());
        }
        self.sent = self.sent.saturating_sub(1);
        self.instance.driver.receive(request, timeout)
    }
}
