//! Passes that remove or merge steps, loaders, entries and classes.

use super::edited;
use crate::scenario::names::{Element, array_element};
use crate::scenario::{Loader, Name, Parent, Route, Scenario, Step};

/// Runs of steps, from all but the last down to single ones.
pub fn drop_steps(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let length = scenario.steps.len();
    let widths =
        std::iter::successors(Some(length.saturating_sub(1).max(1)), |width| (*width > 1).then(|| width.div_ceil(2)));
    let (start, width) = widths.flat_map(|width| (0..length).step_by(width).map(move |start| (start, width))).nth(n)?;
    Some(edited(scenario, |copy| _ = copy.steps.drain(start..length.min(start + width))))
}

pub fn drop_unused(scenario: &Scenario, n: usize) -> Option<Scenario> {
    (n == 0).then(|| without_unused(scenario))
}

/// Generated files of the same names and shapes, which can be shared. First without the supertypes that no jar has,
/// then without the JDK's alone.
pub fn generate_in_place_of_real(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let is_listed =
        |name: &Name| scenario.entries.iter().flat_map(|entry| &entry.classes).any(|class| class.name == *name);
    let stays = |name: &Name| is_listed(name) || n == 1 && !name.starts_with("java");
    (n < 2 && scenario.is_real()).then(|| {
        edited(scenario, |copy| {
            for entry in copy.entries_mut() {
                entry.real = None;
                for class in &mut entry.classes {
                    class.extends.take_if(|name| !stays(name));
                    class.implements.retain(stays);
                }
            }
        })
    })
}

/// Without the loaders and entries that no step can reach.
pub fn without_unused(scenario: &Scenario) -> Scenario {
    let loaders = reachable(scenario.loaders.len(), scenario.steps.iter().flat_map(Step::loaders), |each| {
        scenario.loaders[each].needs().collect()
    });
    let mut copy = scenario.clone();
    retain(&mut copy.loaders, &loaders);
    let positions = new_positions(&loaders);
    copy.map_loaders(|old| positions[old]);
    let named: Vec<_> = copy.steps.iter_mut().filter_map(|step| step.entry_mut().copied()).collect();
    let on_paths = copy.loaders.iter().flat_map(|loader| loader.path.iter().copied());
    let entries =
        reachable(copy.entries.len(), on_paths.chain(named), |each| copy.entries[each].manifest.class_path.clone());
    keep_entries(&mut copy, &entries);
    copy
}

fn reachable(count: usize, roots: impl Iterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; count], roots.collect::<Vec<_>>());
    while let Some(each) = pending.pop() {
        if !std::mem::replace(&mut reached[each], true) {
            pending.extend(next(each));
        }
    }
    reached
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

fn new_positions(kept: &[bool]) -> Vec<usize> {
    kept.iter().scan(0, |next, &keep| Some(std::mem::replace(next, *next + usize::from(keep)))).collect()
}

pub fn keep_entries(scenario: &mut Scenario, kept: &[bool]) {
    let positions = new_positions(kept);
    retain(scenario.entries_mut(), kept);
    scenario.map_entries(|old| kept[old].then(|| positions[old]));
}

pub fn asked_names(scenario: &Scenario) -> Vec<Name> {
    let mut asked = Vec::new();
    scenario.steps.clone().iter_mut().for_each(|step| step.visit_mut(|_| {}, |name| asked.push(name.clone())));
    asked
}

/// Every file that no step names, then every copy of one name.
pub fn drop_name(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let asked = asked_names(scenario);
    let mut names: Vec<&Name> = Vec::new();
    for entry in scenario.entries.iter() {
        names
            .extend(entry.classes.iter().map(|class| &class.name).chain(entry.resources.iter().map(|file| &file.name)));
    }
    names.sort();
    names.dedup();
    let doomed = n.checked_sub(1).map(|n| names.get(n).ok_or(())).transpose().ok()?;
    let keep = |name: &Name| doomed.map_or_else(|| asked.contains(name), |doomed| name != *doomed);
    Some(edited(scenario, |copy| {
        for entry in copy.entries_mut() {
            entry.classes.retain(|class| keep(&class.name));
            entry.resources.retain(|file| keep(&file.name));
        }
    }))
}

/// Its children go to its parent. Its steps go too: unchanged, through an empty child, or away.
pub fn drop_loader(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let (index, parent) = (n / 3, scenario.loaders.get(n / 3)?.parent);
    Some(without_unused(&edited(scenario, |copy| {
        for loader in &mut copy.loaders {
            loader.parent = if loader.parent == Parent::Loader(index) { parent } else { loader.parent };
            loader.siblings.retain(|&sibling| sibling != index);
            loader.redirects.retain(|redirect| redirect.to != index);
        }
        copy.steps.retain_mut(|step| match (step.loaders().contains(&index), parent.index().filter(|_| n % 3 < 2)) {
            (true, Some(heir)) => {
                if let (Step::Load { route, .. }, 1) = (&mut *step, n % 3) {
                    *route = Route::Child;
                }
                step.visit_mut(|loader| *loader = if *loader == index { heir } else { *loader }, |_| {});
                true
            }
            (uses, _) => !uses,
        });
    })))
}

pub fn drop_entry(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let kept: Vec<_> = (0..scenario.entries.len()).map(|entry| entry != n).collect();
    (n < kept.len()).then(|| edited(scenario, |copy| keep_entries(copy, &kept)))
}

/// The `n`th pair of distinct positions below `count`.
fn pair(count: usize, n: usize) -> Option<(usize, usize)> {
    (0..count).flat_map(|from| (0..count).filter(move |&to| to != from).map(move |to| (from, to))).nth(n)
}

/// One loader takes the place of another, with or without its entries.
pub fn merge_loaders(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let (from, to) = pair(scenario.loaders.len(), n / 2)?;
    Some(without_unused(&edited(scenario, |copy| {
        let Loader { parent, path, .. } = scenario.loaders[from].clone();
        copy.loaders[to].path.extend(path.into_iter().filter(|_| n % 2 == 1));
        if copy.loaders[to].parent == Parent::Loader(from) {
            copy.loaders[to].parent = parent;
        }
        copy.map_loaders(|loader| if loader == from { to } else { loader });
    })))
}

/// One entry takes the place of another, and the files that it lacks.
pub fn merge_entries(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let (from, to) = pair(scenario.entries.len(), n)?;
    Some(without_unused(&edited(scenario, |copy| {
        let (source, kept) = (&scenario.entries[from], &scenario.entries[to]);
        let target = &mut copy.entries_mut()[to];
        target.classes.extend(
            source.classes.iter().filter(|class| kept.classes.iter().all(|own| own.name != class.name)).cloned(),
        );
        target.resources.extend(
            source.resources.iter().filter(|file| kept.resources.iter().all(|own| own.name != file.name)).cloned(),
        );
        copy.map_entries(|entry| Some(if entry == from { to } else { entry }));
    })))
}

/// The fewer of the subject's loaders there are, the clearer it is which is at fault.
pub fn borrow_suite_loader(scenario: &Scenario, n: usize) -> Option<Scenario> {
    (n < scenario.loaders.len()).then(|| edited(scenario, |copy| copy.loaders[n].suite = true))
}

/// Replaces a step by plainer ones.
pub fn simplify_step(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let options = scenario
        .steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| plainer_steps(scenario, step).into_iter().map(move |option| (index, option)));
    let (index, replacement) = options.into_iter().nth(n)?;
    Some(edited(scenario, |copy| {
        if let (Step::AddEntry { loader, entry }, true) = (&scenario.steps[index], replacement.is_empty()) {
            copy.loaders[*loader].path.push(*entry);
        }
        copy.steps.splice(index..=index, replacement);
    }))
}

/// What could stand in for `step`: its loads, or a load of a class that it leads to.
pub fn plainer_steps(scenario: &Scenario, step: &Step) -> Vec<Vec<Step>> {
    let loads: Vec<_> = step.asks().into_iter().map(|ask| Step::load_by(ask.route, ask.loader, ask.name)).collect();
    let mut options: Vec<_> = loads.iter().map(|load| vec![load.clone()]).collect();
    options.push(loads);
    if let Step::Use { loader, name, .. } = step {
        options.push(vec![Step::resource(*loader, name.clone())]);
    }
    for ask in step.asks() {
        let classes = scenario.entries.iter().flat_map(|entry| &entry.classes).filter(|class| class.name == ask.name);
        let mut related: Vec<Name> = classes
            .flat_map(|class| class.clone().names_mut().skip(1).map(|name| name.clone()).collect::<Vec<_>>())
            .collect();
        if let Some(Element::Class(element)) = array_element(&ask.name) {
            related.push(element.into());
        }
        options.extend(related.into_iter().map(|name| vec![Step::load(ask.loader, name)]));
    }
    options
}
