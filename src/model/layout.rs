//! An index of a scenario's entries: which file answers to which name.

use std::cell::OnceCell;

use enumset::EnumSet;
use foldhash::{HashMap, HashSet};

use crate::rules::Fact;
use crate::scenario::names::{class_file, package};
use crate::scenario::{Class, Damage, Defect, Entry, EntryKind, FileDamage, ManifestForm};

/// A file that may answer to a name.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub entry: usize,
    pub file: usize,
    pub release: Option<u16>,
    pub late: bool,
    pub padding: u32,
    pub empty: bool,
    pub damaged: bool,
}

#[derive(Debug)]
pub struct Layout<'a> {
    pub entries: &'a [Entry],
    classes: HashMap<&'a str, Vec<Candidate>>,
    packages: HashSet<(usize, &'a str)>,
    resources: OnceCell<HashMap<String, Vec<Candidate>>>,
    /// Everything unusual about any entry.
    pub facts: EnumSet<Fact>,
    /// For real jars, the entries that have classes of each package.
    holders: Option<HashMap<&'a str, Vec<usize>>>,
    guards_packages: bool,
}

impl<'a> Layout<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let mut layout = Self {
            entries,
            classes: HashMap::default(),
            packages: HashSet::default(),
            resources: OnceCell::new(),
            facts: EnumSet::new(),
            holders: entries.iter().any(|entry| entry.real.is_some()).then(HashMap::default),
            guards_packages: false,
        };
        for (index, entry) in entries.iter().enumerate() {
            layout.facts |= entry_facts(entry);
            for (file, class) in entry.classes.iter().enumerate() {
                let (release, late, padding, damaged) =
                    (class.release, class.late, class.padding, class.damage.is_some());
                let candidate = Candidate { entry: index, file, release, late, padding, empty: false, damaged };
                layout.classes.entry(&class.name).or_default().push(candidate);
                if let Some(holders) = layout.holders.as_mut().map(|all| all.entry(package(&class.name)).or_default()) {
                    holders.extend((holders.last() != Some(&index)).then_some(index));
                }
                layout.packages.insert((index, package(&class.name)));
                layout.packages.extend(class.name.match_indices('.').map(|(end, _)| (index, &class.name[..end])));
            }
            // A folder of resources is the package's too. Only its first part is spelled as a package is.
            layout
                .packages
                .extend(entry.resources.iter().filter_map(|file| Some((index, file.name.split_once('/')?.0))));
        }
        layout.guards_packages = match &layout.holders {
            Some(holders) => holders.keys().any(|package| layout.guards(package)),
            None => !layout.facts.is_disjoint(Fact::Sealed | Fact::Signed),
        };
        layout
    }

    pub fn is_real(&self) -> bool {
        self.holders.is_some()
    }

    /// The one real jar that has `package`.
    pub fn sole_holder(&self, package: &str) -> Option<usize> {
        self.holders.as_ref()?.get(package).filter(|holders| holders.len() == 1).map(|holders| holders[0])
    }

    /// Whether a seal or a signature may keep a class out of `package`. Among real jars, few packages are in dispute.
    pub fn guards(&self, package: &str) -> bool {
        let Some(holders) = &self.holders else { return self.guards_packages };
        holders
            .get(package)
            .is_some_and(|all| all.len() > 1 && all.iter().any(|&entry| self.entries[entry].guards_packages()))
    }

    /// In the order of the entries.
    pub fn class_candidates(&self, name: &str) -> &[Candidate] {
        self.classes.get(name).map_or(&[], Vec::as_slice)
    }

    /// In the order of the entries.
    pub fn resource_candidates(&self, name: &str) -> &[Candidate] {
        self.resources().get(name).map_or(&[], Vec::as_slice)
    }

    pub fn class(&self, entry: usize, file: usize) -> &'a Class {
        &self.entries[entry].classes[file]
    }

    /// Whether some entry's seal or signature can keep another entry's classes out of a package.
    pub fn guards_packages(&self) -> bool {
        self.guards_packages
    }

    pub fn has_package(&self, entry: usize, package: &str) -> bool {
        self.packages.contains(&(entry, package))
    }

    /// Whether some entry has a folder at `path`. Loaders differ on what that resource is.
    pub fn is_folder(&self, path: &str) -> bool {
        self.resources()
            .get(path)
            .is_some_and(|files| files.is_empty() || self.resources().contains_key(&*format!("{path}/")))
    }

    /// Whether a file system that ignores case would take some other file for `path`.
    pub fn has_case_twin(&self, path: &str) -> bool {
        self.resources().keys().any(|other| other != path && other.to_lowercase() == path.to_lowercase())
    }

    /// Folders are listed with no candidates, with and without their last slash.
    fn resources(&self) -> &HashMap<String, Vec<Candidate>> {
        self.resources.get_or_init(|| {
            let as_resource = |file: &Candidate| Candidate {
                empty: self.class(file.entry, file.file).defect == Some(Defect::Empty),
                ..*file
            };
            let classes =
                self.classes.iter().map(|(name, files)| (class_file(name), files.iter().map(as_resource).collect()));
            let mut index: HashMap<String, Vec<Candidate>> = classes.collect();
            for (entry, content) in self.entries.iter().enumerate() {
                for (position, file) in content.resources.iter().enumerate() {
                    let (release, padding, empty) = (file.release, file.padding, file.empty);
                    let place = content.classes.len() + position;
                    let candidate =
                        Candidate { entry, file: place, release, late: false, padding, empty, damaged: false };
                    index.entry(file.name.to_string()).or_default().push(candidate);
                }
            }
            let ends = |path: &str| path.match_indices('/').flat_map(|(end, _)| [end, end + 1]).collect::<Vec<_>>();
            let folders: HashSet<&str> =
                index.keys().flat_map(|path| ends(path).into_iter().map(|end| &path[..end])).collect();
            for folder in folders.into_iter().map(str::to_owned).collect::<Vec<_>>() {
                index.entry(folder).or_default();
            }
            index
        })
    }
}

/// The facts whose condition holds.
pub fn facts_where<const N: usize>(conditions: [(bool, Fact); N]) -> EnumSet<Fact> {
    conditions.into_iter().filter(|(holds, _)| *holds).map(|(_, fact)| fact).collect()
}

pub fn entry_facts(entry: &Entry) -> EnumSet<Fact> {
    let versioned = || {
        entry.classes.iter().any(|class| class.release.is_some())
            || entry.resources.iter().any(|file| file.release.is_some())
    };
    shape_facts(entry)
        | facts_where([
            (!entry.manifest.class_path.is_empty(), Fact::ClassPath),
            (entry.manifest.multi_release || versioned(), Fact::MultiRelease),
            (entry.manifest.seals_any(), Fact::Sealed),
            (entry.classes.iter().any(|class| class.damage == Some(FileDamage::Uninflatable)), Fact::Uninflatable),
        ])
}

/// What a loader has to cope with to read anything from `entry`.
pub fn shape_facts(entry: &Entry) -> EnumSet<Fact> {
    facts_where([
        (entry.kind == EntryKind::Folder, Fact::Folder),
        (entry.kind == EntryKind::Jar, Fact::Jar),
        (entry.kind == EntryKind::Http, Fact::Http),
        (entry.stored, Fact::Stored),
        (entry.zip64 || entry.crowded, Fact::Zip64),
        (entry.prefixed, Fact::Prefixed),
        (entry.no_directories, Fact::NoDirectories),
        (entry.comments, Fact::Comments),
        (entry.duplicates, Fact::Duplicates),
        (entry.link.is_some(), Fact::Linked),
        (entry.signer.is_some(), Fact::Signed),
        (entry.manifest.form.is_some_and(|form| form != ManifestForm::Malformed), Fact::ManifestForm),
        (entry.manifest.form == Some(ManifestForm::Malformed), Fact::MalformedManifest),
        (entry.damage == Some(Damage::Missing), Fact::MissingEntry),
        (entry.damage.is_some_and(|damage| damage != Damage::Missing), Fact::CorruptEntry),
        (entry.file_name.is_some() && !entry.has_odd_extension(), Fact::AwkwardPath),
        (entry.has_odd_extension(), Fact::OddExtension),
        (entry.file_name.as_ref().is_some_and(|name| !name.is_ascii()), Fact::NonAscii),
    ])
}
