//! The kinds of run that there are.

use std::time::Instant;

use super::check::{Check, DEFAULT_CASES};
use super::engine::{Engine, RACE_RUNS};
use super::store::Store;
use super::supply::{Generated, Listed, Shard};
use crate::error::Result;
use crate::generate::exhaustive::Bound;
use crate::generate::{BLOCK, Generator};
use crate::profile::{Capability, Profile};
use crate::report::{Report, Share};
use crate::scenario::Scenario;

impl Check {
    /// Runs generated scenarios, or with [`Check::jars`], asks for all that those hold.
    ///
    /// # Errors
    /// If the subject cannot be checked. Its faults are in the report, not errors.
    pub fn run(&self) -> Result<Report> {
        let mut engine = Engine::start(self)?;
        engine.ledger.share = Some(self.share());
        engine.replay_all(&engine.ledger.store.iter().map(Store::saved).collect::<Result<Vec<_>>>()?.concat())?;
        if let Some(jars) = engine.target.jars.clone() {
            engine.survey(self, &jars)?;
            return engine.finish();
        }
        let cases = self.cases.unwrap_or(if self.time.is_some() { u64::MAX } else { DEFAULT_CASES });
        let supply = Generated::new(Generator::new(&engine.target, self.seed), engine.families(), cases, self.shard);
        engine.explore(&supply, self.fail_fast, self.deadline())?;
        // These come last, so that a fault which any name shows is known by then.
        engine.try_dictionary()?;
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
        scenarios.iter().try_for_each(|scenario| engine.target.require_jars(scenario))?;
        // A replay is about its scenarios alone.
        engine.ledger.limits = <_>::default();
        let has_suite_loader = |scenario: &Scenario| scenario.loaders.iter().any(|loader| loader.suite);
        if !engine.target.has(Capability::Jvm) && scenarios.iter().any(has_suite_loader) {
            let advice = "name one with --java-loader, or take `suite = true` out";
            engine.ledger.note(format!("A loader of the suite's can run only beside a Java subject: {advice}."));
        }
        let repeat = |scenario: Scenario| {
            let runs = if scenario.has_unforced_race() { RACE_RUNS * 10 } else { 1 };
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
        engine.ledger.share = Some(Share { run: format!("the exhaustive run of {bound:?}"), ..self.share() });
        let scenarios = bound.scenarios(engine.plain_setup.root, engine.plain_setup.kind);
        engine.explore(&Listed::new(scenarios, 4 * BLOCK as usize, self.shard), self.fail_fast, None)?;
        engine.finish()
    }

    /// The profile that the subject's behaviour suggests.
    ///
    /// # Errors
    /// If the subject cannot be started.
    pub fn infer(&self) -> Result<Profile> {
        Ok(Engine::start(&Self { profile: None, ..self.clone() }.jobs(1))?.target.profile)
    }

    pub(crate) fn share(&self) -> Share {
        // The shards of a campaign each choose a seed of their own.
        let mut run =
            if self.campaign { "the campaign".to_owned() } else { format!("the run with seed {}", self.seed) };
        run.extend(self.cases.map(|cases| format!(", --cases {cases}")));
        run.extend((!self.only.is_empty()).then(|| format!(", --only {}", self.only.join(","))));
        Share { number: self.shard.number, of: self.shard.of, seed: self.seed, run }
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.time.and_then(|time| Instant::now().checked_add(time))
    }
}
