//! The pass that gives classes and resources plain names, so that an odd name in a report matters.

use super::edited;
use crate::scenario::names::{Element, array_element, class_file};
use crate::scenario::{Name, Scenario, Step};

const CLASSES: &[&str] = &["p.A", "p.B", "p.C", "p.D", "q.A", "q.B"];
const RESOURCES: &[&str] = &["r.txt", "s.txt", "p/r.txt"];

/// Calls `visit` with every name, and whether it is a resource's.
fn visit_names(scenario: &mut Scenario, mut visit: impl FnMut(&mut Name, bool)) {
    for step in &mut scenario.steps {
        let resource = matches!(step, Step::Resource { .. });
        step.visit_mut(|_| {}, |name| visit(name, resource));
    }
    for loader in &mut scenario.loaders {
        loader
            .fails
            .iter_mut()
            .chain(loader.redirects.iter_mut().map(|redirect| &mut redirect.name))
            .for_each(|name| visit(name, false));
    }
    for entry in scenario.entries_mut() {
        entry.classes.iter_mut().flat_map(|class| class.names_mut()).for_each(|name| visit(name, false));
        entry.resources.iter_mut().for_each(|file| visit(&mut file.name, true));
    }
}

fn element(name: &str) -> &str {
    if let Some(Element::Class(element)) = array_element(name) { element } else { name }
}

fn distinct_names(scenario: &Scenario) -> Vec<(Name, bool)> {
    let mut names = Vec::new();
    visit_names(&mut scenario.clone(), |name, resource| names.push((element(name).into(), resource)));
    names.sort();
    names.dedup();
    names
}

/// 0 for the first plain name, more for later ones, most for any other.
pub fn oddness(scenario: &Scenario) -> usize {
    let rank = |(name, resource): &(Name, bool)| {
        let plain = if *resource { RESOURCES } else { CLASSES };
        plain.iter().position(|each| *each == &**name).map_or(CLASSES.len() * 2, |position| position + 1)
    };
    distinct_names(scenario).iter().map(rank).sum()
}

/// Gives one name a plain one, which merges the two if that is in use.
pub fn rename(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let names = distinct_names(scenario);
    let options = names.iter().flat_map(|(old, resource)| {
        if *resource { RESOURCES } else { CLASSES }.iter().map(move |new| (old, *resource, *new))
    });
    let (old, resource, new) = options.into_iter().nth(n)?;
    Some(edited(scenario, |copy| {
        // A class file that is only read can be any file.
        for entry in copy.entries_mut().iter_mut().filter(|_| resource) {
            for class in entry.classes.extract_if(.., |class| class_file(&class.name) == **old) {
                entry.resources.push(crate::scenario::Resource {
                    name: old.clone(),
                    padding: class.padding,
                    release: class.release,
                });
            }
        }
        visit_names(copy, |name, is_resource| {
            if is_resource == resource && element(name) == &**old {
                *name = if name == old {
                    new.into()
                } else {
                    name.replacen(&format!("L{old};"), &format!("L{new};"), 1).into()
                };
            } else if is_resource && !resource && **name == class_file(old) {
                *name = class_file(new).into();
            }
        });
    }))
}
