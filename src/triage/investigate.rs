//! Follows one violation to the pattern that it belongs to, and makes a finding of it if there is none.

use super::minimize::{minimize, trigger};
use super::patterns::Pattern;
use super::reproduce::{self, LEAST_RECURRENCES, every_time, patiently, steadily};
use super::trial::{Effort, Isolation, Runner};
use super::violation::{Kind, Violation};
use super::{Recurrence, Triage, blame};
use crate::error::Result;
use crate::generate::{as_resources, closed_in_a_child};
use crate::scenario::Scenario;
use crate::shrink::size;

/// How often a violation is shrunk again after it has ended in a finding whose trigger it did not have.
const RETRIES: usize = 3;
/// The runs that a new copy of the subject must pass before state, and not chance, is taken for the cause.
const CLEAN_RUNS: usize = 8;

impl Triage {
    /// Tries each way in which a failure can recur, the most reliable first.
    pub(super) fn investigate(
        &mut self,
        runner: &mut Runner<'_>,
        violation: &Violation,
        earlier: &[&Scenario],
    ) -> Result<Option<usize>> {
        let isolation = self.isolation();
        let steady = every_time(runner, violation, isolation)?;
        if let Some(again) = &steady
            && let Some(pattern) = self.pursue(runner, again, Recurrence::Always, steadily(again, isolation))?
        {
            return Ok(Some(pattern));
        }
        if violation.provisional && !runner.repeats(violation, Isolation::Fresh, 1)? {
            return Ok(None);
        }
        if steady.is_none() {
            if let Some(pattern) = self.patterns.find(&violation.kind, Recurrence::AfterOthers)
                && runner
                    .count(&violation.scenario, isolation, CLEAN_RUNS, |seen| violation.is_repeated_by(seen))?
                    .is_empty()
            {
                return Ok(Some(pattern));
            }
            if let Some(pattern) = self.patterns.find(&violation.kind, Recurrence::Sometimes) {
                return Ok(Some(pattern));
            }
        } else if !self.stateful {
            // It failed here, and its minimum does not in a new process.
            self.stateful = true;
            return self.investigate(runner, violation, earlier);
        }
        if self.stateful
            && let Some(pattern) = self.blame_state(runner, violation, earlier)?
        {
            return Ok(Some(pattern));
        }
        let (rate, again) = reproduce::rate(runner, violation, isolation)?;
        if let Some(again) = again.filter(|_| rate.failed >= LEAST_RECURRENCES)
            && let Some(pattern) = self.pursue(runner, &again, Recurrence::Sometimes, patiently(rate, isolation))?
        {
            return Ok(Some(pattern));
        }
        if let Some(pattern) = self.patterns.find(&violation.kind, Recurrence::Rarely) {
            return Ok(Some(pattern));
        }
        if !self.stateful
            && let Some(pattern) = self.blame_state(runner, violation, earlier)?
        {
            return Ok(Some(pattern));
        }
        let witness = Violation { scenario: reproduce::up_to_guilty_step(violation).into(), ..violation.clone() };
        Ok(Some(self.add_finding(witness, blame::plain_kind(violation), Recurrence::Rarely, Some(rate))))
    }

    /// Shrinks `start` until it ends in a pattern whose trigger it has. `None` if a minimum is not confirmed.
    fn pursue(
        &mut self,
        runner: &mut Runner<'_>,
        start: &Violation,
        recurrence: Recurrence,
        effort: Effort,
    ) -> Result<Option<usize>> {
        let mut last = None;
        for _ in 0..=RETRIES {
            let minimum = self.minimize(runner, start.clone(), recurrence, effort)?;
            last = self.explain(runner, minimum, recurrence, effort)?;
            if last.is_none_or(|pattern| self.patterns[pattern].trigger.includes(&start.kind)) {
                break;
            }
        }
        Ok(last)
    }

    fn minimize(
        &self,
        runner: &mut Runner<'_>,
        start: Violation,
        recurrence: Recurrence,
        effort: Effort,
    ) -> Result<Violation> {
        let covers = |pattern: &&Pattern| [Recurrence::Always, recurrence].contains(&pattern.recurrence);
        let known: Vec<_> = self.patterns.iter().filter(covers).map(|pattern| &pattern.trigger).collect();
        minimize(runner, start, effort, &known)
    }

    /// The pattern of a minimum: a known one, that of a consequence, or that of a new finding.
    fn explain(
        &mut self,
        runner: &mut Runner<'_>,
        minimum: Violation,
        recurrence: Recurrence,
        effort: Effort,
    ) -> Result<Option<usize>> {
        if let Some(pattern) = self.patterns.covering(&minimum.kind, recurrence) {
            return Ok(Some(pattern));
        }
        // A race that could not be forced among other steps often can be once they are gone.
        if recurrence == Recurrence::Sometimes
            && minimum.scenario.has_unforced_race()
            && let Some(forced) = every_time(runner, &minimum, effort.isolation)?
            && let Some(pattern) =
                self.pursue(runner, &forced, Recurrence::Always, steadily(&forced, effort.isolation))?
        {
            return Ok(Some(pattern));
        }
        let trigger = self.patterns.widened(trigger(runner, &minimum, effort)?);
        let is_needed =
            |pattern: &&Pattern| pattern.recurrence == Recurrence::Always && pattern.trigger.is_needed_by(&trigger);
        let needed = self.patterns.iter().find(is_needed).map(|pattern| pattern.finding);
        if let Some(finding) = needed {
            return Ok(Some(self.add_consequence(&minimum, trigger, recurrence, finding)));
        }
        for question in blame::questions(&minimum) {
            let Some(answer) = runner.find(question.scenario.clone(), effort, |seen| question.is_answered_by(seen))?
            else {
                continue;
            };
            let plainer = self.minimize(runner, answer, recurrence, effort)?;
            if self.patterns.covering(&plainer.kind, recurrence).is_some()
                || size(&plainer.scenario) < size(&minimum.scenario)
            {
                let Some(root) = self.explain(runner, plainer, recurrence, effort)? else { return Ok(None) };
                return Ok(Some(self.add_consequence(&minimum, trigger, recurrence, self.patterns[root].finding)));
            }
        }
        Ok(match recurrence {
            Recurrence::Always if runner.repeats(&minimum, Isolation::Fresh, 1)? => {
                let pattern = self.add_finding(minimum.clone(), trigger, recurrence, None);
                self.add_variations(runner, &minimum, effort)?;
                Some(pattern)
            }
            Recurrence::Sometimes => {
                let rate = reproduce::rate(runner, &minimum, effort.isolation)?.0;
                Some(self.add_finding(minimum, trigger, recurrence, Some(rate)))
            }
            _ => None,
        })
    }

    fn add_consequence(&mut self, minimum: &Violation, trigger: Kind, recurrence: Recurrence, finding: usize) -> usize {
        self.findings[finding].consequences.push(blame::rule(minimum, &trigger));
        self.patterns.add(trigger, recurrence, finding)
    }

    /// Tries the other defects, odd names and so on in place of those of `minimum`. Each that fails is a finding, so
    /// that which of them a baseline has does not depend on which the search happened to meet.
    fn add_variations(&mut self, runner: &mut Runner<'_>, minimum: &Violation, effort: Effort) -> Result<()> {
        // What goes wrong with a class often does with a resource, and what a loader's close breaks, its child's may.
        // That is queued if it is news.
        for relative in [as_resources(&minimum.scenario), closed_in_a_child(&minimum.scenario)].into_iter().flatten() {
            runner.find(relative, Effort::once(effort.isolation), |_| false)?;
        }
        for variation in runner.variations(&minimum.scenario).into_iter().filter(|each| *each != *minimum.scenario) {
            let is_new = |seen: &Violation| {
                minimum.is_repeated_by(seen) && self.patterns.find(&seen.kind, Recurrence::Always).is_none()
            };
            if let Some(found) = runner.find(variation, effort, is_new)? {
                let trigger = trigger(runner, &found, effort)?;
                self.add_finding(found, trigger, Recurrence::Always, None);
            }
        }
        Ok(())
    }

    /// Puts a violation that a new copy of the subject does not show down to what other scenarios left behind.
    fn blame_state(
        &mut self,
        runner: &mut Runner<'_>,
        violation: &Violation,
        earlier: &[&Scenario],
    ) -> Result<Option<usize>> {
        let shared = steadily(violation, Isolation::Shared);
        let mut minimum = None;
        if let Some(again) = every_time(runner, violation, Isolation::Shared)? {
            let smallest = self.minimize(runner, again, Recurrence::AfterOthers, shared)?;
            if let Some(pattern) = self.explain(runner, smallest.clone(), Recurrence::AfterOthers, shared)? {
                return Ok(Some(pattern));
            }
            minimum = Some(smallest);
        }
        let tried: Vec<_> = minimum.iter().chain([violation]).collect();
        let Some(joined) = reproduce::after_other_scenarios(runner, &tried, earlier)? else { return Ok(None) };
        let isolated = steadily(&joined, Isolation::Isolated);
        let Some(root) = self.pursue(runner, &joined, Recurrence::Always, isolated)? else { return Ok(None) };
        let finding = self.patterns[root].finding;
        // A single step has no state behind it: that is another fault, which the joined scenarios had too.
        if self.findings[finding].witness.scenario.steps.len() < 2 {
            return Ok(None);
        }
        self.stateful = true;
        let trigger = minimum.map_or(Ok(violation.kind.clone()), |minimum| trigger(runner, &minimum, shared))?;
        Ok(Some(self.patterns.add_after_others(trigger, finding)))
    }
}
