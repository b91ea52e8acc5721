//! Lets a coverage-guided fuzzer choose the scenarios for a Rust subject.

use foldhash::HashSet;

use crate::error::{Error, Result};
use crate::generate::{Choices, Generator};
use crate::history::History;
use crate::judge::Judge;
use crate::profile::Capability;
use crate::report::Report;
use crate::run::{Check, Engine};
use crate::scenario::Scenario;
use crate::stage::Stage;
use crate::subject::protocol::Request;
use crate::triage::Kind;

/// Turns a fuzzer's bytes into a scenario and runs it on the calling thread, where the fuzzer sees it.
#[derive(Debug)]
pub struct Guided {
    check: Check,
    judge: Judge,
    generator: Generator,
    stage: Stage,
    /// The kinds of violation that have been shrunk, and do not fail the run.
    tolerated: HashSet<Kind>,
}

impl Guided {
    /// Finds out what the subject can do.
    ///
    /// # Errors
    /// If it is not a Rust adapter, or cannot be started.
    pub fn new(check: Check) -> Result<Self> {
        if check.subject.rust.is_none() {
            return Err(Error::Usage("only a Rust adapter can be a fuzz target".into()));
        }
        let mut check = check.jobs(1);
        check.out.get_or_insert_with(|| "loadercheck-out".into());
        let mut target = Engine::start(&check)?.target;
        // A fuzzer needs the same input to do the same thing.
        target.capabilities -= Capability::Races | Capability::Http;
        Ok(Self {
            generator: Generator::new(&target, 0),
            stage: Stage::new()?,
            tolerated: HashSet::default(),
            judge: check.judge(&target),
            check,
        })
    }

    /// The shrunk report, if the scenario that `bytes` stand for fails the run.
    ///
    /// # Errors
    /// If the scenario cannot be staged.
    pub fn run(&mut self, bytes: &[u8]) -> Result<Option<Report>> {
        let scenario = self.generator.roll(&mut Choices::from_bytes(bytes));
        let failures = self.failures(&scenario)?;
        if failures.iter().all(|failure| self.tolerated.contains(failure)) {
            return Ok(None);
        }
        let report = self.check.replay(vec![scenario])?;
        self.tolerated.extend(failures);
        Ok(Some(report).filter(|report| report.exit_code() == 1))
    }

    fn failures(&mut self, scenario: &Scenario) -> Result<Vec<Kind>> {
        let staged = self.stage.stage(scenario)?;
        let request = Request::new(scenario, &staged);
        let observations = self.check.subject.rust.iter().flat_map(|rust| (rust.run_here)(&request)).collect();
        let history = History { observations, ..History::default() };
        Ok(self
            .judge
            .cases(scenario, &staged, &history)
            .iter()
            .filter_map(|case| Kind::of(scenario, &history, case))
            .collect())
    }
}
