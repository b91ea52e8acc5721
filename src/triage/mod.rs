//! Triage: finds the finding that each violation belongs to, and drops none.
//!
//! A violation is shrunk to a minimum, whose traits are its trigger. If that holds the trigger of a known finding, or
//! rests on a plainer failure, the violation is a duplicate. Otherwise it is a new finding. Once a trigger is known, the
//! violations that have it are sampled: each trait that comes with it is shrunk away at least once.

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

use crate::error::Result;
use crate::report::Rate;
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::shrink::size;
use minimize::{minimize, trigger};
use reproduce::{LEAST_RECURRENCES, every_time, patiently, steadily};
use traits::{Attribute, Trait};
use trial::{Effort, Runner};

/// How often a violation is shrunk again after it has ended in a finding whose trigger it did not have.
const RETRIES: usize = 3;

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
}

#[derive(Debug, Default)]
pub struct Triage {
    pub findings: Vec<Finding>,
    patterns: Vec<Pattern>,
    /// How many violations with each trait have been shown to belong to each pattern.
    samples: HashMap<(usize, Trait), usize>,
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

    /// The next violation that a trial has met on the way.
    pub fn next_queued(&mut self) -> Option<Violation> {
        self.queue.pop()
    }

    /// The finding that `violation` belongs to; `None` only for a silence that ended once it was waited out.
    /// `earlier` is what its process had run before.
    pub fn examine(
        &mut self,
        trials: &mut dyn Trials,
        violation: &Violation,
        earlier: &[&Scenario],
    ) -> Result<Option<usize>> {
        let pattern = match self.already_sampled(&violation.kind) {
            Some(pattern) => Some(pattern),
            None => {
                let shown =
                    self.with_runner(trials, |triage, runner| triage.investigate(runner, violation, earlier))?;
                for (pattern, each) in
                    shown.iter().flat_map(|&shown| violation.kind.traits.iter().map(move |each| (shown, each)))
                {
                    *self.samples.entry((pattern, each)).or_default() += 1;
                }
                shown
            }
        };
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

    /// A pattern that enough violations with each trait of `kind` have been shown to belong to.
    fn already_sampled(&self, kind: &Kind) -> Option<usize> {
        self.patterns.iter().enumerate().position(|(position, pattern)| {
            // Chance or state can break any step, so it takes more to tell another fault from them.
            let enough = if pattern.recurrence == Recurrence::Always { 1 } else { 4 };
            let is_sampled = |each| {
                matches!(each, Trait::Detail((Attribute::Spelling, _))) && pattern.recurrence == Recurrence::Always
                    || self.samples.get(&(position, each)).is_some_and(|&count| count >= enough)
            };
            pattern.trigger.includes(kind) && kind.traits.iter().all(is_sampled)
        })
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
        Ok(Some(self.add_finding(violation.clone(), blame::plain_kind(violation), Recurrence::Rarely, Some(rate))))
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
                self.findings[finding].consequences.push(blame::rule(&minimum));
                return Ok(Some(self.add_pattern(trigger, recurrence, finding)));
            }
        }
        Ok(match recurrence {
            Recurrence::Always if runner.repeats(&minimum, Isolation::Fresh, 1)? => {
                Some(self.add_finding(minimum, trigger, recurrence, None))
            }
            Recurrence::Sometimes => {
                let rate = reproduce::rate(runner, &minimum, effort.isolation)?.0;
                Some(self.add_finding(minimum, trigger, recurrence, Some(rate)))
            }
            _ => None,
        })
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
        Ok(Some(self.add_pattern(trigger, Recurrence::AfterOthers, finding)))
    }

    fn add_finding(&mut self, witness: Violation, trigger: Kind, recurrence: Recurrence, rate: Option<Rate>) -> usize {
        let rule = if recurrence == Recurrence::Rarely { blame::plain_rule(&witness) } else { blame::rule(&witness) };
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
        self.patterns.push(Pattern { trigger, recurrence, finding });
        self.patterns.len() - 1
    }
}
