//! The pass that gives classes and resources plain names, so that an odd name in a report matters.

use super::edited;
use crate::scenario::names::{APPLICATION_RESOURCE, class_file};
use crate::scenario::{Name, Resource, Scenario};

const CLASSES: &[&str] = &["p.A", "p.B", "p.C", "p.D", "q.A", "q.B"];
/// The last is for a failure that needs a copy on the application path, but no class file.
const RESOURCES: &[&str] = &["r.txt", "s.txt", "p/r.txt", APPLICATION_RESOURCE];

/// 0 for the first plain name, more for later ones, most for any other.
pub fn oddness(scenario: &Scenario) -> usize {
    let rank = |(name, resource): &(Name, bool)| {
        let plain = if *resource { RESOURCES } else { CLASSES };
        plain.iter().position(|each| *each == &**name).map_or(CLASSES.len() * 2, |position| position + 1)
    };
    scenario.distinct_names().iter().map(rank).sum()
}

/// Gives one name a plain one, which merges the two if that is in use.
pub fn rename(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let names = scenario.distinct_names();
    let options = names.iter().flat_map(|(old, resource)| {
        if *resource { RESOURCES } else { CLASSES }.iter().map(move |new| (old, *resource, *new))
    });
    let (old, resource, new) = options.into_iter().nth(n)?;
    Some(edited(scenario, |copy| {
        // A class file that is only read can be any file.
        for entry in copy.entries_mut().iter_mut().filter(|_| resource) {
            for class in entry.classes.extract_if(.., |class| class_file(&class.name) == **old) {
                entry.resources.push(Resource {
                    name: old.clone(),
                    padding: class.padding,
                    release: class.release,
                    empty: false,
                });
            }
        }
        copy.rename(old, new, resource);
    }))
}
