//! Histories: what a subject did in each step, as its adapter reported it. Nothing here is judged.
//!
//! [`Subject::run`](crate::Subject::run) gives the [`History`] of any scenario. Observation *i* belongs to step *i*,
//! and each kind of step fills in its own fields of it:
//!
//! | Step | Fields |
//! |---|---|
//! | `Load`, `FindLoaded`, `Define` | `loads`, with one answer |
//! | `Inspect` | `loads`, `origin`; on a JVM also `beside_source`, `signers`, `package` |
//! | `Run` | `loads`, `returned` |
//! | `Cast` | `loads`, with two answers; `assignable` |
//! | `Race` | `loads`, with one answer for each thread; `events`, `stuck` |
//! | `Resource` | `lookup` |
//! | `Use` | `lookup`, `used` |
//! | `Dispose` | `closed` |
//! | `Release` | `open`, `closed` |
//! | `Collect` | `collected` |
//!
//! Any step may instead be `unsupported` or `refused`.

use enumset::EnumSetType;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::scenario::{Ask, Name, Scenario, is_default};

/// The observations of one run, one for each step that ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// In the order of the steps.
    pub observations: Vec<Observation>,
    /// Why the next step never ended.
    pub loss: Option<Loss>,
    /// How many branches of the subject's own code ran for the first time.
    pub new_branches: u32,
    /// How closing went for the loaders that were still open after the last step.
    pub closed: Option<Closing>,
    /// What the Java driver has said beside its answers, in order.
    pub evidence: Vec<Evidence>,
}

/// What helps a person to find a fault in one step. It is never judged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The step's position.
    pub step: usize,
    /// The stack trace of each exception, with its causes.
    pub thrown: Vec<String>,
    /// The stack of each thread, if the step has been silent for a while.
    pub running: Vec<String>,
    /// The end of what has been printed since the scenario began.
    pub printed: String,
}

/// How closing one or more of the subject's loaders went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Closing {
    /// Every call returned.
    Returned,
    /// What the first call to fail threw.
    Threw(Box<Thrown>),
}

impl History {
    /// Each request for a class that `scenario` made, with its answer, in order.
    pub fn answers<'a>(&'a self, scenario: &'a Scenario) -> impl Iterator<Item = (Ask, &'a Answer)> {
        scenario.steps.iter().zip(&self.observations).flat_map(|(step, seen)| step.asks().into_iter().zip(&seen.loads))
    }
}

/// How a subject was lost in the middle of a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loss {
    /// It neither answered nor was kept waiting by the machine.
    Hang,
    /// It exited, aborted or panicked.
    Crash(String),
}

/// What one step showed. Each kind of step fills in its own few fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Observation {
    /// The adapter cannot do this step, and did nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub unsupported: bool,
    /// Building a loader, or adding an entry to it, threw.
    #[serde(skip_serializing_if = "is_default")]
    pub refused: Option<Thrown>,
    /// The answer to each class that the step asks for.
    #[serde(skip_serializing_if = "is_default")]
    pub loads: SmallVec<[Answer; 1]>,
    /// What `run()` gave.
    #[serde(skip_serializing_if = "is_default")]
    pub returned: Option<Answer>,
    /// Whether the cast is allowed.
    #[serde(skip_serializing_if = "is_default")]
    pub assignable: Option<bool>,
    /// What an `inspect` step read.
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Box<Origin>>,
    /// On a JVM: the URI that the name `x` resolves to against the class's code source.
    #[serde(skip_serializing_if = "is_default")]
    pub beside_source: Option<String>,
    /// Who has signed the class of an `inspect` step: by `getSigners`, and by its `CodeSource`.
    #[serde(skip_serializing_if = "is_default")]
    pub signers: Option<Box<[Vec<String>; 2]>>,
    /// What the loader said of that class's package.
    #[serde(skip_serializing_if = "is_default")]
    pub package: Option<PackageLookup>,
    /// What a `use` step got by its way. Nothing, if it had nothing to use.
    #[serde(skip_serializing_if = "is_default")]
    pub used: Option<Box<Used>>,
    /// What a `resource` or `use` step read.
    #[serde(skip_serializing_if = "is_default")]
    pub lookup: Option<Box<Lookup>>,
    /// The subject has no URLs, so the lookup's `url` and `stream` are one reading.
    #[serde(skip_serializing_if = "is_default")]
    pub no_urls: bool,
    /// The scenario's files that are still open.
    #[serde(skip_serializing_if = "is_default")]
    pub open: Option<Vec<String>>,
    /// How closing went, if the step closed any of the subject's loaders.
    #[serde(skip_serializing_if = "is_default")]
    pub closed: Option<Closing>,
    /// Whether the dropped loader was freed.
    #[serde(skip_serializing_if = "is_default")]
    pub collected: Option<bool>,
    /// What the threads of a race did, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    /// The threads of a deadlock, or the one that needed the loader's monitor.
    #[serde(skip_serializing_if = "is_default")]
    pub stuck: Vec<Stuck>,
    /// A class initialiser ran while a class was only being loaded.
    #[serde(skip_serializing_if = "is_default")]
    pub initialised: bool,
    /// On a JVM: a `load` step threw a `NoClassDefFoundError` with no `ClassNotFoundException` among its causes.
    #[serde(skip_serializing_if = "is_default")]
    pub without_cause: bool,
    /// The thread's context loader was changed and not put back.
    #[serde(skip_serializing_if = "is_default")]
    pub context_changed: bool,
    /// The thread's interrupt flag was cleared.
    #[serde(skip_serializing_if = "is_default")]
    pub interrupt_lost: bool,
    /// After the last step: see [`History::new_branches`].
    #[serde(skip_serializing_if = "is_default")]
    pub new_branches: u32,
}

/// The result of a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    /// It returned a class.
    Class(ClassInfo),
    /// It returned null, or nothing.
    Null,
    /// It returned a number.
    Count(u32),
    /// It threw.
    Threw(Thrown),
}

impl Answer {
    /// The class, if one came back.
    pub fn class(&self) -> Option<&ClassInfo> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    /// What was thrown, if it is one of the failures that rules tell apart.
    pub fn error(&self) -> Option<ErrorKind> {
        if let Self::Threw(thrown) = self { thrown.kind() } else { None }
    }
}

/// A class as the adapter sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassInfo {
    /// Equal for the same class within one scenario, and only then.
    pub id: u32,
    /// Its binary name.
    pub name: Name,
    /// Its defining loader.
    pub definer: Definer,
    /// The mark of the file that it came from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: Option<Name>,
    /// The name of its module, if that has one and the class has a mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub module: Option<Name>,
    /// Its superclass and interfaces; for an array, its innermost element. The JDK's may be left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supers: Vec<ClassInfo>,
}

/// A defining loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Definer {
    /// The bootstrap loader.
    Bootstrap,
    /// The platform (extension) loader.
    Platform,
    /// The application loader.
    Application,
    /// A loader of the scenario.
    Loader(usize),
    /// Some other loader, numbered within the scenario, such as one that the subject keeps inside.
    Other(u32),
}

impl Definer {
    /// Whether it is the bootstrap, platform or application loader.
    pub fn is_built_in(self) -> bool {
        matches!(self, Self::Bootstrap | Self::Platform | Self::Application)
    }
}

/// An exception or error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thrown {
    /// Its class, or the nearest superclass in `java.*`.
    pub class: std::borrow::Cow<'static, str>,
    /// For reports; never judged.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
}

/// The failures that rules tell apart.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// `ClassNotFoundException`.
    NotFound,
    /// `NoClassDefFoundError`.
    NoClassDef,
    /// `ClassFormatError`.
    Format,
    /// `UnsupportedClassVersionError`.
    Version,
    /// `ClassCircularityError`.
    Circularity,
    /// `IncompatibleClassChangeError`.
    Incompatible,
    /// `IllegalAccessError`.
    Access,
    /// `VerifyError`.
    Verify,
    /// `LinkageError` itself.
    Linkage,
    /// `ExceptionInInitializerError`.
    Initialiser,
    /// `SecurityException`.
    Security,
    /// `IllegalStateException`, which the suite's loaders throw on cue.
    IllegalState,
}

impl ErrorKind {
    /// The Java class.
    pub fn java_name(self) -> &'static str {
        match self {
            Self::NotFound => "java.lang.ClassNotFoundException",
            Self::NoClassDef => "java.lang.NoClassDefFoundError",
            Self::Format => "java.lang.ClassFormatError",
            Self::Version => "java.lang.UnsupportedClassVersionError",
            Self::Circularity => "java.lang.ClassCircularityError",
            Self::Incompatible => "java.lang.IncompatibleClassChangeError",
            Self::Access => "java.lang.IllegalAccessError",
            Self::Verify => "java.lang.VerifyError",
            Self::Linkage => "java.lang.LinkageError",
            Self::Initialiser => "java.lang.ExceptionInInitializerError",
            Self::Security => "java.lang.SecurityException",
            Self::IllegalState => "java.lang.IllegalStateException",
        }
    }
}

impl Thrown {
    /// Which of the known failures this is.
    pub fn kind(&self) -> Option<ErrorKind> {
        // Reports leave the package out, so adapters may too.
        let is_called = |name: &str| name == self.class || name.strip_prefix("java.lang.") == Some(&self.class);
        enumset::EnumSet::<ErrorKind>::all().iter().find(|kind| is_called(kind.java_name()))
    }
}

/// Where a class says it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Origin {
    /// Its package's specification title, version and vendor, then the implementation's.
    pub attributes: [Option<String>; 6],
    /// Whether its package is sealed.
    pub sealed: bool,
    /// The URL or path of its `CodeSource`.
    pub code_source: Option<String>,
}

/// What `getPackage` and `getPackages` gave for the package of a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackageLookup {
    /// The loader that was asked had a package of that name, or threw, before it was asked for the class.
    pub known_before: bool,
    /// Afterwards, the defining loader gives the class's own `Package` for the name.
    pub found: bool,
    /// It lists one of that name.
    pub listed: bool,
}

/// What one [`Way`](crate::scenario::Way) of using a resource gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Used {
    /// What was read. A way that throws gives one [`Content::Threw`].
    Contents(Vec<Content>),
    /// What was said to be there to read.
    Lengths(Vec<i64>),
    /// The texts of URLs.
    Places {
        /// Those of the file, in the order of the lookup's `list`.
        files: Vec<String>,
        /// What `getResource` gave for the other name: at most one item.
        first: Vec<String>,
        /// What `getResources` gave for it.
        all: Vec<String>,
    },
}

/// What the three resource methods gave for one name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    /// `getResource`: at most one item.
    pub url: Vec<Content>,
    /// `getResourceAsStream`: at most one item.
    pub stream: Vec<Content>,
    /// `getResources`.
    pub list: Vec<Content>,
}

/// One resource, read to its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    /// It was read.
    Bytes(Digest),
    /// It was returned but could not be read.
    Unreadable(Thrown),
    /// The lookup itself threw.
    Threw(Thrown),
}

/// The length and CRC-32 of some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub u64, pub u32);

impl Digest {
    /// The digest of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.len() as u64, libdeflater::crc32(bytes))
    }
}

/// One moment of a race: the thread's position, and what it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event(pub usize, pub Moment);

/// What a racing thread can be seen to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    /// It made its call.
    Called,
    /// It stopped at its pause point.
    Paused,
    /// It waits for another thread.
    Blocked,
    /// It went on from its pause point.
    Resumed,
    /// Its call ended.
    Returned,
}

/// A thread that waits for a lock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stuck {
    /// The thread.
    pub thread: String,
    /// The lock that it wants.
    pub lock: String,
    /// The thread that has the lock.
    pub owner: String,
    /// Its stack, innermost frame first.
    pub stack: Vec<String>,
}
