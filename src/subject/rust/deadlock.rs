//! Tells a deadlock from a hang, where no runtime says who holds a lock.
//!
//! A race that never ends is a deadlock if the same loads do end when they are made one by one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::history::{History, Loss, Observation, Stuck};
use crate::profile::Capability;
use crate::scenario::Step;
use crate::subject::driver::{Driver, Launcher};
use crate::subject::protocol::{Command, Greeting, Request};

/// Starts the subject as the inner launcher does, and reports the deadlocks of its races.
pub struct SeesDeadlocks(pub Arc<dyn Launcher>);

impl Launcher for SeesDeadlocks {
    fn start(&self, describe: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let (driver, mut greeting) = self.0.start(describe, timeout)?;
        greeting.has.push(Capability::LockOwners);
        Ok((Box::new(Watcher { launcher: Arc::clone(&self.0), start_timeout: timeout, driver }), greeting))
    }
}

struct Watcher {
    launcher: Arc<dyn Launcher>,
    start_timeout: Duration,
    driver: Box<dyn Driver>,
}

impl Driver for Watcher {
    fn send(&mut self, requests: &[Arc<Request>]) {
        self.driver.send(requests);
    }

    fn receive(&mut self, request: &Request, timeout: Duration) -> Result<History> {
        let mut history = self.driver.receive(request, timeout)?;
        if history.loss != Some(Loss::Hang) {
            return Ok(history);
        }
        let Some(serial) = one_by_one(request, history.observations.len()).map(Arc::new) else { return Ok(history) };
        // The stuck instance goes first, in case it spins.
        self.driver = self.launcher.start(false, self.start_timeout)?.0;
        self.driver.send(std::slice::from_ref(&serial));
        if self.driver.receive(&serial, timeout)?.observations.len() == serial.steps.len() {
            let stuck = Stuck {
                thread: "a thread of the race".into(),
                lock: "a lock".into(),
                owner: "another: the same loads end when they are made one by one".into(),
                stack: Vec::new(),
            };
            history.observations.push(Observation { stuck: vec![stuck], ..Observation::default() });
            history.loss = None;
        }
        Ok(history)
    }

    fn processes(&self) -> Vec<PathBuf> {
        self.driver.processes()
    }
}

/// The request up to the race at `position`, with that race's loads in turn.
/// `None` if the step is no race, or if files have been moved, which cannot be done twice.
fn one_by_one(request: &Request, position: usize) -> Option<Request> {
    let Step::Race { threads } = &request.steps.get(position)?.step else { return None };
    let mut steps = request.steps[..position].to_vec();
    if steps.iter().any(|command| !command.moves.is_empty()) {
        return None;
    }
    let loads = threads.iter().map(|ask| Step::load_by(ask.route, ask.loader, ask.name.clone()));
    steps.extend(loads.map(Command::new));
    Some(Request { steps, ..request.clone() })
}
