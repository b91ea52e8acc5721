//! Gives a scenario's files one more rare trait and keeps the others, so that traits pile up over generations.

use enumset::{EnumSet, enum_set};

use super::entries::Entries;
use super::features::Feature as F;
use super::pool::Pool;
use crate::scenario::{Class, Entry, EntryKind, Manifest, Scenario};

const OF_ENTRIES: EnumSet<F> =
    enum_set!(F::JarShapes | F::AwkwardPaths | F::ClassPath | F::MultiRelease | F::Packages | F::Seals);
const OF_CLASSES: EnumSet<F> = enum_set!(F::Large | F::Versions | F::Supertypes | F::Code | F::Access | F::Defects);
const OF_NAMES: EnumSet<F> = enum_set!(F::UnusualNames | F::Lookalikes | F::DefaultPackage | F::Confusable);
/// A feature shows in only some of what is generated with it.
const DONORS: usize = 3;

impl Entries<'_, '_> {
    /// Takes one of its features, and brings that into every file of `scenario` or into about half of them.
    pub fn twist(&mut self, scenario: &mut Scenario) {
        let twists: Vec<_> = (self.features & (OF_ENTRIES | OF_CLASSES | OF_NAMES)).iter().collect();
        let Some(feature) = self.dice.any(&twists) else { return };
        let (share, count) = (self.dice.pick(&[50, 100]), scenario.entries.len());
        let mut donors = Entries { dice: self.dice, features: feature.into(), pool: self.pool, target: self.target };
        if OF_NAMES.contains(feature) {
            return donors.rename(scenario);
        }
        for entry in scenario.entries_mut().iter_mut().filter(|entry| entry.damage.is_none()) {
            for _ in 0..if donors.dice.percent(share) { DONORS } else { 0 } {
                if OF_ENTRIES.contains(feature) {
                    add_to_entry(entry, donors.entry(count));
                    continue;
                }
                for class in &mut entry.classes {
                    if let Some(position) = donors.pool.classes.iter().position(|name| *name == class.name) {
                        add_to_class(class, donors.class(position));
                    }
                }
            }
        }
    }

    fn rename(&mut self, scenario: &mut Scenario) {
        let fresh = Pool::new(self.dice, self.features, self.target).classes;
        let held: Vec<_> =
            scenario.entries.iter().flat_map(|entry| &entry.classes).map(|class| class.name.clone()).collect();
        // A pool starts with plain names.
        for new in fresh.iter().rev().take(DONORS).filter(|new| !held.contains(new)) {
            self.dice.any(&held).iter().for_each(|old| scenario.rename(old, new, false));
        }
    }
}

fn add_to_entry(entry: &mut Entry, donor: Entry) {
    if donor.kind == EntryKind::Jar {
        entry.kind = EntryKind::Jar;
    }
    entry.stored |= donor.stored;
    entry.zip64 |= donor.zip64;
    entry.prefixed |= donor.prefixed;
    entry.no_directories |= donor.no_directories;
    entry.file_name = entry.file_name.take().or(donor.file_name);
    if donor.manifest != Manifest::default() {
        entry.manifest = donor.manifest;
    }
    let is_new =
        |class: &Class| !entry.classes.iter().any(|old| (&old.name, old.release) == (&class.name, class.release));
    let versioned: Vec<_> =
        donor.classes.into_iter().filter(|class| class.release.is_some() && is_new(class)).take(2).collect();
    entry.classes.extend(versioned);
}

fn add_to_class(class: &mut Class, donor: Class) {
    // The smallest padding has the trait, and costs least.
    if class.padding == 0 || (1..class.padding).contains(&donor.padding) {
        class.padding = donor.padding;
    }
    class.version = class.version.or(donor.version);
    class.defect = class.defect.or(donor.defect);
    class.package_private |= donor.package_private;
    if !class.interface {
        class.extends = class.extends.take().or(donor.extends);
        class.code = class.code.take().or(donor.code);
    }
    if class.implements.is_empty() {
        class.implements = donor.implements;
    }
}
