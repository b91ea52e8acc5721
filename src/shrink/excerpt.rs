//! Cuts a scenario down to the neighbourhood of one step, without running anything.

use std::ops::Range;

use super::edited;
use super::structure::{asked_names, keep_entries, without_unused};
use crate::scenario::names::{class_file, element};
use crate::scenario::{Entry, Name, Scenario, Step};

/// About what a fresh scenario's excerpt weighs, so that a corpus gets no heavier with age.
const MAX_WEIGHT: usize = 18;

/// The last few steps before `end`, with the files that they can reach; `None` if even one step is too costly.
pub fn excerpt(scenario: &Scenario, end: usize) -> Option<Scenario> {
    let end = end.min(scenario.steps.len());
    let cut = |steps| only_steps(scenario, end.saturating_sub(steps)..end);
    [8, 4, 2, 1].into_iter().map(cut).find(|cut| weight(cut) <= MAX_WEIGHT)
}

/// Without the steps after the one at `step`.
pub fn up_to_step(scenario: &Scenario, step: usize) -> Scenario {
    edited(scenario, |copy| copy.steps.truncate(step + 1))
}

/// The step at `step`, or else the last, with the files that it can reach.
pub fn step_alone(scenario: &Scenario, step: usize) -> Scenario {
    let end = scenario.steps.len().min(step + 1);
    only_steps(scenario, end.saturating_sub(1)..end)
}

/// Long leaps towards a minimum for a failure at `step`, the boldest first.
pub fn shortcuts(scenario: &Scenario, step: usize) -> Vec<Scenario> {
    let end = scenario.steps.len().min(step + 1);
    let mut leaps =
        vec![step_alone(scenario, step), only_steps(scenario, 0..end), without_unused(&up_to_step(scenario, step))];
    leaps.dedup();
    leaps.retain(|leap| leap != scenario);
    leaps
}

/// Roughly the time that it takes to stage and run, in class files.
fn weight(scenario: &Scenario) -> usize {
    let of_entry = |entry: &Entry| {
        let paddings =
            entry.classes.iter().map(|class| class.padding).chain(entry.resources.iter().map(|file| file.padding));
        1 + paddings.map(|padding| 1 + (padding >> 13) as usize).sum::<usize>()
    };
    let races = scenario.steps.iter().filter(|step| matches!(step, Step::Race { .. })).count();
    scenario.entries.iter().map(of_entry).sum::<usize>() + 8 * races
}

fn only_steps(scenario: &Scenario, steps: Range<usize>) -> Scenario {
    let mut cut = without_unused(&edited(scenario, |copy| copy.steps = copy.steps[steps].into()));
    let mut reached: Vec<Name> = asked_names(&cut).iter().map(|name| element(name).into()).collect();
    let mut next = 0;
    while let Some(name) = reached.get(next).cloned() {
        let classes = cut.entries_mut().iter_mut().flat_map(|entry| &mut entry.classes);
        for linked in classes.filter(|class| class.name == name).flat_map(|class| class.names_mut()) {
            reached.extend((!reached.contains(linked)).then(|| linked.clone()));
        }
        next += 1;
    }
    for entry in cut.entries_mut() {
        entry
            .classes
            .retain(|class| reached.contains(&class.name) || reached.contains(&class_file(&class.name).into()));
        entry.resources.retain(|file| reached.contains(&file.name));
    }
    let matters = |entry: &Entry| {
        entry.file_names().next().is_some() || entry.damage.is_some() || !entry.manifest.class_path.is_empty()
    };
    let kept: Vec<_> = cut.entries.iter().map(matters).collect();
    keep_entries(&mut cut, &kept);
    cut
}
