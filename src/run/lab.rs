//! Runs single scenarios again and again: to shrink a failure, and to see whether it is real.

use enumset::EnumSet;

use super::session::Session;
use super::suspects::{Signature, Witness};
use crate::error::Result;
use crate::model::{Aspect, Case, Describer};
use crate::profile::{Profile, Target};
use crate::report::Rate;
use crate::scenario::Scenario;
use crate::shrink::{Reducer, edited, without_unused};
use crate::subject::protocol::Mode;

/// How often a scenario is run before a failure that comes and goes counts as gone.
pub const RETRIES: usize = 40;
const RATE_RUNS: u32 = 200;
const REPEATS: usize = 4;
/// Failures that cost a process each time they are seen.
pub const LOSSES: EnumSet<Aspect> = enumset::enum_set!(Aspect::Termination | Aspect::Survival | Aspect::Deadlock);

pub struct Lab<'a> {
    pub session: &'a mut Session,
    pub target: &'a Target,
    pub mode: Mode,
    /// The failure comes and goes even without a race.
    pub flaky: bool,
}

impl Lab<'_> {
    fn once(&mut self, scenario: &Scenario, wanted: &dyn Fn(&Case, &Signature) -> bool) -> Result<Option<Witness>> {
        let executed = self.session.run_one(scenario, self.mode)?;
        let cases = executed.cases(scenario, self.target);
        let found = cases.iter().find(|case| Signature::of(case).is_some_and(|signature| wanted(case, &signature)));
        Ok(found.map(|case| Witness::new(scenario, &executed.history, &cases, case)))
    }

    /// The first failure of `scenario` that is `wanted`.
    pub fn find(&mut self, scenario: &Scenario, wanted: &dyn Fn(&Case, &Signature) -> bool) -> Result<Option<Witness>> {
        for _ in 0..if self.flaky || scenario.has_unforced_race() { RETRIES } else { 1 } {
            if let Some(witness) = self.once(scenario, wanted)? {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }

    /// The smallest scenario that fails as `witness` does, and in no way that is `known`.
    pub fn shrink(&mut self, witness: Witness, known: &[Signature]) -> Result<Witness> {
        let goal = witness.signature();
        let wanted =
            |_: &Case, seen: &Signature| goal.shrinks_to(seen) && !known.iter().any(|known| known.explains(seen));
        let cut = without_unused(&edited(&witness.scenario, |copy| copy.steps.truncate(witness.case.step + 1)));
        let mut best = self.find(&cut, &wanted)?.unwrap_or(witness);
        let mut reducer = Reducer::new(best.scenario.clone());
        while let Some(proposal) = reducer.propose() {
            if let Some(smaller) = self.find(&proposal, &wanted)? {
                best = smaller;
                reducer.accept(proposal);
            }
        }
        Ok(best)
    }

    /// Runs `scenario` in a process that has run nothing else, once it has shown here that it fails
    /// by more than chance. Failures that cost a process are not repeated.
    pub fn confirm(&mut self, scenario: &Scenario, like: Signature) -> Result<Option<Witness>> {
        for _ in 0..if LOSSES.contains(like.aspect) { 0 } else { REPEATS } {
            if self.once(scenario, &|_, seen| like.shows_like(seen))?.is_none() {
                return Ok(None);
            }
        }
        self.fresh(&mut self.session.fresh()?).once(scenario, &|_, seen| like.shows_like(seen))
    }

    /// How often `scenario` fails in a new process, and one of the failures.
    pub fn rate(&self, scenario: &Scenario, like: Signature) -> Result<(Rate, Option<Witness>)> {
        let mut session = self.session.fresh()?;
        let (mut lab, mut rate, mut witness) = (self.fresh(&mut session), Rate { failed: 0, runs: 0 }, None);
        let start = std::time::Instant::now();
        // A failure that costs a process each time is counted over fewer runs.
        while rate.runs < RATE_RUNS && start.elapsed().as_secs() < 5 {
            let found = lab.once(scenario, &|_, seen| like.shows_like(seen))?;
            rate = Rate { failed: rate.failed + u32::from(found.is_some()), runs: rate.runs + 1 };
            witness = witness.or(found);
        }
        Ok((rate, witness))
    }

    fn fresh<'s>(&'s self, session: &'s mut Session) -> Lab<'s> {
        Lab { session, target: self.target, mode: Mode::Shared, flaky: false }
    }

    /// What `URLClassLoader` does in the guilty step, in words, and whether that is wrong too.
    pub fn stock(&mut self, witness: &Witness) -> Result<Option<(String, bool)>> {
        // It takes no siblings.
        if witness.scenario.loaders.iter().any(|loader| !loader.siblings.is_empty()) {
            return Ok(None);
        }
        let executed = self.session.run_one(&witness.scenario, Mode::Stock)?;
        let words = Describer { scenario: &witness.scenario, staged: &executed.staged };
        let seen = executed.history.observations.get(witness.case.step);
        let as_stock = Target { profile: Profile::parent_first(), ..self.target.clone() };
        let Profile { order, resource_order, exceptions, .. } = &self.target.profile;
        let is_alike = *order == as_stock.profile.order && resource_order.is_none() && exceptions.is_empty();
        let proviso = if is_alike { "" } else { " (it is plain parent-first)" };
        let same_place = |case: &Case| (case.step, case.aspect) == (witness.case.step, witness.case.aspect);
        let wrong = executed
            .cases(&witness.scenario, &as_stock)
            .iter()
            .any(|case| same_place(case) && case.deviation.is_some());
        Ok(seen
            .and_then(|seen| words.aspect(witness.case.aspect, witness.deviation().position, seen))
            .map(|words| (words + proviso, wrong)))
    }
}
