//! Makes new scenarios from ones that reached something new.

use enumset::EnumSet;

use super::dice::Dice;
use super::entries::Entries;
use super::features::{Feature, THEMES};
use super::pool::Pool;
use super::steps::Steps;
use crate::profile::Target;
use crate::scenario::{Name, Scenario, Step};

/// Corpus scenarios stay small, so that they stay quick.
const MAX_STEPS: usize = 60;
const MAX_LOADERS: usize = 8;
const MAX_ENTRIES: usize = 8;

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
    pub fn brood(&self, dice: &mut Dice<'_>, parent: &Scenario, mate: &Scenario, count: usize) -> Vec<Scenario> {
        let features =
            (0..2).fold(EnumSet::new(), |all, _| all | THEMES[dice.below(THEMES.len())].roll(dice)) & self.available;
        let pool = self.pool(dice, parent, features);
        let mut base = parent.clone();
        for _ in 0..dice.below(4) {
            let mut changed = base.clone();
            self.change_entries(dice, &mut changed, mate, features, &pool);
            base = if changed.is_valid() { changed } else { base };
        }
        let child = |_| {
            let mut steps = Steps { dice, features, pool: &pool, target: self.target, scenario: base.clone() };
            for _ in 0..steps.dice.within(1..=6) {
                change_steps(&mut steps, mate);
            }
            steps.scenario
        };
        (0..count).map(child).filter(Scenario::is_valid).collect()
    }

    /// Mostly the names that the scenario has, so that new parts meet old ones.
    fn pool(&self, dice: &mut Dice<'_>, scenario: &Scenario, features: EnumSet<Feature>) -> Pool {
        let mut pool = Pool::new(dice, features, self.target);
        let merge = |fresh: &mut Vec<Name>, dice: &mut Dice<'_>, known: Vec<Name>| {
            dice.shuffle(fresh);
            fresh.truncate(2);
            fresh.extend(known);
            fresh.sort();
            fresh.dedup();
        };
        merge(
            &mut pool.classes,
            dice,
            scenario.entries.iter().flat_map(|entry| &entry.classes).map(|class| class.name.clone()).collect(),
        );
        merge(
            &mut pool.resources,
            dice,
            scenario.entries.iter().flat_map(|entry| &entry.resources).map(|file| file.name.clone()).collect(),
        );
        pool
    }

    /// Takes one attribute at a time from a fresh entry or the mate's, so that rare ones pile up.
    fn change_entries(
        &self,
        dice: &mut Dice<'_>,
        scenario: &mut Scenario,
        mate: &Scenario,
        features: EnumSet<Feature>,
        pool: &Pool,
    ) {
        let count = scenario.entries.len();
        let mut fresh =
            Entries { dice, features: (self.available - Feature::Seals) | features, pool, target: self.target };
        let mut donor = fresh.entry(count.max(1));
        let position = fresh.dice.below(pool.classes.len());
        let class = fresh.class(position);
        if let Some(theirs) = dice.any(&mate.entries).filter(|_| dice.percent(25)) {
            donor = theirs;
        }
        if count == 0 || count < MAX_ENTRIES && dice.percent(10) {
            scenario.entries_mut().push(donor);
            let loader = dice.below(scenario.loaders.len());
            return scenario.loaders.get_mut(loader).into_iter().for_each(|loader| loader.path.push(count));
        }
        let entry = &mut scenario.entries_mut()[dice.below(count)];
        let (some_class, some_resource) = (dice.below(entry.classes.len()), dice.below(entry.resources.len()));
        match (dice.below(14), entry.classes.get_mut(some_class)) {
            (0, _) => (entry.kind, entry.stored) = (donor.kind, donor.stored),
            (1, _) => entry.zip64 |= donor.zip64,
            (2, _) => entry.prefixed |= donor.prefixed,
            (3, _) => entry.no_directories |= donor.no_directories,
            (4, _) => entry.file_name = donor.file_name,
            (5, _) => entry.manifest = donor.manifest,
            (6, _) => entry.resources.extend(dice.any(&donor.resources)),
            (7, Some(old)) => old.padding = class.padding,
            (8, Some(old)) => (old.defect, old.version) = (class.defect, class.version),
            (9, Some(old)) => (old.extends, old.implements) = (class.extends, class.implements),
            (10, Some(old)) => old.name = class.name,
            (11, Some(_)) => _ = entry.classes.remove(some_class),
            (12, _) if !entry.resources.is_empty() => entry.resources[some_resource].padding = class.padding,
            _ => entry.classes.push(class),
        }
    }
}

fn change_steps(steps: &mut Steps<'_, '_>, mate: &Scenario) {
    let (loaders, length) = (steps.scenario.loaders.len(), steps.scenario.steps.len());
    let at = steps.dice.below(length + 1);
    match steps.dice.below(12) {
        _ if loaders == 0 => steps.add_loader(),
        0 if loaders < MAX_LOADERS => steps.add_loader(),
        1 => {
            let (loader, entries) = (steps.dice.below(loaders), steps.scenario.entries.len());
            let path = &mut steps.scenario.loaders[loader].path;
            path.extend(
                (path.len() < entries && steps.target.has(crate::profile::Capability::SeveralEntries))
                    .then(|| steps.dice.below(entries)),
            );
            steps.dice.shuffle(path);
        }
        2 if at < length => _ = steps.scenario.steps.remove(at),
        3 if at < length => {
            let repeated = steps.scenario.steps[at].clone();
            steps.scenario.steps.insert(steps.dice.within(at..=length), repeated);
        }
        4 => {
            let start = steps.dice.below(mate.steps.len());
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
