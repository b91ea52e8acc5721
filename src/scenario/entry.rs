//! Classpath entries and the files in them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::names::package;
use super::{Defect, Name, is_default};

/// One element of a classpath.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    /// The name of a jar or folder of the user's that it stands for. It then lists only the files that the steps reach.
    #[serde(skip_serializing_if = "is_default")]
    pub real: Option<Name>,
    /// Folder, jar or HTTP.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: EntryKind,
    /// A file name in place of the plain `e0` or `e0.jar`.
    #[serde(skip_serializing_if = "is_default")]
    pub file_name: Option<Name>,
    /// A damaged entry holds nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<Damage>,
    /// The jar is not compressed.
    #[serde(skip_serializing_if = "is_default")]
    pub stored: bool,
    /// The jar has zip64 records.
    #[serde(skip_serializing_if = "is_default")]
    pub zip64: bool,
    /// The jar has 65,535 empty files more, so that only zip64 records can count them.
    #[serde(skip_serializing_if = "is_default")]
    pub crowded: bool,
    /// The jar starts with a launch script.
    #[serde(skip_serializing_if = "is_default")]
    pub prefixed: bool,
    /// The jar lists files only.
    #[serde(skip_serializing_if = "is_default")]
    pub no_directories: bool,
    /// The jar has a comment, and each of its files an extra field and a comment.
    #[serde(skip_serializing_if = "is_default")]
    pub comments: bool,
    /// The jar has each class and resource twice, with the same bytes.
    #[serde(skip_serializing_if = "is_default")]
    pub duplicates: bool,
    /// Who has signed the jar.
    #[serde(skip_serializing_if = "is_default")]
    pub signer: Option<Signer>,
    /// What is a symbolic link, into `<entry>.target`.
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<Link>,
    /// A file `<entry>.outside` lies beside the entry, for lookups that try to escape.
    #[serde(skip_serializing_if = "is_default")]
    pub decoy: bool,
    /// The jar's manifest; none is written if it says nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub manifest: Manifest,
    /// What its `module-info.class` says, if it has one. The module is called `e0`, `e1` and so on.
    #[serde(skip_serializing_if = "is_default")]
    pub module: Option<Module>,
    /// Class files.
    #[serde(rename = "class", skip_serializing_if = "is_default")]
    pub classes: Vec<Class>,
    /// Other files.
    #[serde(rename = "resource", skip_serializing_if = "is_default")]
    pub resources: Vec<Resource>,
}

/// How an entry is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    /// A folder.
    #[default]
    Folder,
    /// A jar file.
    Jar,
    /// A folder on the suite's loopback server.
    Http,
}

/// What is wrong with an entry. Only jars can be anything but missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Damage {
    /// It does not exist.
    Missing,
    /// It has no bytes.
    Empty,
    /// It is text.
    Junk,
    /// It stops before its directory.
    Truncated,
}

/// One of the suite's two certificates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signer {
    /// `CN=One`.
    One,
    /// `CN=Other`.
    Other,
}

impl Signer {
    /// The common name in its certificate.
    pub fn name(self) -> &'static str {
        match self {
            Self::One => "One",
            Self::Other => "Other",
        }
    }
}

/// The part of an entry that is a symbolic link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Link {
    /// The folder or jar itself.
    Entry,
    /// Each file of a folder, as sandboxed builds lay them out.
    Files,
}

/// An uncommon way of writing a manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ManifestForm {
    /// It is the jar's last file.
    Last,
    /// Its lines end in LF alone.
    LineFeeds,
    /// Its keys are in lower case.
    LowerCase,
    /// It has a line that is no header, and says nothing else.
    Malformed,
}

/// What has happened to one file of a jar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileDamage {
    /// Its compressed data is not valid.
    Uninflatable,
    /// It was changed after the jar was signed.
    Tampered,
}

/// What a jar's manifest says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    /// Entries named in `Class-Path`.
    #[serde(skip_serializing_if = "is_default")]
    pub class_path: Vec<usize>,
    /// `Multi-Release: true`.
    #[serde(skip_serializing_if = "is_default")]
    pub multi_release: bool,
    /// The six title, version and vendor attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: bool,
    /// `Sealed: true` in the main section.
    #[serde(skip_serializing_if = "is_default")]
    pub sealed: bool,
    /// A package whose own section overrides both versions.
    #[serde(skip_serializing_if = "is_default")]
    pub section: Option<Name>,
    /// `Sealed` in that section.
    #[serde(skip_serializing_if = "is_default")]
    pub section_sealed: Option<bool>,
    /// Lines are wrapped early.
    #[serde(skip_serializing_if = "is_default")]
    pub wrapped: bool,
    /// How it is written, if not as the `jar` tool would.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<ManifestForm>,
}

/// A module's descriptor. Its packages are those of its classes, and any other that is named here is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Module {
    /// Earlier entries that it reads where they are present, as by `requires static`.
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<usize>,
    /// The packages that it exports.
    #[serde(skip_serializing_if = "is_default")]
    pub exports: Vec<Name>,
    /// The packages that it opens.
    #[serde(skip_serializing_if = "is_default")]
    pub opens: Vec<Name>,
}

impl Module {
    pub(crate) fn exports(&self, package: &str) -> bool {
        self.exports.iter().any(|each| **each == *package)
    }

    pub(crate) fn opens(&self, package: &str) -> bool {
        self.opens.iter().any(|each| **each == *package)
    }
}

/// One class file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Class {
    /// Its binary name.
    pub name: Name,
    /// An interface has no superclass, no code and is never final.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interface: bool,
    /// It cannot be extended.
    #[serde(default, rename = "final", skip_serializing_if = "is_default")]
    pub is_final: bool,
    /// It is not public.
    #[serde(default, skip_serializing_if = "is_default")]
    pub package_private: bool,
    /// Its superclass, if not `Object`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extends: Option<Name>,
    /// Its interfaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub implements: Vec<Name>,
    /// If any, it is sealed to these.
    #[serde(default, skip_serializing_if = "is_default")]
    pub permits: Vec<Name>,
    /// The major version, if not 52.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<u16>,
    /// This many bytes that do not compress.
    #[serde(default, skip_serializing_if = "is_default")]
    pub padding: u32,
    /// One planted defect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub defect: Option<Defect>,
    /// What has happened to it within its jar.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<FileDamage>,
    /// It lies under `META-INF/versions/<release>/`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub release: Option<u16>,
    /// It appears only once the entry has been rewritten.
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
    /// What a `run` step does with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code: Option<Code>,
}

/// The fixed methods that a class can have. Scenarios hold no other code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub enum Code {
    /// `run()` increments a static that the initialiser set to 0, and returns it.
    Count,
    /// The initialiser throws, so `run()` is never reached.
    Fail,
    /// `run()` returns the class literal of this name.
    Refer(Name),
    /// `run()` calls the package-private `hidden()` of this class.
    Call(Name),
    /// `run()` calls `to.take((of) null)`, which imposes a loader constraint on `of`.
    Pass {
        /// The class that is called.
        to: Name,
        /// The parameter's type.
        of: Name,
    },
    /// It has `hidden()`, and `take` with this parameter type.
    Offer(Name),
}

/// One file that is not a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    /// Its path within the entry.
    pub name: Name,
    /// This many bytes that do not compress.
    #[serde(default, skip_serializing_if = "is_default")]
    pub padding: u32,
    /// It lies under `META-INF/versions/<release>/`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub release: Option<u16>,
    /// It has no bytes, and so no mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty: bool,
}

impl Entry {
    /// An entry of `kind` that holds `classes`.
    pub fn new(kind: EntryKind, classes: impl IntoIterator<Item = Class>) -> Self {
        Self { kind, classes: classes.into_iter().collect(), ..Self::default() }
    }

    /// Where entry number `index` lies, relative to the scenario's folder.
    pub fn relative_path(&self, index: usize) -> String {
        match (&self.real, &self.file_name, self.kind) {
            (Some(name), ..) => name.to_string(),
            (None, Some(name), _) => format!("e{index}/{name}"),
            (None, None, EntryKind::Jar) => format!("e{index}.jar"),
            (None, None, _) => format!("e{index}"),
        }
    }

    /// Whether it is a jar that has a manifest.
    pub fn has_manifest(&self) -> bool {
        self.manifest != Manifest::default() || self.signer.is_some()
    }

    /// Whether it is a jar whose name does not end in `.jar`, or a folder whose name does.
    pub(crate) fn has_odd_extension(&self) -> bool {
        self.file_name.as_ref().is_some_and(|name| name.ends_with(".jar") != (self.kind == EntryKind::Jar))
    }

    /// The named packages of its classes, in order.
    pub(crate) fn packages(&self) -> BTreeSet<&str> {
        self.classes.iter().map(|class| package(&class.name)).filter(|package| !package.is_empty()).collect()
    }

    /// Whether it is a module that requires entry `other`.
    pub(crate) fn requires(&self, other: usize) -> bool {
        self.module.as_ref().is_some_and(|module| module.requires.contains(&other))
    }

    /// Whether `class` is public and versioned, and the base does not have it. The JAR File Specification forbids that.
    pub(crate) fn is_new_api(&self, class: &Class) -> bool {
        let is_base = |other: &Class| other.release.is_none() && other.name == class.name && !other.package_private;
        class.release.is_some() && !class.package_private && !self.classes.iter().any(is_base)
    }

    /// Whether a class from here can keep those of other entries out of its package.
    pub(crate) fn guards_packages(&self) -> bool {
        self.manifest.seals_any() || self.signer.is_some()
    }

    /// The resource name and release of each class and then each resource.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = (String, Option<u16>)> + '_ {
        let classes = self.classes.iter().map(|class| (super::names::class_file(&class.name), class.release));
        classes.chain(self.resources.iter().map(|file| (file.name.to_string(), file.release)))
    }

    /// The paths of the classes that have `damage`.
    pub(crate) fn damaged_paths(&self, damage: FileDamage) -> Vec<String> {
        let classes = self.classes.iter().zip(self.file_paths());
        classes.filter(|(class, _)| class.damage == Some(damage)).map(|(_, path)| path).collect()
    }

    /// The path of each file within the entry: classes, then resources.
    pub fn file_paths(&self) -> impl Iterator<Item = String> + '_ {
        self.file_names().map(|(path, release)| match release {
            Some(release) => format!("META-INF/versions/{release}/{path}"),
            None => path,
        })
    }
}

impl Manifest {
    /// The manifest keys behind `Package`, in the order that `definePackage` takes them.
    pub const PACKAGE_KEYS: [&'static str; 6] = [
        "Specification-Title",
        "Specification-Version",
        "Specification-Vendor",
        "Implementation-Title",
        "Implementation-Version",
        "Implementation-Vendor",
    ];

    /// The value of `key` in the manifest of entry `index`, for `package` or for the main section.
    pub fn value(&self, index: usize, key: &str, package: Option<&str>) -> Option<String> {
        if package.is_some() && self.section.as_deref() == package && key.ends_with("Version") {
            return Some(format!("section {key} of e{index}"));
        }
        self.attributes.then(|| format!("main {key} of e{index}"))
    }

    /// Whether `package` is sealed to this jar.
    pub fn seals(&self, package: &str) -> bool {
        self.section_sealed.filter(|_| self.section.as_deref() == Some(package)).unwrap_or(self.sealed)
    }

    /// Whether any package is.
    pub fn seals_any(&self) -> bool {
        self.sealed || self.section_sealed == Some(true)
    }
}

impl Class {
    /// A public, empty class.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The major version: the declared one, raised to what the class's features need.
    pub fn major_version(&self) -> u16 {
        let needed = match (self.permits.is_empty(), &self.code) {
            (false, _) => 61,
            (true, Some(_)) => 49,
            (true, None) => 45,
        };
        self.version.unwrap_or(52).max(needed).max(self.defect.map_or(0, Defect::least_version))
    }

    /// The declared superclass, then the interfaces.
    pub fn supertypes(&self) -> impl Iterator<Item = &Name> {
        self.extends.iter().chain(&self.implements)
    }

    /// The classes that loading or running it can lead to.
    pub(crate) fn linked_names(&self) -> impl Iterator<Item = &Name> {
        let in_code = match &self.code {
            None | Some(Code::Count | Code::Fail) => [None, None],
            Some(Code::Refer(name) | Code::Call(name) | Code::Offer(name)) => [Some(name), None],
            Some(Code::Pass { to, of }) => [Some(to), Some(of)],
        };
        self.supertypes().chain(in_code.into_iter().flatten())
    }

    /// Every class name in the file, its own first.
    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut Name> {
        let in_code = match &mut self.code {
            None | Some(Code::Count | Code::Fail) => [None, None],
            Some(Code::Refer(name) | Code::Call(name) | Code::Offer(name)) => [Some(name), None],
            Some(Code::Pass { to, of }) => [Some(to), Some(of)],
        };
        let declared = self.extends.iter_mut().chain(&mut self.implements).chain(&mut self.permits);
        std::iter::once(&mut self.name).chain(declared).chain(in_code.into_iter().flatten())
    }
}
