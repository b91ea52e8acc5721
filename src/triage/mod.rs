//! Triage: finds the finding that each violation belongs to, and drops none.
//!
//! A violation is shrunk to a minimum, whose traits are its trigger. If that holds the trigger of a known finding, or
//! rests on a plainer failure, the violation is a duplicate. Otherwise it is a new finding. Once a trigger is known, the
//! violations that have it are sampled: a few are shrunk, and one with each further trait is run again.

mod blame;
mod group;
mod minimize;
mod recall;
mod reproduce;
#[cfg(test)]
mod tests;
mod traits;
mod trial;
mod violation;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

pub use group::group;
pub use recall::Fingerprint;
pub use traits::Traits;
pub use trial::{Isolation, Trials};
pub use violation::{Kind, Violation};

use crate::error::{Error, Result};
use crate::generate::variations;
use crate::report::Rate;
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::shrink::{shortcuts, size};
use minimize::{minimize, trigger};
use reproduce::{LEAST_RECURRENCES, every_time, patiently, steadily};
use traits::Trait;
use trial::{Effort, Runner};

/// How often a violation is shrunk again after it has ended in a finding whose trigger it did not have.
const RETRIES: usize = 3;
/// How many violations that have a known trigger are shrunk all the way, and the most classes that they may have.
const SHRUNK_SAMPLES: usize = 2;
const SMALL_SCENARIO: usize = 40;

/// When a failure shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recurrence {
    #[default]
    Always,
    /// Only in a subject that has run other scenarios.
    AfterOthers,
    Sometimes,
    /// Too seldom to be shrunk, and perhaps never again.
    Rarely,
}

/// One way in which the subject is broken.
#[derive(Clone, Debug)]
pub struct Finding {
    /// A minimum, unless it shows only rarely.
    pub witness: Violation,
    pub trigger: Kind,
    pub recurrence: Recurrence,
    /// Set if it does not show on every run.
    pub rate: Option<Rate>,
    /// The rule that it is charged to.
    pub rule: &'static Rule,
    /// The rules that the failures which follow from it would be charged to.
    pub consequences: Vec<&'static Rule>,
}

/// The trigger of a finding, or of a failure that follows from one.
#[derive(Debug)]
struct Pattern {
    trigger: Kind,
    recurrence: Recurrence,
    finding: usize,
    /// How many violations have been shrunk to it.
    shrunk: usize,
    /// How many with each trait have been shown to belong to it.
    samples: HashMap<Trait, usize>,
}

impl Pattern {
    fn has_sampled(&self, kind: &Kind) -> bool {
        // Chance or state can break any step, so it takes more to tell another fault from them.
        let enough = if self.recurrence == Recurrence::Always { 1 } else { 4 };
        let is_sampled = |each| self.samples.get(&each).is_some_and(|&count| count >= enough);
        self.trigger.includes(kind) && kind.traits.iter().all(is_sampled)
    }

    fn note_sample(&mut self, kind: &Kind, was_shrunk: bool) {
        self.shrunk += usize::from(was_shrunk);
        kind.traits.iter().for_each(|each| *self.samples.entry(each).or_default() += 1);
    }
}

#[derive(Debug, Default)]
pub struct Triage {
    pub findings: Vec<Finding>,
    patterns: Vec<Pattern>,
    /// Violations that trials have shown on the way, and that are yet to be examined.
    queue: Vec<Violation>,
    queued_kinds: HashSet<Kind>,
    /// The subject keeps state between scenarios, so each trial needs a new copy of it.
    stateful: bool,
}

impl Triage {
    /// Whether violations of this kind have the trigger of some finding.
    pub fn knows(&self, kind: &Kind) -> bool {
        self.patterns.iter().any(|pattern| pattern.trigger.includes(kind))
    }

    /// The triggers of failures that cost a process, as far as a search can go around them.
    pub fn fatal_triggers(&self) -> Vec<Traits> {
        let fatal = self.patterns.iter().map(|pattern| &pattern.trigger).filter(|trigger| trigger.failure.is_fatal());
        fatal.filter_map(|trigger| trigger.traits.foreseeable()).collect()
    }

    /// The next violation that a trial has met on the way. Trials are cut from the search's scenarios, which have
    /// already been sampled for what always fails.
    pub fn next_queued(&mut self) -> Option<Violation> {
        while let Some(violation) = self.queue.pop() {
            if self.pattern(&violation.kind, Recurrence::Always).is_none() {
                return Some(violation);
            }
        }
        None
    }

    /// The finding that `violation` belongs to; `None` only for a silence that ended once it was waited out.
    /// `earlier` is what its process had run before.
    pub fn examine(
        &mut self,
        trials: &mut dyn Trials,
        violation: &Violation,
        earlier: &[&Scenario],
    ) -> Result<Option<usize>> {
        let pattern = self.with_runner(trials, |triage, runner| match triage.sample(runner, violation)? {
            Some(pattern) => Ok::<_, Error>(Some(pattern)),
            None => {
                let shown = triage.investigate(runner, violation, earlier)?;
                shown.iter().for_each(|&pattern| triage.patterns[pattern].note_sample(&violation.kind, true));
                Ok(shown)
            }
        })?;
        Ok(pattern.map(|pattern| self.patterns[pattern].finding))
    }

    fn with_runner<T>(&mut self, trials: &mut dyn Trials, work: impl FnOnce(&mut Self, &mut Runner<'_>) -> T) -> T {
        let mut kinds = std::mem::take(&mut self.queued_kinds);
        let mut runner = Runner::new(trials, &mut kinds);
        let result = work(self, &mut runner);
        self.queue.append(&mut runner.met);
        self.queued_kinds = kinds;
        result
    }

    /// The pattern of `violation`, if enough like it have been shown to belong there.
    fn sample(&mut self, runner: &mut Runner<'_>, violation: &Violation) -> Result<Option<usize>> {
        let kind = &violation.kind;
        if let Some(pattern) = self.patterns.iter().position(|pattern| pattern.has_sampled(kind)) {
            return Ok(Some(pattern));
        }
        let isolation = self.isolation();
        let Some(position) = self.pattern(kind, Recurrence::Always) else { return Ok(None) };
        if self.patterns[position].shrunk < SHRUNK_SAMPLES && violation.scenario.class_count() <= SMALL_SCENARIO {
            return Ok(None);
        }
        // For a trait that is new, it is enough to cut away all that the step does not meet itself.
        let lacks_trigger = |seen: &Violation| {
            seen.kind.failure == kind.failure && self.pattern(&seen.kind, Recurrence::Always).is_none()
        };
        for shortcut in shortcuts(&violation.scenario, violation.case.step).into_iter().take(2) {
            if runner.find(shortcut, Effort::once(isolation), lacks_trigger)?.is_some() {
                return Ok(None);
            }
        }
        self.patterns[position].note_sample(kind, false);
        Ok(Some(position))
    }

    fn pattern(&self, kind: &Kind, recurrence: Recurrence) -> Option<usize> {
        self.patterns.iter().position(|pattern| pattern.recurrence == recurrence && pattern.trigger.includes(kind))
    }

    /// What always fails also fails sometimes, but nothing else covers a failure that recurs in another way.
    fn covering(&self, kind: &Kind, recurrence: Recurrence) -> Option<usize> {
        self.pattern(kind, Recurrence::Always).or_else(|| self.pattern(kind, recurrence))
    }

    fn isolation(&self) -> Isolation {
        if self.stateful { Isolation::Isolated } else { Isolation::Shared }
    }

    /// Tries each way in which a failure can recur, the most reliable first.
    fn investigate(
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
            if let Some(pattern) = self.pattern(&violation.kind, Recurrence::AfterOthers)
                && runner.count(&violation.scenario, isolation, 3, |seen| violation.is_repeated_by(seen))?.is_empty()
            {
                return Ok(Some(pattern));
            }
            if let Some(pattern) = self.pattern(&violation.kind, Recurrence::Sometimes) {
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
        if let Some(pattern) = self.pattern(&violation.kind, Recurrence::Rarely) {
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
        if let Some(pattern) = self.covering(&minimum.kind, recurrence) {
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
        let trigger = trigger(runner, &minimum, effort)?;
        for question in blame::questions(&minimum) {
            let Some(answer) = runner.find(question.scenario.clone(), effort, |seen| question.is_answered_by(seen))?
            else {
                continue;
            };
            let plainer = self.minimize(runner, answer, recurrence, effort)?;
            if self.covering(&plainer.kind, recurrence).is_some() || size(&plainer.scenario) < size(&minimum.scenario) {
                let Some(root) = self.explain(runner, plainer, recurrence, effort)? else { return Ok(None) };
                let finding = self.patterns[root].finding;
                self.findings[finding].consequences.push(blame::rule(&minimum, &trigger));
                return Ok(Some(self.add_pattern(trigger, recurrence, finding)));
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

    /// Tries the other defects, odd names and so on in place of those of `minimum`. Each that fails is a finding, so
    /// that which of them a baseline has does not depend on which the search happened to meet.
    fn add_variations(&mut self, runner: &mut Runner<'_>, minimum: &Violation, effort: Effort) -> Result<()> {
        for variation in variations(&minimum.scenario).into_iter().filter(|each| *each != *minimum.scenario) {
            let is_new = |seen: &Violation| {
                minimum.is_repeated_by(seen) && self.pattern(&seen.kind, Recurrence::Always).is_none()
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
        // Of two that are traced to one finding, neither needs what the other lacks.
        let is_alike = |pattern: &Pattern| {
            (pattern.recurrence, pattern.finding, &pattern.trigger.failure)
                == (Recurrence::AfterOthers, finding, &trigger.failure)
        };
        if let Some(known) = self.patterns.iter().position(is_alike) {
            let shared = &mut self.patterns[known].trigger.traits;
            shared.facts &= trigger.traits.facts;
            shared.details.retain(|detail| trigger.traits.details.contains(detail));
            return Ok(Some(known));
        }
        Ok(Some(self.add_pattern(trigger, Recurrence::AfterOthers, finding)))
    }

    fn add_finding(&mut self, witness: Violation, trigger: Kind, recurrence: Recurrence, rate: Option<Rate>) -> usize {
        let rule = if recurrence == Recurrence::Rarely {
            blame::plain_rule(&witness)
        } else {
            blame::rule(&witness, &trigger)
        };
        self.findings.push(Finding {
            witness,
            trigger: trigger.clone(),
            recurrence,
            rate,
            rule,
            consequences: Vec::new(),
        });
        self.add_pattern(trigger, recurrence, self.findings.len() - 1)
    }

    fn add_pattern(&mut self, trigger: Kind, recurrence: Recurrence, finding: usize) -> usize {
        self.patterns.push(Pattern { trigger, recurrence, finding, shrunk: 0, samples: HashMap::default() });
        self.patterns.len() - 1
    }
}
