//! What makes a scenario safe to stage: references that exist, names that stay inside, and limits.

use std::collections::HashSet;

use super::names::{MAX_FILE_NAME_BYTES, is_binary_name, is_storable};
use super::{
    Ask, Class, Damage, Entry, EntryKind, FileDamage, Link, Loader, Manifest, ManifestForm, Module, Route, Scenario,
    Step, Way,
};

const MAX_LOADERS: usize = 256;
pub(crate) const MAX_ENTRIES: usize = 4_096;
const MAX_FILES: usize = 20_000;
const MAX_STEPS: usize = 20_000;
const MAX_THREADS: usize = 8;
const MAX_SUPERTYPES: usize = 64;
const MAX_ASKED_NAME_BYTES: usize = 2_000;
const MAX_STAGED_BYTES: u64 = 128 << 20;
/// What the empty files of a crowded jar take at most.
const CROWD_BYTES: u64 = 10 << 20;

/// Where a fault lies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Whole,
    Loader(usize),
    Entry(usize),
    Step(usize),
}

type Checked = Result<(), String>;

fn require(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(cause()) }
}

fn at_most(what: &str, count: usize, limit: usize) -> Checked {
    require(count <= limit, || format!("{count} {what} are more than the limit of {limit}"))
}

fn exists(what: &str, index: usize, count: usize) -> Checked {
    require(index < count, || format!("there is no {what} {index}: they count from 0, and there are {count}"))
}

fn storable(path: &str) -> Checked {
    at_most("bytes of name", path.len(), MAX_FILE_NAME_BYTES)?;
    require(is_storable(path), || format!("{path:?} cannot be the name of a file"))
}

fn class_name(name: &str) -> Checked {
    require(is_binary_name(name), || format!("{name:?} is not a binary class name, such as p.A"))?;
    storable(name)
}

impl Scenario {
    pub(crate) fn validate(&self) -> Result<(), (Part, String)> {
        self.check_totals().map_err(|cause| (Part::Whole, cause))?;
        for (index, loader) in self.loaders.iter().enumerate() {
            self.check_loader(index, loader).map_err(|cause| (Part::Loader(index), cause))?;
        }
        for (index, entry) in self.entries.iter().enumerate() {
            self.check_entry(index, entry).map_err(|cause| (Part::Entry(index), cause))?;
        }
        for (index, step) in self.steps.iter().enumerate() {
            self.check_step(step).map_err(|cause| (Part::Step(index), cause))?;
        }
        Ok(())
    }

    /// Whether all references exist, all names are safe to write and no limit is passed.
    pub fn is_valid(&self) -> bool {
        self.validate().is_ok()
    }

    fn check_totals(&self) -> Checked {
        at_most("loaders", self.loaders.len(), MAX_LOADERS)?;
        at_most("entries", self.entries.len(), MAX_ENTRIES)?;
        at_most("steps", self.steps.len(), MAX_STEPS)?;
        if self.is_real() {
            let only_reads = |step: &Step| !matches!(step, Step::Run { .. } | Step::Use { way: Way::Services, .. });
            let is_safe = self.entries.iter().all(|entry| entry.real.is_some())
                && !self.changes_files()
                && self.steps.iter().all(only_reads);
            return require(is_safe, || {
                "a scenario with real jars has no other entries, and runs and changes nothing".into()
            });
        }
        let mut copies = vec![1_u64; self.entries.len()];
        for step in &self.steps {
            if let Step::Rewrite { entry } = step
                && let Some(count) = copies.get_mut(*entry)
            {
                *count += 1;
            }
        }
        let (mut files, mut bytes) = (0, 0);
        for (entry, copies) in self.entries.iter().zip(copies) {
            bytes += copies * u64::from(entry.crowded) * CROWD_BYTES;
            let paddings = entry.classes.iter().map(|class| class.padding);
            for padding in paddings.chain(entry.resources.iter().map(|file| file.padding)) {
                files += copies as usize;
                bytes += copies * u64::from(padding);
            }
        }
        at_most("files", files, MAX_FILES)?;
        require(bytes <= MAX_STAGED_BYTES, || format!("{bytes} bytes of padding are more than the limit of 128 MiB"))
    }

    fn check_loader(&self, index: usize, loader: &Loader) -> Checked {
        for earlier in loader.parent.index().iter().chain(&loader.siblings) {
            require(*earlier < index, || format!("loader {index} needs loader {earlier}, which must come before it"))?;
        }
        at_most("path entries", loader.path.len(), MAX_ENTRIES)?;
        loader.path.iter().try_for_each(|&entry| exists("entry", entry, self.entries.len()))?;
        loader.redirects.iter().try_for_each(|redirect| exists("loader", redirect.to, self.loaders.len()))?;
        if loader.suite {
            require(loader.siblings.is_empty(), || "a suite loader has no siblings; use redirects".into())
        } else {
            let plain = loader.redirects.is_empty() && loader.fails.is_empty();
            require(plain, || "only a loader with suite = true has redirects or fails".into())?;
            let subjects = loader.siblings.iter().all(|&sibling| !self.loaders[sibling].suite);
            require(subjects, || "a sibling must be one of the subject's loaders".into())
        }
    }

    fn check_entry(&self, index: usize, entry: &Entry) -> Checked {
        if let Some(name) = &entry.file_name {
            storable(name)?;
            require(!name.contains('/'), || format!("file-name {name:?} must not have a slash"))?;
        }
        check_form(entry)?;
        for &listed in &entry.manifest.class_path {
            exists("entry", listed, self.entries.len())?;
            require(self.entries[listed].kind != EntryKind::Http, || "class-path cannot name an HTTP entry".into())?;
        }
        if let Some(Module { requires, .. }) = &entry.module {
            let is_earlier = requires.iter().all(|&required| required < index);
            let is_once = requires.iter().collect::<HashSet<_>>().len() == requires.len();
            require(is_earlier && is_once, || "a module requires earlier entries, each once".into())?;
        }
        // Nothing of a real jar is written.
        if entry.real.is_some() {
            return Ok(());
        }
        entry.manifest.section.iter().try_for_each(|package| class_name(package))?;
        entry.classes.iter().try_for_each(check_class)?;
        for file in &entry.resources {
            storable(&file.name)?;
            require(!is_reserved(&file.name), || format!("{:?} is a name that loaders give a meaning to", file.name))?;
            require(!file.empty || file.padding == 0, || format!("{:?} cannot be both empty and padded", file.name))?;
        }
        let paths: Vec<String> = entry.file_paths().collect();
        let mut seen = HashSet::new();
        paths.iter().try_for_each(|path| require(seen.insert(path.as_str()), || format!("{path} is there twice")))?;
        let mut folders = paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        folders.try_for_each(|folder| require(!seen.contains(folder), || format!("{folder} is both file and folder")))
    }

    fn check_step(&self, step: &Step) -> Checked {
        let mut step = step.clone();
        let (mut loaders, mut names) = (Ok(()), Ok(()));
        step.visit_mut(
            |loader| loaders = loaders.clone().and(exists("loader", *loader, self.loaders.len())),
            |name| names = names.clone().and(at_most("bytes of name", name.len(), MAX_ASKED_NAME_BYTES)),
        );
        loaders.and(names)?;
        step.entry_mut().map_or(Ok(()), |entry| exists("entry", *entry, self.entries.len()))?;
        match &step {
            Step::Define { name, .. } => class_name(name),
            Step::Load { route: Route::Locked, monitor_held: true, .. } => {
                Err("two threads cannot hold one monitor".into())
            }
            Step::Load { route: Route::Growing, monitor_held: true, .. } => {
                Err("entries cannot be added while the monitor is held".into())
            }
            Step::Race { threads } => {
                require(threads.len() >= 2, || "a race needs two threads".into())?;
                let is_plain = |ask: &Ask| !matches!(ask.route, Route::Reentrant | Route::Locked | Route::Growing);
                require(threads.iter().all(is_plain), || {
                    "a racing thread cannot take the locked, growing or reentrant route".into()
                })?;
                at_most("threads", threads.len(), MAX_THREADS)
            }
            _ => Ok(()),
        }
    }
}

/// Whether a file of this name would change what its jar means.
pub(crate) fn is_reserved(name: &str) -> bool {
    let upper = name.to_uppercase();
    let is_special = |rest: &str| {
        ["MANIFEST.MF", "INDEX.LIST", "VERSIONS", "SIG-"].iter().any(|start| rest.starts_with(start))
            || [".SF", ".RSA", ".DSA", ".EC"].iter().any(|end| rest.ends_with(end))
    };
    upper.ends_with(".CLASS") || upper == "META-INF" || upper.strip_prefix("META-INF/").is_some_and(is_special)
}

/// The settings of an entry must fit its kind, and each other.
fn check_form(entry: &Entry) -> Checked {
    let has = |damage| entry.classes.iter().any(|class| class.damage == Some(damage));
    let shaped = entry.stored || entry.zip64 || entry.crowded || entry.prefixed || entry.no_directories;
    let corrupt = entry.damage.is_some_and(|damage| damage != Damage::Missing) || has(FileDamage::Uninflatable);
    let needs_jar = shaped || corrupt || entry.comments || entry.duplicates || entry.has_manifest();
    require(!needs_jar || entry.kind == EntryKind::Jar, || "these settings need kind = \"jar\"".into())?;
    require(!has(FileDamage::Tampered) || entry.signer.is_some(), || "a tampered class needs a signer".into())?;
    let malformed = Manifest { form: Some(ManifestForm::Malformed), ..Manifest::default() };
    let says_more = entry.manifest != malformed || entry.signer.is_some();
    require(entry.manifest.form != malformed.form || !says_more, || "a malformed manifest says nothing else".into())?;
    let can_link = match entry.link {
        None => true,
        Some(Link::Entry) => entry.kind != EntryKind::Http && entry.damage.is_none(),
        Some(Link::Files) => entry.kind == EntryKind::Folder && entry.damage.is_none(),
    };
    require(can_link, || "a link needs an undamaged entry on disk, and link = \"files\" a folder".into())
}

impl Class {
    pub(crate) fn is_valid(&self) -> bool {
        check_class(self).is_ok()
    }
}

fn check_class(class: &Class) -> Checked {
    at_most("interfaces and permitted classes", class.implements.len() + class.permits.len(), MAX_SUPERTYPES)?;
    class.clone().names_mut().try_for_each(|name| class_name(name))?;
    let name = &class.name;
    let like_class = class.extends.is_some() || class.is_final || class.code.is_some();
    require(!(class.interface && like_class), || format!("interface {name} cannot have extends, final or code"))?;
    require(!class.is_final || class.permits.is_empty(), || format!("{name} cannot be both final and sealed"))?;
    let distinct: HashSet<_> = class.implements.iter().collect();
    require(distinct.len() == class.implements.len(), || format!("{name} implements an interface twice"))
}
