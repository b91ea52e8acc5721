//! The kinds of run that there are.

use std::path::PathBuf;
use std::time::Instant;

use super::campaign::Campaign;
use super::check::{Check, DEFAULT_CASES};
use super::engine::Engine;
use super::lab::RETRIES;
use super::supply::{Generated, Listed, Shard};
use crate::error::Result;
use crate::generate::exhaustive::Bound;
use crate::generate::{BLOCK, Generator};
use crate::profile::Profile;
use crate::report::Report;
use crate::scenario::Scenario;

impl Check {
    /// Runs generated scenarios.
    ///
    /// # Errors
    /// If the subject cannot be checked. Its faults are in the report, not errors.
    pub fn run(&self) -> Result<Report> {
        let mut engine = Engine::start(self)?;
        engine.replay_saved(false)?;
        let cases = self.cases.unwrap_or(if self.time.is_some() { u64::MAX } else { DEFAULT_CASES });
        let supply = Generated::new(Generator::new(&engine.target, self.seed), engine.families(), cases, self.shard);
        engine.explore(&supply, self.fail_fast, self.deadline())?;
        engine.finish()
    }

    /// Runs the given scenarios, and shrinks those that fail.
    ///
    /// # Errors
    /// If the subject cannot be checked, or a scenario is not valid.
    pub fn replay(&self, scenarios: Vec<Scenario>) -> Result<Report> {
        if let Some((_, cause)) = scenarios.iter().find_map(|scenario| scenario.validate().err()) {
            return Err(crate::Error::Usage(format!("the scenario is not valid: {cause}")));
        }
        let check = self.clone().jobs(1);
        let mut engine = Engine::start(&check)?;
        let repeat = |scenario: Scenario| {
            let runs = if scenario.has_unforced_race() { RETRIES * 10 } else { 1 };
            std::iter::repeat_n(scenario, runs)
        };
        engine.explore(&Listed::new(scenarios.into_iter().flat_map(repeat), 1, Shard::WHOLE), self.fail_fast, None)?;
        engine.finish()
    }

    /// Runs every scenario within `bound`, so that a clean result is a proof for that scope.
    ///
    /// # Errors
    /// If the subject cannot be checked.
    pub fn exhaust(&self, bound: Bound) -> Result<Report> {
        let mut engine = Engine::start(self)?;
        let scenarios = bound.scenarios(engine.footing.root, engine.footing.kind);
        engine.explore(&Listed::new(scenarios, 4 * BLOCK as usize, self.shard), self.fail_fast, None)?;
        engine.finish()
    }

    /// Runs a campaign that keeps what it learns in `corpus`, and reports only what is new.
    ///
    /// # Errors
    /// If the subject cannot be checked, or the corpus cannot be read or written.
    pub fn fuzz(&self, corpus: impl Into<PathBuf>) -> Result<Report> {
        let corpus = corpus.into();
        let check = Self {
            out: Some(self.out.clone().unwrap_or_else(|| corpus.join(super::corpus::FINDINGS))),
            ..self.clone()
        };
        let deadline = self.deadline();
        let mut engine = Engine::start(&check)?;
        engine.replay_saved(true)?;
        let target = engine.target.clone();
        let campaign = Campaign::open(&corpus, &target, &check, engine.families())?;
        engine.explore(&campaign, true, deadline)?;
        campaign.close()?;
        engine.finish()
    }

    /// The profile that the subject's behaviour suggests.
    ///
    /// # Errors
    /// If the subject cannot be started.
    pub fn infer(&self) -> Result<Profile> {
        Ok(Engine::start(&Self { profile: None, ..self.clone() }.jobs(1))?.target.profile)
    }

    fn deadline(&self) -> Option<Instant> {
        self.time.and_then(|time| Instant::now().checked_add(time))
    }
}
