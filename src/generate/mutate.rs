//! Makes new scenarios from ones that reached something new.

use std::mem::take;

use enumset::EnumSet;

use super::choices::Choices;
use super::entries::{Entries, keep_one_api};
use super::features::{Feature, THEMES};
use super::pool::Pool;
use super::steps::Steps;
use crate::profile::{Capability, Target};
use crate::scenario::{Class, Entry, Loader, Scenario, Step};

/// Corpus scenarios stay small, so that they stay quick.
const MAX_STEPS: usize = 40;
const MAX_LOADERS: usize = 6;
const MAX_ENTRIES: usize = 5;
const MAX_FILES: usize = 24;

#[derive(Debug)]
pub struct Mutator<'a> {
    target: &'a Target,
    available: EnumSet<Feature>,
}

impl<'a> Mutator<'a> {
    pub fn new(target: &'a Target) -> Self {
        // These cost a thousand times what a load does; fresh scenarios bring enough of them.
        let slow = Feature::Huge | Feature::Many | Feature::Http | Feature::Races | Feature::Collect;
        Self { target, available: Feature::available(target) - slow }
    }

    /// `count` relatives of `parent` that share their entries; some take parts of `mate`.
    pub fn brood(&self, choices: &mut Choices<'_>, parent: &Scenario, mate: &Scenario, count: usize) -> Vec<Scenario> {
        let features = (0..2).fold(EnumSet::new(), |all, _| all | THEMES[choices.below(THEMES.len())].roll(choices))
            & self.available;
        let mut base = parent.clone();
        for _ in 0..choices.below(4) {
            let (mut changed, pool) = (base.clone(), self.pool(choices, &base, features));
            self.change_entries(choices, &mut changed, mate, features, &pool);
            changed.entries_mut().iter_mut().for_each(|entry| keep_one_api(&mut entry.classes));
            let small = |entry: &Entry| entry.classes.len() + entry.resources.len() <= MAX_FILES;
            base = if changed.entries.iter().all(small) && changed.is_valid() { changed } else { base };
        }
        let pool = self.pool(choices, &base, features);
        let child = |_| {
            let mut steps = Steps { choices, features, pool: &pool, target: self.target, scenario: base.clone() };
            for _ in 0..steps.choices.within(2..=10) {
                change_steps(&mut steps, mate);
            }
            steps.scenario
        };
        (0..count).map(child).filter(Scenario::is_valid).collect()
    }

    /// Mostly the names that the scenario has, so that new parts meet old ones.
    fn pool(&self, choices: &mut Choices<'_>, scenario: &Scenario, features: EnumSet<Feature>) -> Pool {
        let mut pool = Pool::new(choices, features, self.target);
        pool.prefer_names_of(scenario, choices);
        pool
    }

    fn change_entries(
        &self,
        choices: &mut Choices<'_>,
        scenario: &mut Scenario,
        mate: &Scenario,
        features: EnumSet<Feature>,
        pool: &Pool,
    ) {
        let count = scenario.entries.len();
        if count > 0 && choices.percent(60) {
            return Entries { choices, features: self.available, pool, target: self.target }.enrich(scenario);
        }
        let fresh = Entries { choices, features, pool, target: self.target }.entry(count.max(1));
        let donor = choices.any(&mate.entries).filter(|_| choices.percent(40)).unwrap_or(fresh);
        if count == 0 || count < MAX_ENTRIES && choices.percent(25) {
            scenario.entries_mut().push(donor);
            let loader = choices.below(scenario.loaders.len());
            let takes_more =
                |loader: &&mut Loader| loader.path.is_empty() || self.target.has(Capability::SeveralEntries);
            return scenario
                .loaders
                .get_mut(loader)
                .filter(takes_more)
                .into_iter()
                .for_each(|loader| loader.path.push(count));
        }
        let entry = &mut scenario.entries_mut()[choices.below(count)];
        let some_class = choices.below(entry.classes.len());
        // Traits are taken away too, since one can hide another.
        match choices.below(6) {
            0 => *entry = Entry { classes: take(&mut entry.classes), resources: take(&mut entry.resources), ..donor },
            1 => entry
                .classes
                .iter_mut()
                .for_each(|class| *class = Class { release: class.release, ..Class::new(class.name.clone()) }),
            2 if !entry.classes.is_empty() => _ = entry.classes.remove(some_class),
            3 => entry.resources.extend(choices.any(&donor.resources)),
            _ => entry.classes.extend(choices.any(&donor.classes)),
        }
    }
}

fn change_steps(steps: &mut Steps<'_, '_>, mate: &Scenario) {
    let (loaders, length) = (steps.scenario.loaders.len(), steps.scenario.steps.len());
    let at = steps.choices.below(length + 1);
    match steps.choices.below(12) {
        _ if loaders == 0 => steps.add_loader(),
        0 if loaders < MAX_LOADERS => steps.add_loader(),
        1 => {
            let (loader, entries) = (steps.choices.below(loaders), steps.scenario.entries.len());
            let path = &mut steps.scenario.loaders[loader].path;
            path.extend(
                (path.len() < entries && steps.target.has(Capability::SeveralEntries))
                    .then(|| steps.choices.below(entries)),
            );
            steps.choices.shuffle(path);
        }
        2 if at < length => _ = steps.scenario.steps.remove(at),
        3 if at < length => {
            let repeated = steps.scenario.steps[at].clone();
            steps.scenario.steps.insert(steps.choices.within(at..=length), repeated);
        }
        4 => {
            let start = steps.choices.below(mate.steps.len());
            let mut spliced: Vec<Step> = mate.steps.iter().skip(start).take(4).cloned().collect();
            spliced.iter_mut().for_each(|step| step.visit_mut(|loader| *loader %= loaders, |_| {}));
            steps.scenario.steps.splice(at..at, spliced);
        }
        _ => {
            let step = steps.step();
            steps.scenario.steps.insert(at, step);
        }
    }
    steps.scenario.steps.truncate(MAX_STEPS);
}
