//! The traits of a step: all that is special about its situation, its names and the files that it can reach.
//!
//! Shrinking takes out every trait that a failure does not need, so those of a minimum are its trigger.

use std::hash::{BuildHasher, Hash};

use enumset::{EnumSet, enum_set};

use crate::rules::Fact;
use crate::scenario::names::{array_element, element, is_binary_name, is_plain_path};
use crate::scenario::{Class, Entry, EntryKind, Scenario, Step, Way};

/// What the model's facts are too coarse to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attribute {
    Action,
    Character,
    Package,
    NestedPackage,
    /// A whole name that is odd in no other way.
    Spelling,
    Interface,
    Final,
    PackagePrivate,
    Implements,
    Defect,
    Version,
    Size,
    Code,
    Container,
    FileName,
    Damage,
    Manifest,
    PathShape,
    /// The real jar that has the file.
    Jar,
}

/// One attribute, with the hash of its value.
pub type Detail = (Attribute, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trait {
    Fact(Fact),
    Detail(Detail),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Traits {
    pub facts: EnumSet<Fact>,
    /// Sorted.
    pub details: Vec<Detail>,
}

/// The facts that details tell more exactly.
const DETAILED: EnumSet<Fact> = enum_set!(
    Fact::Folder
        | Fact::Jar
        | Fact::Truncated
        | Fact::BadMagic
        | Fact::ExtraBytes
        | Fact::BadVersion
        | Fact::IllegalFlags
        | Fact::BadConstantPool
        | Fact::Malformed
        | Fact::Misnamed
        | Fact::OtherVersion
        | Fact::Large
        | Fact::UnusualName
        | Fact::VmName
        | Fact::NonAscii
        | Fact::AwkwardPath
        | Fact::OddExtension
        | Fact::CorruptEntry
        | Fact::ApplicationPath
);

/// Who asks whom, and after what. One fault is met in many of these ways.
pub const WAYS_OF_ASKING: EnumSet<Fact> = enum_set!(
    Fact::Own
        | Fact::Delegated
        | Fact::Miss
        | Fact::AsParent
        | Fact::ForName
        | Fact::Module
        | Fact::ResolveFlag
        | Fact::Repeat
        | Fact::AfterUnrelated
        | Fact::Shadowed
        | Fact::SeveralCopies
        | Fact::LaterCopy
        | Fact::Inherits
        | Fact::ParentError
);

fn detail(attribute: Attribute, value: impl Hash) -> Detail {
    (attribute, foldhash::quality::FixedState::default().hash_one(value))
}

impl Traits {
    /// `facts` are the model's for that step. The shape of a path counts only if it was `refused`.
    pub fn of(scenario: &Scenario, step: usize, facts: EnumSet<Fact>, refused: bool) -> Self {
        let mut traits = Self { facts: facts - DETAILED, details: Vec::new() };
        // To its definer, a class that another loader now asks for is asked for again.
        if traits.facts.remove(Fact::DefinedElsewhere) {
            traits.facts |= Fact::Repeat;
        }
        // The second of each pair comes with the first, and would make one trigger look like part of another.
        for (exact, implied) in [
            (Fact::AfterFailure, Fact::AfterUnrelated),
            (Fact::RepeatedFailure, Fact::AfterFailure),
            (Fact::Closed, Fact::OtherClosed),
        ] {
            if traits.facts.contains(exact) {
                traits.facts -= implied;
            }
        }
        if let Some(step) = scenario.steps.get(step) {
            traits.note_step(scenario, step, refused);
        }
        // Every real name is spelled in a way of its own.
        if scenario.is_real() {
            traits.details.retain(|(attribute, _)| *attribute != Attribute::Spelling);
        }
        traits.details.sort_unstable();
        traits.details.dedup();
        traits
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.facts.is_subset(other.facts) && self.details.iter().all(|each| other.details.binary_search(each).is_ok())
    }

    /// All but spellings, of which there is no end.
    pub fn iter(&self) -> impl Iterator<Item = Trait> + '_ {
        let details = self.details.iter().filter(|(attribute, _)| *attribute != Attribute::Spelling);
        self.facts.iter().map(Trait::Fact).chain(details.copied().map(Trait::Detail))
    }

    pub fn len(&self) -> usize {
        self.facts.len() + self.details.len()
    }

    /// What can be told of a step before it runs. `None` if that is true of most steps, so that avoiding it would leave
    /// nothing to search.
    pub fn foreseeable(&self) -> Option<Self> {
        let facts = self.facts - (Fact::AfterUnrelated | Fact::AfterFailure | Fact::OtherClosed | Fact::Context);
        let is_special = !facts.is_subset(Fact::Own.into()) || self.specifics().next().is_some();
        is_special.then(|| Self { facts, ..self.clone() })
    }

    /// The details but for containers, which every step with a file has.
    pub fn specifics(&self) -> impl Iterator<Item = &Detail> {
        self.details.iter().filter(|(attribute, _)| *attribute != Attribute::Container)
    }

    /// Whether nothing but where its file lies sets a step with these apart from `trigger`.
    pub fn are_just(&self, trigger: &Self) -> bool {
        self.facts | Fact::Own == trigger.facts | Fact::Own && self.specifics().eq(trigger.specifics())
    }

    /// Shrinking cannot take a real file apart, so nothing shows that a failure needs more of it than its jar.
    pub fn keep_what_real_files_show(&mut self) {
        self.facts &= SHOWN_BY_REAL_FILES;
        self.details.retain(|(attribute, _)| matches!(attribute, Attribute::Action | Attribute::Jar));
    }

    pub fn has_folder(&self) -> bool {
        self.details.contains(&detail(Attribute::Container, EntryKind::Folder))
    }

    /// Shrinking prefers a folder, so a minimum has one even where a jar would do.
    pub fn drop_folder(&mut self) {
        self.details.retain(|each| *each != detail(Attribute::Container, EntryKind::Folder));
    }

    fn note(&mut self, attribute: Attribute, value: impl Hash) {
        self.details.push(detail(attribute, value));
    }

    fn note_step(&mut self, scenario: &Scenario, step: &Step, refused: bool) {
        let mut resource = None;
        match step {
            Step::Load { .. } => {}
            Step::Resource { name, .. } => resource = Some(&**name),
            Step::Use { name, way, .. } => {
                resource = Some(&**name);
                self.note(Attribute::Action, way);
            }
            _ => self.note(Attribute::Action, std::mem::discriminant(step)),
        }
        let entries = self.reachable_entries(scenario, step, refused);
        let class_file = resource.and_then(|name| name.strip_suffix(".class")).map(|stem| stem.replace('/', "."));
        let asks = step.asks();
        let asked = asks.iter().map(|ask| element(&ask.name)).chain(class_file.as_deref());
        let asked = asked.filter(|name| array_element(name).is_none());
        let names: Vec<_> = asked.flat_map(|name| linked_from(name, &entries)).collect();
        if matches!(step, Step::Race { .. }) {
            // The model works a race out as one load after another, so these facts depend on which thread is first.
            self.facts -= Fact::Repeat | Fact::RepeatedFailure;
            if has_repeats(&names) {
                self.facts |= Fact::RaceForOne;
            }
        }
        let mut holders = Vec::new();
        for name in names {
            match is_binary_name(name) {
                true => self.note_name(name, '.'),
                false => self.note(Attribute::Spelling, name),
            }
            if !name.contains('.') && resource.is_none() {
                self.facts |= Fact::DefaultPackage;
            }
            for entry in &entries {
                for class in entry.classes.iter().filter(|class| *class.name == *name) {
                    self.note_class(class);
                    self.details.extend(entry.real.as_ref().map(|jar| detail(Attribute::Jar, jar)));
                    // A class can be kept out by its own jar's seal or signature, or by another's.
                    self.details.extend(entry.guards_packages().then(|| detail(Attribute::Manifest, "guard")));
                    holders.push(entry.kind);
                }
            }
        }
        if let Some(name) = resource.filter(|_| class_file.is_none()) {
            match is_plain_path(name) {
                true => self.note_name(name.strip_suffix(".txt").unwrap_or(name), '/'),
                false => self.note(Attribute::Spelling, name),
            }
            for entry in &entries {
                for file in entry.resources.iter().filter(|file| *file.name == *name) {
                    self.note_size(file.padding);
                    self.details.extend(entry.real.as_ref().map(|jar| detail(Attribute::Jar, jar)));
                    holders.push(entry.kind);
                }
            }
        }
        holders.extend(entries.iter().filter(|entry| !entry.manifest.class_path.is_empty()).map(|entry| entry.kind));
        if holders.is_empty() {
            holders.extend(entries.iter().map(|entry| entry.kind));
        }
        holders.into_iter().for_each(|kind| self.note(Attribute::Container, kind));
        entries.into_iter().for_each(|entry| self.note_entry(entry));
        // To have a manifest, a jar must say something in it. A step that only looks the file up does not care what.
        if matches!(step, Step::Use { way: Way::Manifest, .. }) {
            self.facts -= Fact::ClassPath | Fact::Sealed | Fact::Signed | Fact::ManifestForm | Fact::MalformedManifest;
            self.details.retain(|(attribute, _)| *attribute != Attribute::Manifest);
        }
    }

    /// The entries of the step's loaders and of those that they need; all, for a step that names none.
    fn reachable_entries<'a>(&mut self, scenario: &'a Scenario, step: &Step, refused: bool) -> Vec<&'a Entry> {
        let mut loaders = step.loaders();
        if loaders.is_empty() {
            loaders.extend(0..scenario.loaders.len());
        }
        close_over(&mut loaders, |loader| scenario.loaders[loader].needs().collect());
        let mut entries = Vec::new();
        for &index in &loaders {
            let loader = &scenario.loaders[index];
            entries.extend(&loader.path);
            if refused && !loader.suite {
                let shapes =
                    [loader.path.is_empty(), has_repeats(&loader.path), loader.path.len() > 1, loader.path.len() > 2];
                (0..shapes.len())
                    .filter(|&shape| shapes[shape])
                    .for_each(|shape| self.note(Attribute::PathShape, shape));
            }
        }
        entries.extend(scenario.steps.iter().filter_map(|step| match step {
            Step::AddEntry { loader, entry } if loaders.contains(loader) => Some(*entry),
            _ => None,
        }));
        close_over(&mut entries, |entry| scenario.entries[entry].manifest.class_path.clone());
        entries.into_iter().map(|entry| &scenario.entries[entry]).collect()
    }

    fn note_characters(&mut self, attribute: Attribute, name: &str, separator: char) {
        for odd in name.chars().filter(|&c| !c.is_ascii_alphanumeric() && c != separator) {
            match odd {
                '\u{10000}'.. => self.details.extend(['é', '𝐀'].map(|range| detail(attribute, range))),
                '\u{80}'.. => self.note(attribute, 'é'),
                _ => self.note(attribute, odd),
            }
        }
    }

    fn note_name(&mut self, name: &str, separator: char) {
        let before = self.details.len();
        self.note_characters(Attribute::Character, name, separator);
        let (package, simple) = name.rsplit_once(separator).unwrap_or(("", name));
        let mut parts = package.split(separator);
        match parts.next() {
            None | Some("" | "p" | "q") => {}
            Some(domain @ ("com" | "org")) => self.note(Attribute::Package, (domain, parts.next())),
            Some(first) => self.note(Attribute::Package, first),
        }
        if package.contains(separator) {
            self.note(Attribute::NestedPackage, ());
        }
        if self.details.len() == before && simple.len() != 1 {
            self.note(Attribute::Spelling, name);
        }
    }

    fn note_class(&mut self, class: &Class) {
        for (present, attribute) in [
            (class.interface, Attribute::Interface),
            (class.is_final, Attribute::Final),
            (class.package_private, Attribute::PackagePrivate),
            (!class.implements.is_empty(), Attribute::Implements),
        ] {
            self.details.extend(present.then(|| detail(attribute, ())));
        }
        self.details.extend(class.defect.map(|defect| detail(Attribute::Defect, defect)));
        self.details.extend(class.code.as_ref().map(|code| detail(Attribute::Code, std::mem::discriminant(code))));
        self.details.extend(class.version.map(|major| detail(Attribute::Version, major.cmp(&52))));
        self.note_size(class.padding);
    }

    /// By the sizes that shrinking stops at, each of which a larger file has too.
    fn note_size(&mut self, padding: u32) {
        let reached = crate::shrink::PADDINGS.into_iter().filter(|&size| padding >= size);
        self.details.extend(reached.map(|size| detail(Attribute::Size, size)));
    }

    fn note_entry(&mut self, entry: &Entry) {
        if let Some(name) = &entry.file_name {
            let before = self.details.len();
            self.note_characters(Attribute::FileName, name, '.');
            // Such as a jar that is called `lib`.
            if self.details.len() == before {
                self.note(Attribute::FileName, name);
            }
        }
        self.details.extend(entry.damage.map(|damage| detail(Attribute::Damage, damage)));
        self.details.extend(entry.manifest.form.map(|form| detail(Attribute::Manifest, Some(form))));
        let parts = [entry.manifest.attributes, entry.manifest.section.is_some(), entry.manifest.wrapped];
        (0..parts.len()).filter(|&part| parts[part]).for_each(|part| self.note(Attribute::Manifest, part));
    }
}

/// Adds all that `next` leads to from `items`, and leaves each once.
fn close_over<T: Copy + PartialEq>(items: &mut Vec<T>, next: impl Fn(T) -> Vec<T>) {
    let mut pending = std::mem::take(items);
    while let Some(item) = pending.pop() {
        if !items.contains(&item) {
            items.push(item);
            pending.extend(next(item));
        }
    }
}

/// `name`, and each class that its files in `entries` lead to.
fn linked_from<'a>(name: &'a str, entries: &[&'a Entry]) -> Vec<&'a str> {
    let mut names = vec![name];
    close_over(&mut names, |name| {
        let files = entries.iter().flat_map(|entry| &entry.classes).filter(|class| *class.name == *name);
        files.flat_map(Class::linked_names).map(|linked| &**linked).collect()
    });
    names
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).any(|end| items[..end].contains(&items[end]))
}

/// The facts that come of steps and paths, which shrinking can change, and not of what is in a file.
pub const SHOWN_BY_REAL_FILES: EnumSet<Fact> = enum_set!(
    Fact::Own
        | Fact::Delegated
        | Fact::Shadowed
        | Fact::SeveralCopies
        | Fact::Miss
        | Fact::AsParent
        | Fact::ForName
        | Fact::ResolveFlag
        | Fact::Repeat
        | Fact::AfterUnrelated
        | Fact::RaceForOne
        | Fact::RaceForSeveral
);
