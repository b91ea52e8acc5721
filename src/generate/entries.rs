//! Generates classpath entries and the files in them.

use enumset::EnumSet;

use super::choices::Choices;
use super::features::Feature;
use super::motifs::plant_bad_link;
use super::pool::Pool;
use crate::profile::{Capability, Target};
use crate::scenario::names::package;
use crate::scenario::{
    Class, Code, Damage, Defect, Entry, EntryKind, FileDamage, Link, Manifest, ManifestForm, Name, Resource, Signer,
};

pub const MANIFEST_FORMS: &[ManifestForm] = &[ManifestForm::Last, ManifestForm::LineFeeds, ManifestForm::LowerCase];
pub const JAR_NAMES: &[&str] = &[
    "a b.jar",
    "1.0+build.jar",
    "a%20b.jar",
    "100%.jar",
    "a#b.jar",
    "lib.zip",
    "lib",
    "LIB.JAR",
    "lib.jar",
    "lib.jar",
    "é.jar",
];
pub const FOLDER_NAMES: &[&str] =
    &["a b", "1.0+build", "a%20b", "100%", "a#b", "exploded.jar", "classes", "classes", "é"];
/// Just past the sizes of common buffers.
pub const PADDINGS: &[u32] = &[9_000, 70_000, 70_000, 140_000];
const HUGE_PADDING: u32 = 1_200_000;

/// Gives each versioned class the API of its base copy, or makes it package-private if there is none, as the JAR File
/// Specification demands.
pub fn keep_one_api(classes: &mut [Class]) {
    for index in 0..classes.len() {
        let Class { release: release @ Some(_), padding, defect, damage, .. } = classes[index] else { continue };
        let base = classes.iter().find(|base| base.release.is_none() && base.name == classes[index].name).cloned();
        let like = base.unwrap_or_else(|| Class { package_private: true, ..classes[index].clone() });
        // It may be no newer than its folder.
        classes[index] = Class { release, padding, defect, damage, version: None, permits: Vec::new(), ..like };
    }
}

pub struct Entries<'a, 'd> {
    pub choices: &'a mut Choices<'d>,
    pub features: EnumSet<Feature>,
    pub pool: &'a Pool,
    pub target: &'a Target,
}

impl Entries<'_, '_> {
    /// Whether `feature` is on and this use of it comes up.
    fn roll(&mut self, feature: Feature, chance: usize) -> bool {
        self.features.contains(feature) && self.choices.percent(chance)
    }

    pub fn all(&mut self) -> Vec<Entry> {
        // A scenario that changes its files cannot share them, so it has few.
        let most = if self.features.contains(Feature::Redeploys) { 2 } else { 4 };
        let count = self.choices.within(if self.features.contains(Feature::Many) { 5..=12 } else { 2..=most });
        let extra = usize::from(self.features.contains(Feature::Damage)) * 2;
        (0..count + extra).map(|index| if index < count { self.entry(count + extra) } else { self.damaged() }).collect()
    }

    fn kind(&mut self) -> EntryKind {
        use Feature as F;
        let wants_jars = !self.features.is_disjoint(
            F::JarShapes | F::ClassPath | F::MultiRelease | F::Packages | F::Release | F::Large | F::Signed,
        ) && !self.features.contains(F::Uses);
        let jar_chance = if wants_jars {
            85
        } else if self.features.contains(F::Escapes) {
            40
        } else {
            65
        };
        if self.roll(F::Http, 40) {
            EntryKind::Http
        } else if !self.target.has(Capability::Folders)
            || self.target.has(Capability::Jars) && self.choices.percent(jar_chance)
        {
            EntryKind::Jar
        } else {
            EntryKind::Folder
        }
    }

    fn damaged(&mut self) -> Entry {
        let kind = self.kind();
        let corrupt = kind == EntryKind::Jar && self.choices.percent(60);
        let damage = if corrupt {
            self.choices.pick(&[Damage::Empty, Damage::Junk, Damage::Truncated])
        } else {
            Damage::Missing
        };
        Entry { kind, damage: Some(damage), ..Entry::default() }
    }

    pub fn entry(&mut self, entry_count: usize) -> Entry {
        let mut entry = Entry { kind: self.kind(), ..Entry::default() };
        entry.decoy = self.features.contains(Feature::Escapes) && entry.kind == EntryKind::Folder;
        if self.roll(Feature::AwkwardPaths, 70) {
            let name = self.choices.pick(if entry.kind == EntryKind::Jar { JAR_NAMES } else { FOLDER_NAMES });
            entry.file_name = self.target.can_write(name).then(|| name.into());
        }
        if entry.kind == EntryKind::Jar {
            self.shape_jar(&mut entry, entry_count);
        }
        if entry.kind != EntryKind::Http && self.roll(Feature::Links, 40) {
            let files = entry.kind == EntryKind::Folder && self.choices.percent(60);
            entry.link = Some(if files { Link::Files } else { Link::Entry });
        }
        for position in 0..self.pool.classes.len() {
            // Access across loaders needs entries with a caller and without the class that it reaches for.
            let chance = if self.features.contains(Feature::Access) && position > 0 { 70 } else { 55 };
            for release in self.releases(chance) {
                entry.classes.push(Class { release, damage: self.file_damage(&entry), ..self.class(position) });
            }
        }
        if !self.features.contains(Feature::Races) && self.roll(Feature::BadSupertypes, 80) {
            plant_bad_link(self.choices, &mut entry.classes, self.target);
        }
        keep_one_api(&mut entry.classes);
        for name in
            self.pool.resources.iter().filter(|_| self.features.contains(Feature::Resources)).collect::<Vec<_>>()
        {
            for release in self.releases(60) {
                let padding = self.padding();
                let empty = padding == 0 && self.choices.percent(4);
                entry.resources.push(Resource { name: name.clone(), padding, release, empty });
            }
        }
        entry
    }

    fn shape_jar(&mut self, entry: &mut Entry, entry_count: usize) {
        entry.stored = self.roll(Feature::JarShapes, 35);
        entry.zip64 = self.roll(Feature::JarShapes, 25);
        entry.prefixed = self.roll(Feature::JarShapes, 25);
        entry.no_directories = self.roll(Feature::JarShapes, 35);
        entry.comments = self.roll(Feature::JarShapes, 25);
        entry.duplicates = self.roll(Feature::JarShapes, 20);
        entry.signer =
            self.roll(Feature::Signed, 70).then(|| self.choices.pick(&[Signer::One, Signer::One, Signer::Other]));
        if entry.signer.is_none() && self.roll(Feature::DamagedFiles, 20) {
            entry.manifest.form = Some(ManifestForm::Malformed);
            return;
        }
        let manifest = &mut entry.manifest;
        manifest.multi_release = self.roll(Feature::MultiRelease, 75);
        manifest.attributes = self.roll(Feature::Packages, 80);
        manifest.sealed = self.roll(Feature::Seals, 45);
        if self.roll(Feature::Packages, 40) || self.roll(Feature::Seals, 50) {
            let name = self.choices.pick(&self.pool.classes);
            manifest.section = Some(package(&name)).filter(|package| !package.is_empty()).map(Name::from);
            manifest.section_sealed = (manifest.section.is_some() && self.roll(Feature::Seals, 75))
                .then(|| manifest.sealed != self.choices.percent(85));
        }
        if self.roll(Feature::ClassPath, 65) && !self.features.contains(Feature::Http) {
            manifest.class_path = (0..self.choices.within(1..=2)).map(|_| self.choices.below(entry_count)).collect();
        }
        manifest.wrapped = (manifest.attributes || !manifest.class_path.is_empty()) && self.choices.percent(30);
        if *manifest != Manifest::default() && self.choices.percent(20) {
            manifest.form = Some(self.choices.pick(MANIFEST_FORMS));
        }
    }

    fn file_damage(&mut self, entry: &Entry) -> Option<FileDamage> {
        if entry.signer.is_some() && self.choices.percent(15) {
            return Some(FileDamage::Tampered);
        }
        (entry.kind == EntryKind::Jar && self.roll(Feature::DamagedFiles, 50)).then_some(FileDamage::Uninflatable)
    }

    /// The versions in which an entry has one file: the base, and some for other releases.
    fn releases(&mut self, base_chance: usize) -> Vec<Option<u16>> {
        let mut releases = Vec::from_iter(self.choices.percent(base_chance).then_some(None));
        let runtime = self.target.release.max(12);
        releases.extend(
            [9, 11, runtime, runtime + 1].into_iter().filter(|_| self.roll(Feature::MultiRelease, 22)).map(Some),
        );
        releases
    }

    fn padding(&mut self) -> u32 {
        match (self.roll(Feature::Large, 20), self.roll(Feature::Huge, 8)) {
            (_, true) => HUGE_PADDING,
            (true, false) => self.choices.pick(PADDINGS),
            (false, false) => 0,
        }
    }

    /// Every third name is an interface, so that most hierarchies are sound.
    fn is_interface(&self, position: usize) -> bool {
        self.features.contains(Feature::Supertypes) && position % 3 == 2
    }

    pub fn class(&mut self, position: usize) -> Class {
        let mut class = Class {
            interface: self.is_interface(position),
            padding: self.padding(),
            ..Class::new(self.pool.classes[position].clone())
        };
        class.late = self.roll(Feature::Redeploys, 15);
        class.package_private = self.roll(Feature::Access, if position == 0 { 55 } else { 25 });
        if self.roll(Feature::Defects, 30) || self.choices.percent(1) && self.target.has(Capability::ClassFiles) {
            class.defect = Some(if self.target.has(Capability::FormatChecks) {
                self.choices.pick(&Defect::COMMON)
            } else {
                Defect::WrongName
            });
        }
        if self.roll(Feature::Versions, 40) {
            let newest = self.target.release + 44;
            class.version = Some(self.choices.pick(&[45, 46, 48, 49, 50, 51, newest - 1, newest, newest]));
        }
        self.supertypes(&mut class, position);
        // The first name is what the others try to reach.
        if position > 0
            && !class.interface
            && self.features.contains(Feature::Supertypes)
            && self.roll(Feature::Access, 25)
        {
            class.extends = Some(self.pool.classes[0].clone());
        }
        if !class.interface {
            class.code = self.code(position);
        }
        class
    }

    fn supertypes(&mut self, class: &mut Class, position: usize) {
        let names = &self.pool.classes;
        // Racing into a cycle can deadlock any loader.
        let bad = self.features.contains(Feature::BadSupertypes) && !self.features.contains(Feature::Races);
        for _ in 0..2 {
            if !self.roll(Feature::Supertypes, 40) {
                continue;
            }
            let reach = if bad && self.choices.percent(20) { names.len() } else { position };
            let other = self.choices.below(reach);
            let as_interface = self.is_interface(other) != (bad && self.choices.percent(15));
            match (reach, as_interface) {
                (0, _) => {}
                (_, true) if !class.implements.contains(&names[other]) => class.implements.push(names[other].clone()),
                (_, false) if !class.interface => class.extends = Some(names[other].clone()),
                _ => {}
            }
        }
        if self.roll(Feature::JdkNames, 10) && self.features.contains(Feature::Supertypes) {
            class.implements.push("java.io.Serializable".into());
        }
        class.is_final = bad && !class.interface && self.choices.percent(20);
        if bad && !class.is_final && self.target.has(Capability::SealedClasses) && self.choices.percent(20) {
            class.permits = vec![self.choices.pick(names)];
        }
    }

    fn code(&mut self, position: usize) -> Option<Code> {
        let names = &self.pool.classes;
        if self.features.contains(Feature::Access) && self.target.has(Capability::Run) {
            return Some(if position == 0 {
                Code::Offer(names[1].clone())
            } else if self.choices.percent(45) {
                Code::Call(names[0].clone())
            } else {
                Code::Refer(names[0].clone())
            });
        }
        self.roll(Feature::Code, 80).then(|| match self.choices.below(100) {
            0..43 => Code::Count,
            43..57 => Code::Fail,
            _ => Code::Refer(self.choices.pick(names)),
        })
    }
}
