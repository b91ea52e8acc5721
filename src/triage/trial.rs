//! How triage runs scenarios. Behind this trait are slow processes, or in a test, a script.

use std::sync::Arc;

use foldhash::HashSet;

use super::violation::{Kind, Violation};
use crate::error::Result;
use crate::generate::variations;
use crate::profile::Capability;
use crate::scenario::Scenario;

/// What earlier scenarios can have left behind for a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Isolation {
    /// Anything: the subject is one that the search has used.
    Shared,
    /// Nothing in the subject's own classes.
    Isolated,
    /// Nothing at all, in a new process, and every silence is waited out.
    Fresh,
}

pub trait Trials {
    /// The violations of each of `times` runs.
    fn run(&mut self, scenario: &Arc<Scenario>, isolation: Isolation, times: usize) -> Result<Vec<Vec<Violation>>>;

    /// Whether the subject takes the scenario's paths.
    fn admits(&self, scenario: &Scenario) -> bool;

    fn has(&self, capability: Capability) -> bool;
}

/// How hard a failure is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub isolation: Isolation,
    /// It may show in any of this many runs.
    pub attempts: usize,
    /// It must then show in this many more, so that another, flaky fault is not taken for it.
    pub repeats: usize,
}

impl Effort {
    pub const fn once(isolation: Isolation) -> Self {
        Self { isolation, attempts: 1, repeats: 0 }
    }
}

/// Runs that are sent together, of a failure that comes and goes.
const BATCH: usize = 16;

/// Runs trials, and keeps one violation of each kind that they show, so that none is lost on the way.
pub struct Runner<'a> {
    trials: &'a mut dyn Trials,
    kinds: &'a mut HashSet<Kind>,
    pub met: Vec<Violation>,
}

impl<'a> Runner<'a> {
    /// `kinds` are those that have been seen before.
    pub fn new(trials: &'a mut dyn Trials, kinds: &'a mut HashSet<Kind>) -> Self {
        Self { trials, kinds, met: Vec::new() }
    }

    /// The variations of `scenario` that the subject can be judged on.
    pub fn variations(&self, scenario: &Scenario) -> Vec<Scenario> {
        variations(scenario, |capability| self.trials.has(capability))
    }

    /// The first violation that is `wanted` of each run that has one.
    pub fn count(
        &mut self,
        scenario: &Arc<Scenario>,
        isolation: Isolation,
        times: usize,
        wanted: impl Fn(&Violation) -> bool,
    ) -> Result<Vec<Violation>> {
        if times == 0 || !scenario.is_valid() || !self.trials.admits(scenario) {
            return Ok(Vec::new());
        }
        let runs = self.trials.run(scenario, isolation, times)?;
        for violation in runs.iter().flatten().filter(|violation| !wanted(violation)) {
            if !self.kinds.contains(&violation.kind) {
                self.kinds.insert(violation.kind.clone());
                self.met.push(violation.clone());
            }
        }
        Ok(runs.into_iter().filter_map(|run| run.into_iter().find(&wanted)).collect())
    }

    /// A violation of `scenario` that is `wanted`.
    pub fn find(
        &mut self,
        scenario: impl Into<Arc<Scenario>>,
        effort: Effort,
        wanted: impl Fn(&Violation) -> bool,
    ) -> Result<Option<Violation>> {
        let scenario = scenario.into();
        for done in (0..effort.attempts).step_by(BATCH) {
            let times = BATCH.min(effort.attempts - done);
            if let Some(found) = self.count(&scenario, effort.isolation, times, &wanted)?.pop() {
                return Ok(self.repeats(&found, effort.isolation, effort.repeats)?.then_some(found));
            }
        }
        Ok(None)
    }

    /// Whether `violation` shows in each of `times` more runs.
    pub fn repeats(&mut self, violation: &Violation, isolation: Isolation, times: usize) -> Result<bool> {
        let again = self.count(&violation.scenario, isolation, times, |seen| violation.is_repeated_by(seen))?;
        Ok(again.len() == times)
    }
}
