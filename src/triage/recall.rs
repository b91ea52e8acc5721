//! Recognises a finding of an earlier run, from a baseline or a corpus.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::minimize::trigger;
use super::reproduce::rate;
use super::trial::{Effort, Isolation, Runner, Trials};
use super::violation::Violation;
use super::{Finding, Recurrence, Triage};
use crate::error::Result;
use crate::rules::{self, Aspect, Rule, Symptom};
use crate::scenario::{Scenario, is_default};

/// The runs in which a flaky witness has to fail once.
const ATTEMPTS: usize = 384;

/// What a saved scenario does not tell of its finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Fingerprint {
    aspect: Aspect,
    symptom: Symptom,
    /// The guilty step, counting from 1.
    step: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    recurs: Recurrence,
    /// It was seen not to show in a jar.
    #[serde(default, skip_serializing_if = "is_default")]
    folders_only: bool,
}

impl Fingerprint {
    pub fn of(finding: &Finding) -> Self {
        let failure = &finding.trigger.failure;
        let folders_only = finding.trigger.traits.has_folder();
        Self {
            aspect: failure.aspect,
            symptom: failure.symptom,
            step: finding.witness.case.step + 1,
            recurs: finding.recurrence,
            folders_only,
        }
    }

    /// Its witness is not expected to fail, so it cannot go stale either.
    pub fn is_rare(self) -> bool {
        self.recurs == Recurrence::Rarely
    }

    /// Failures that cannot be repeated are told apart only by how they show.
    pub fn covers_rare(self, finding: &Finding) -> bool {
        self.is_rare() && self == Self { step: self.step, ..Self::of(finding) }
    }
}

impl Triage {
    /// Makes a finding of `witness` as it stands, if it still fails as it did. Shrunk again, it might end in a newer
    /// fault. Without a fingerprint, it must break `rule`.
    pub fn recall(
        &mut self,
        trials: &mut dyn Trials,
        witness: &Scenario,
        rule: Option<&Rule>,
        fingerprint: Option<Fingerprint>,
    ) -> Result<Option<usize>> {
        let wanted = |seen: &Violation, isolation: Isolation| {
            let is_at = |step: usize| seen.case.step + 1 == step || seen.kind.failure.is_fatal();
            match fingerprint {
                Some(print) => {
                    is_at(print.step) && (print.aspect, print.symptom) == (seen.case.aspect, seen.kind.failure.symptom)
                }
                // In a subject that has run anything else, an earlier step may fail for the state that was left.
                None => {
                    (is_at(witness.steps.len()) || isolation == Isolation::Fresh)
                        && rule.is_none_or(|rule| rules::broken_by(&seen.case).any(|broken| broken.id == rule.id))
                }
            }
        };
        // A flaky entry must not come to cover a newer fault that breaks its witness every time.
        let was_flaky = fingerprint.is_some_and(|print| print.recurs == Recurrence::Sometimes);
        self.with_runner(trials, |triage, runner| {
            let Some((seen, effort)) = show(runner, Arc::new(witness.clone()), was_flaky, wanted)? else {
                return Ok(None);
            };
            let mut trigger = trigger(runner, &seen, effort)?;
            if fingerprint.is_some_and(|print| print.folders_only) {
                trigger.traits.details.clone_from(&seen.kind.traits.details);
            }
            let (recurrence, rate) = match effort.attempts {
                1 => (Recurrence::Always, None),
                _ => (Recurrence::Sometimes, Some(rate(runner, &seen, effort.isolation)?.0)),
            };
            let pattern = triage.add_finding(seen, trigger, recurrence, rate);
            Ok(Some(triage.patterns[pattern].finding))
        })
    }
}

/// The violation, and the effort that it took.
fn show(
    runner: &mut Runner<'_>,
    witness: Arc<Scenario>,
    was_flaky: bool,
    wanted: impl Fn(&Violation, Isolation) -> bool,
) -> Result<Option<(Violation, Effort)>> {
    // The witness of a stateful fault may fail too early in a subject that has run anything else.
    let steady: &[_] = if was_flaky { &[] } else { &[Isolation::Shared, Isolation::Fresh] };
    for &isolation in steady {
        let effort = Effort { isolation, attempts: 1, repeats: 2 };
        if let Some(seen) = runner.find(Arc::clone(&witness), effort, |seen| wanted(seen, isolation))? {
            return Ok(Some((seen, Effort::once(isolation))));
        }
    }
    let effort = Effort { isolation: Isolation::Shared, attempts: ATTEMPTS, repeats: 0 };
    Ok(runner.find(witness, effort, |seen| wanted(seen, effort.isolation))?.map(|seen| (seen, effort)))
}
