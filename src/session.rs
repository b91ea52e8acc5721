//! One worker's stage and subject: runs scenarios, and starts the subject again when it is lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::history::{History, Loss};
use crate::scenario::Scenario;
use crate::stage::{Stage, Staged};
use crate::subject::protocol::{Greeting, Mode, Request, is_deadlock};
use crate::subject::{Driver, Subject};

/// Bounds whatever a subject leaks.
const SCENARIOS_PER_PROCESS: usize = 20_000;
/// Enough to shrink a hang by. What comes of it is confirmed with the full timeout.
const SHORT_TIMEOUT: Duration = Duration::from_millis(300);

/// What every session of a run knows about how the subject gets lost.
#[derive(Debug)]
pub struct Pace {
    pub timeout: Duration,
    /// It has once used up the whole timeout, so later silences need not be waited out.
    pub hangs: AtomicBool,
    /// It has once died, so each answer must be sent before the next step begins.
    pub crashes: AtomicBool,
    /// The time that went into starting it and waiting for it in vain.
    pub wasted_millis: AtomicU64,
}

impl Pace {
    pub fn new(timeout: Duration) -> Arc<Self> {
        Arc::new(Self {
            timeout,
            hangs: AtomicBool::new(false),
            crashes: AtomicBool::new(false),
            wasted_millis: AtomicU64::new(0),
        })
    }

    fn waste(&self, since: Instant) {
        self.wasted_millis.fetch_add(since.elapsed().as_millis() as u64, Relaxed);
    }
}

/// A scenario that has been run.
#[derive(Debug)]
pub struct Executed {
    pub staged: Arc<Staged>,
    pub history: History,
    /// The subject had to be stopped afterwards.
    pub lost: bool,
    /// It was stopped for a silence that was shorter than the whole timeout.
    pub hurried: bool,
}

pub struct Session {
    // Declared first, so that the subject is gone before its files are.
    driver: Option<Box<dyn Driver>>,
    pub stage: Stage,
    subject: Subject,
    pace: Arc<Pace>,
    served: usize,
}

impl Session {
    pub fn new(subject: &Subject, pace: &Arc<Pace>) -> Result<Self> {
        Ok(Self { driver: None, stage: Stage::new()?, subject: subject.clone(), pace: Arc::clone(pace), served: 0 })
    }

    /// A session with a new process, which waits out every silence.
    pub fn fresh(&self) -> Result<Self> {
        let pace = Pace::new(self.pace.timeout);
        pace.crashes.store(true, Relaxed);
        let mut fresh = Self::new(&self.subject, &pace)?;
        fresh.stage.jars.clone_from(&self.stage.jars);
        Ok(fresh)
    }

    pub fn start(&mut self, describe: bool) -> Result<Greeting> {
        self.driver = None;
        let (driver, greeting) = self.subject.launcher.start(describe, self.pace.timeout)?;
        (self.driver, self.served) = (Some(driver), 0);
        Ok(greeting)
    }

    pub fn run_one(&mut self, scenario: &Scenario, mode: Mode) -> Result<Executed> {
        let mut result = None;
        self.run(std::slice::from_ref(scenario), mode, |_, executed| result = Some(executed))?;
        Ok(result.expect("a batch runs at least its first scenario"))
    }

    /// Runs scenarios until the subject is lost, and tells how many it ran.
    pub fn run(&mut self, scenarios: &[Scenario], mode: Mode, mut each: impl FnMut(usize, Executed)) -> Result<usize> {
        let must_isolate = mode == Mode::Isolated && !self.subject.launcher.is_java();
        if self.driver.is_none() || self.served > SCENARIOS_PER_PROCESS || must_isolate {
            let start = Instant::now();
            self.start(false)?;
            self.pace.waste(start);
        }
        let mut ran = 0;
        // A scenario that changes files passes them on to the next, so it must end before that is staged.
        for group in scenarios.split_inclusive(Scenario::changes_files) {
            ran += self.run_together(group, mode, |position, executed| each(ran + position, executed))?;
            if self.driver.is_none() {
                break;
            }
        }
        Ok(ran)
    }

    /// Stages all of `scenarios`, and sends them at once.
    fn run_together(
        &mut self,
        scenarios: &[Scenario],
        mode: Mode,
        mut each: impl FnMut(usize, Executed),
    ) -> Result<usize> {
        let is_java = self.subject.launcher.is_java();
        let (mut staged, mut requests) = (Vec::new(), Vec::new());
        for scenario in scenarios {
            let files = self.stage.stage(scenario)?;
            let mut request = Request::new(scenario, &files);
            if is_java {
                (request.mode, request.flush, request.real) =
                    (mode, self.pace.crashes.load(Relaxed), scenario.is_real());
            }
            staged.push(files);
            requests.push(Arc::new(request));
        }
        let mut driver = self.driver.take().expect("`run` has started it");
        driver.send(&requests);
        self.served += requests.len();
        for (position, (request, staged)) in requests.iter().zip(staged).enumerate() {
            let timeout =
                if self.pace.hangs.load(Relaxed) { SHORT_TIMEOUT.min(self.pace.timeout) } else { self.pace.timeout };
            let start = Instant::now();
            let history = driver.receive(request, timeout)?;
            let last = request.steps.iter().zip(&history.observations).next_back();
            let deadlocked = last.is_some_and(|(command, seen)| is_deadlock(&command.step, seen));
            // A Rust adapter's deadlock shows only as a silence.
            let was_silent = history.loss == Some(Loss::Hang) || deadlocked && self.subject.rust.is_some();
            self.pace.hangs.fetch_or(was_silent, Relaxed);
            self.pace.crashes.fetch_or(matches!(history.loss, Some(Loss::Crash(_))), Relaxed);
            if history.loss.is_some() || deadlocked {
                drop(driver);
                self.pace.waste(start);
                let hurried = was_silent && timeout < self.pace.timeout;
                each(position, Executed { staged, history, lost: true, hurried });
                return Ok(position + 1);
            }
            each(position, Executed { staged, history, lost: false, hurried: false });
        }
        self.driver = Some(driver);
        Ok(requests.len())
    }
}
