//! Blocks of scenarios that share their entries, so that the files are staged once.

use std::sync::Arc;

use enumset::EnumSet;

use super::choices::Choices;
use super::entries::Entries;
use super::features::{Feature, THEMES, Theme};
use super::motifs::Motif;
use super::pool::Pool;
use super::steps::Steps;
use crate::profile::Target;
use crate::scenario::{Entry, Scenario};

/// The scenarios in one block.
pub const BLOCK: u64 = 16;

/// The scenarios of one seed for one target.
#[derive(Clone, Debug)]
pub struct Generator {
    target: Target,
    seed: u64,
    available: EnumSet<Feature>,
}

struct Block {
    features: EnumSet<Feature>,
    /// The features that no scenario of the block switches off.
    always: EnumSet<Feature>,
    pool: Pool,
    entries: Arc<Vec<Entry>>,
}

fn theme(block: u64) -> &'static Theme {
    &THEMES[(block % THEMES.len() as u64) as usize]
}

impl Generator {
    pub fn new(target: &Target, seed: u64) -> Self {
        Self { target: target.clone(), seed, available: Feature::available(target) }
    }

    /// The families that a block is there for.
    pub fn families(block: u64) -> &'static [&'static str] {
        theme(block).families
    }

    /// The scenarios with these indexes, which must lie in one block.
    pub fn scenarios(&self, indexes: std::ops::Range<u64>) -> Vec<Scenario> {
        let block = indexes.start / BLOCK;
        let shared = self.shared_part(&mut Choices::seeded(&[self.seed, 0, block]), theme(block));
        indexes.map(|index| self.scenario(&mut Choices::seeded(&[self.seed, 1, index]), &shared)).collect()
    }

    /// One scenario, with every choice taken from `choices`.
    pub fn roll(&self, choices: &mut Choices<'_>) -> Scenario {
        let theme = &THEMES[choices.below(THEMES.len())];
        let shared = self.shared_part(choices, theme);
        self.scenario(choices, &shared)
    }

    fn shared_part(&self, choices: &mut Choices<'_>, theme: &Theme) -> Block {
        let features = theme.roll(choices) & self.available;
        let pool = Pool::new(choices, features, &self.target);
        let entries = match Motif::of(features) {
            Some(motif) => motif.entries(choices, &self.target),
            None => Entries { choices, features, pool: &pool, target: &self.target }.all(),
        };
        Block { features, always: theme.always, pool, entries: Arc::new(entries) }
    }

    fn scenario(&self, choices: &mut Choices<'_>, shared: &Block) -> Scenario {
        let entries = Arc::clone(&shared.entries);
        if let Some(motif) = Motif::of(shared.features) {
            let (loaders, steps) = motif.scene(choices, &self.target);
            return Scenario { loaders, entries, steps };
        }
        let kept = |feature: &Feature| shared.always.contains(*feature) || choices.percent(80);
        let (features, scenario) =
            (shared.features.iter().filter(kept).collect(), Scenario { entries, ..Scenario::default() });
        Steps { choices, features, pool: &shared.pool, target: &self.target, scenario }.fill()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::profile::Profile;
    use crate::scenario::Step;

    #[test]
    fn a_survey_asks_each_loader_of_the_subject_for_each_class() {
        let target = Target::new(Profile::parent_first());
        assert!(theme(0).always.contains(Feature::Survey));
        for scenario in (0..20).flat_map(|seed| Generator::new(&target, seed).scenarios(0..BLOCK)) {
            let asked: HashSet<_> =
                scenario.steps.iter().flat_map(Step::asks).map(|ask| (ask.loader, ask.name)).collect();
            for (loader, _) in scenario.loaders.iter().enumerate().filter(|(_, loader)| !loader.suite) {
                let mut classes = scenario.entries.iter().flat_map(|entry| &entry.classes);
                assert!(classes.all(|class| asked.contains(&(loader, class.name.clone()))), "{}", scenario.to_toml());
            }
        }
    }
}
