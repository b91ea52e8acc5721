//! Shrinks a violation without letting it turn into another.

use super::trial::{Effort, Runner};
use super::violation::{Kind, Violation};
use crate::error::Result;
use crate::rules::Fact;
use crate::scenario::{EntryKind, Scenario};
use crate::shrink::{Reducer, edited, shortcuts};

/// A fault that needs hundreds of real classes is left with more than it needs, since each trial loads them all.
const LONG_STEPS: usize = 200;
const MAX_LONG_TRIALS: usize = 60;

/// The smallest scenario that fails as `start` does. It may lose the trigger of a `known` finding, but never
/// gains one, since that finding would then stand in for the failure that it started from.
pub fn minimize(runner: &mut Runner<'_>, start: Violation, effort: Effort, known: &[&Kind]) -> Result<Violation> {
    let mut best = start;
    let mut attempt = |proposal: Scenario, best: &mut Violation| -> Result<bool> {
        let gains_a_trigger = |seen: &Violation| {
            known.iter().any(|trigger| trigger.includes(&seen.kind) && !trigger.includes(&best.kind))
        };
        let wanted = |seen: &Violation| seen.kind.failure == best.kind.failure && !gains_a_trigger(seen);
        let smaller = runner.find(proposal, effort, wanted)?;
        Ok(smaller.map(|smaller| *best = smaller).is_some())
    };
    for shortcut in shortcuts(&best.scenario, best.case.step) {
        if attempt(shortcut, &mut best)? {
            break;
        }
    }
    let mut reducer = Reducer::new((*best.scenario).clone());
    // With nothing left but a known trigger, the rest of the way is known too.
    let has_arrived =
        |kind: &Kind| known.iter().any(|trigger| trigger.includes(kind) && kind.traits.are_just(&trigger.traits));
    let mut long_trials = 0;
    while !has_arrived(&best.kind)
        && long_trials < MAX_LONG_TRIALS
        && let Some(proposal) = reducer.propose()
    {
        let is_long = best.scenario.is_real() && best.scenario.steps.len() > LONG_STEPS;
        long_trials += usize::from(is_long);
        if attempt(proposal.clone(), &mut best)? {
            reducer.accept(proposal);
        }
    }
    Ok(best)
}

/// The kind of a minimum, less what any minimum has: its folder, if a jar fails too.
pub fn trigger(runner: &mut Runner<'_>, minimum: &Violation, effort: Effort) -> Result<Kind> {
    let mut trigger = minimum.kind.clone();
    if minimum.scenario.is_real() {
        trigger.traits.keep_what_real_files_show();
        return Ok(trigger);
    }
    // A fault that is about a file or its name strikes wherever the loader comes across it.
    if trigger.traits.specifics().next().is_some() {
        trigger.traits.facts -= Fact::Own;
    }
    let in_jars = edited(&minimum.scenario, |copy| {
        let folders = copy.entries_mut().iter_mut().filter(|entry| entry.kind == EntryKind::Folder);
        folders.for_each(|entry| entry.kind = EntryKind::Jar);
    });
    if trigger.traits.has_folder() && runner.find(in_jars, effort, |seen| minimum.is_repeated_by(seen))?.is_some() {
        trigger.traits.drop_folder();
    }
    Ok(trigger)
}
