//! Cuts a scenario down to the neighbourhood of one step, without running anything.

use super::edited;
use super::structure::{asked_names, keep_entries, without_unused};
use crate::scenario::names::{class_file, element};
use crate::scenario::{Entry, Name, Scenario};

const STEPS: usize = 8;

/// The last few steps before `end`, with the files that they can reach.
pub fn excerpt(scenario: &Scenario, end: usize) -> Scenario {
    let end = end.min(scenario.steps.len());
    let mut cut =
        without_unused(&edited(scenario, |copy| copy.steps = copy.steps[end.saturating_sub(STEPS)..end].into()));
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
