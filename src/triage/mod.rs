//! Triage: finds the finding that each violation belongs to, and drops none.
//!
//! A violation is shrunk to a minimum, whose traits are its trigger. If that holds the trigger of a known finding, or
//! rests on a plainer failure, the violation is a duplicate. Otherwise it is a new finding. Once a trigger is known, the
//! violations that have it are sampled: a few are shrunk, and one with each further trait is run again.

mod blame;
mod group;
mod investigate;
mod minimize;
mod patterns;
mod recall;
mod reproduce;
#[cfg(test)]
mod tables;
#[cfg(test)]
mod tests;
mod traits;
mod trial;
mod violation;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

pub use group::group;
pub use recall::Fingerprint;
pub use traits::Traits;
pub use trial::{Isolation, Trials};
pub use violation::{Kind, Violation};

use crate::error::{Error, Result};
use crate::report::Rate;
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::shrink::{shortcuts, step_alone};
use patterns::Patterns;
use trial::{Effort, Runner};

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

impl Finding {
    /// For a violation that is taken to be a minimum, and is not run again.
    #[cfg(feature = "cli")]
    pub fn as_it_stands(witness: Violation) -> Self {
        let (trigger, rule) = (witness.kind.clone(), blame::rule(&witness, &witness.kind));
        Self { witness, trigger, recurrence: Recurrence::Always, rate: None, rule, consequences: Vec::new() }
    }
}

#[derive(Debug, Default)]
pub struct Triage {
    pub findings: Vec<Finding>,
    patterns: Patterns,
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
            if self.patterns.find(&violation.kind, Recurrence::Always).is_none() {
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
        let Some(position) = self.patterns.find(kind, Recurrence::Always) else { return Ok(None) };
        if self.patterns[position].shrunk < SHRUNK_SAMPLES && violation.scenario.class_count() <= SMALL_SCENARIO {
            return Ok(None);
        }
        // For a trait that is new, it is enough to cut away all that the step does not meet itself.
        let lacks_trigger = |seen: &Violation| {
            seen.kind.failure == kind.failure && self.patterns.find(&seen.kind, Recurrence::Always).is_none()
        };
        let (scenario, step) = (&violation.scenario, violation.case.step);
        // The steps before it in a survey of real jars are thousands.
        let cuts = if scenario.is_real() { vec![step_alone(scenario, step)] } else { shortcuts(scenario, step) };
        for shortcut in cuts.into_iter().take(2) {
            if runner.find(shortcut, Effort::once(isolation), lacks_trigger)?.is_some() {
                return Ok(None);
            }
        }
        self.patterns[position].note_sample(kind, false);
        Ok(Some(position))
    }

    fn isolation(&self) -> Isolation {
        if self.stateful { Isolation::Isolated } else { Isolation::Shared }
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
        self.patterns.add(trigger, recurrence, self.findings.len() - 1)
    }
}
