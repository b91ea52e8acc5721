//! Gives a scenario's files one more rare trait and keeps the others, so that traits pile up over generations.

use enumset::{EnumSet, enum_set};

use super::entries::{Entries, PADDINGS};
use super::features::Feature as F;
use super::pool::Pool;
use crate::scenario::{Class, Entry, EntryKind, Manifest, Name, Scenario};

const OF_ENTRIES: EnumSet<F> =
    enum_set!(F::JarShapes | F::AwkwardPaths | F::ClassPath | F::MultiRelease | F::Packages | F::Seals);
const OF_CLASSES: EnumSet<F> = enum_set!(F::Large | F::Versions | F::Supertypes | F::Code | F::Access | F::Defects);
const OF_NAMES: EnumSet<F> = enum_set!(F::UnusualNames | F::Lookalikes | F::DefaultPackage | F::Confusable);
/// A feature shows in only some of what is generated with it.
const DONORS: usize = 3;

impl Entries<'_, '_> {
    /// Takes one of its features, and brings that into every file of `scenario` or into about half of them.
    pub fn enrich(&mut self, scenario: &mut Scenario) {
        let traits: Vec<_> = (self.features & (OF_ENTRIES | OF_CLASSES | OF_NAMES)).iter().collect();
        let Some(feature) = self.choices.any(&traits) else { return };
        let (share, count) = (self.choices.pick(&[50, 100]), scenario.entries.len());
        let mut donors =
            Entries { choices: self.choices, features: feature.into(), pool: self.pool, target: self.target };
        if OF_NAMES.contains(feature) {
            return donors.rename(scenario);
        }
        for entry in scenario.entries_mut().iter_mut().filter(|entry| entry.damage.is_none()) {
            match feature {
                _ if !donors.choices.percent(share) => {}
                F::Supertypes => add_supertype(entry, donors.choices.percent(30)),
                _ if OF_ENTRIES.contains(feature) => (0..DONORS).for_each(|_| add_to_entry(entry, donors.entry(count))),
                _ => entry.classes.iter_mut().for_each(|class| donors.enrich_class(class)),
            }
        }
    }

    fn enrich_class(&mut self, class: &mut Class) {
        if let Some(position) = self.pool.classes.iter().position(|name| *name == class.name) {
            (0..DONORS).for_each(|_| add_to_class(class, self.class(position)));
        }
    }

    fn rename(&mut self, scenario: &mut Scenario) {
        let fresh = Pool::new(self.choices, self.features, self.target).classes;
        let held: Vec<_> =
            scenario.entries.iter().flat_map(|entry| &entry.classes).map(|class| class.name.clone()).collect();
        // A pool starts with plain names.
        for new in fresh.iter().rev().take(DONORS).filter(|new| !held.contains(new)) {
            self.choices.any(&held).iter().for_each(|old| scenario.rename(old, new, false));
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
    entry.comments |= donor.comments;
    entry.duplicates |= donor.duplicates;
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

/// The supertype is in the entry too, since a missing one would hide every other trait.
fn add_supertype(entry: &mut Entry, interface: bool) {
    let name = Name::from(if interface { "p.Marker" } else { "p.Base" });
    if entry.classes.iter().any(|class| class.name == name) {
        return;
    }
    for class in entry.classes.iter_mut().filter(|class| !class.interface) {
        if interface { class.implements.push(name.clone()) } else { _ = class.extends.get_or_insert(name.clone()) }
    }
    entry.classes.push(Class { interface, ..Class::new(name) });
}

fn add_to_class(class: &mut Class, donor: Class) {
    // The smallest padding has the trait; larger ones in every file would slow a campaign down.
    class.padding = class.padding.max(donor.padding.min(PADDINGS[0]));
    class.version = donor.version.or(class.version);
    class.defect = class.defect.or(donor.defect);
    class.package_private |= donor.package_private;
    if !class.interface {
        class.code = class.code.take().or(donor.code);
    }
}
