//! What rules are blamed for: one observation, its situation, and how it went wrong.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

use super::expected::Expected;
use super::rule::Rule;
use crate::history::Definer;
use crate::profile::Capability;
use crate::scenario::{Ask, Name};

/// The part of a step's observation that a case is about.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// The class or error that a request gave.
    Class,
    /// What that error gives as its cause.
    Cause,
    /// What `findLoadedClass` gave.
    Record,
    /// What `defineClass` gave.
    Definition,
    /// What resolving a reference from running code gave.
    Resolution,
    /// The value of a static.
    Statics,
    /// Whether a cast is allowed.
    Cast,
    /// Whether loading ran an initialiser.
    Laziness,
    /// The class's `Package`.
    Package,
    /// The class's `CodeSource`.
    CodeSource,
    /// The class's signers.
    Signers,
    /// What `getPackage` and `getPackages` gave.
    PackageLookup,
    /// What `getResource` gave.
    Url,
    /// What `getResourceAsStream` gave.
    Stream,
    /// What `getResources` gave.
    List,
    /// What some other way of using a resource gave.
    Use,
    /// Whether closing a loader threw.
    Closing,
    /// The files left open.
    Descriptors,
    /// Whether a dropped loader was freed.
    Collection,
    /// The thread's context loader.
    ContextLoader,
    /// The thread's interrupt flag.
    InterruptFlag,
    /// Whether racing threads all ended.
    Deadlock,
    /// Whether a load needed the loader's monitor.
    Monitor,
    /// Whether the subject answered.
    Termination,
    /// Whether the subject stayed alive.
    Survival,
    /// Whatever a user's own rule speaks of.
    Property,
}

impl Aspect {
    pub const CLASSES: EnumSet<Self> = enumset::enum_set!(Self::Class | Self::Resolution);
    /// Where one of these goes wrong, what the subject knows of the name is no longer what it should be.
    pub const ANSWERS: EnumSet<Self> = enumset::enum_set!(Self::CLASSES | Self::Definition | Self::Statics);
    pub const RESOURCES: EnumSet<Self> = enumset::enum_set!(Self::Url | Self::Stream | Self::List);
    pub const LOOKUPS: EnumSet<Self> = enumset::enum_set!(Self::CLASSES | Self::RESOURCES);
}

/// How an observation differs from what is allowed.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    /// Null, where a class or an exception was due.
    Null,
    /// "Not found", where something was due.
    Absent,
    /// Something, where "not found" was due.
    Phantom,
    /// An exception, where an answer or "not found" was due.
    Threw,
    /// Success, where an error was due.
    Accepted,
    /// "Not found", where an error was due.
    Hidden,
    /// The wrong error.
    WrongError,
    /// A class of another name.
    WrongName,
    /// A class from the wrong loader.
    WrongDefiner,
    /// The right file, defined by a loader that does not have it.
    Redefined,
    /// The wrong copy of a class or resource.
    WrongCopy,
    /// A second class where there is only one, or one where there are two.
    WrongIdentity,
    /// The right class with the wrong supertype.
    WrongSupertype,
    /// A resource that cannot be read, or is cut short.
    Unreadable,
    /// A list that lacks a copy.
    Incomplete,
    /// A list with a copy twice.
    Doubled,
    /// A list in the wrong order.
    Misordered,
    /// A static that another class has counted in.
    TooHigh,
    /// A static that was reset.
    TooLow,
    /// The only way in which the other aspects go wrong.
    Wrong,
}

/// Something true of the situation in which an observation was made.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    // The route.
    ResolveFlag,
    /// The subject was asked by a child, and not by the caller.
    AsParent,
    ForName,
    Module,
    /// The caller holds the monitor of the loader.
    Locked,
    /// Another thread adds entries meanwhile.
    Growing,

    // Who has the name.
    /// A subject's loader has to find it on its own path.
    Own,
    /// A subject's loader has to get it from another loader.
    Delegated,
    /// More than one loader within reach has it.
    Shadowed,
    Miss,
    HeldByChild,
    HeldBySibling,
    NullParent,
    ApplicationPath,
    CoreClass,
    /// A classpath has a class with the name of one of the JDK's, or under `java.`.
    JdkShadow,
    /// A class that only a classpath has lies under `java.`.
    JavaPackage,
    /// A parent has the name, and the profile keeps it from the loader.
    Hidden,
    /// The owner of its package lacks it, and another loader may have it.
    OwnedPackage,
    /// A sibling exports its package to the loader.
    Imported,
    /// It is in a module that the one who needs it does not read.
    Unread,
    /// It is in a package that its module does not export.
    Unexported,
    /// It is a resource in a package that its module does not open.
    Encapsulated,
    /// The error arose in another loader than the subject's that has to pass it on.
    ParentError,
    /// Another copy lies behind the one that fails.
    LaterCopy,

    // The name.
    Array,
    PrimitiveArray,
    /// It starts like a name that is treated specially.
    Lookalike,
    /// No class can have it.
    OddName,
    UnusualName,
    /// The VM allows it and the language does not.
    VmName,
    NonAscii,
    DefaultPackage,
    ClassFileResource,
    Escape,

    // The class file.
    Truncated,
    BadMagic,
    ExtraBytes,
    BadVersion,
    IllegalFlags,
    BadConstantPool,
    /// Its header, a member or an attribute breaks JVMS 4.8.
    Malformed,
    Misnamed,
    Uninflatable,
    Tampered,
    EmptyFile,
    Large,
    OtherVersion,

    // Its links.
    Inherits,
    MissingSupertype,
    /// The definer lacks a supertype that a loader which delegates to it has.
    SupertypeBelow,
    BrokenSupertype,
    Circular,
    FinalSupertype,
    SealedSupertype,
    WrongKindSupertype,
    PrivateSupertype,
    PrivateAccess,
    Constraint,
    FailedBefore,
    FailingInitialiser,

    // The entries.
    Folder,
    Jar,
    Http,
    Stored,
    Zip64,
    Prefixed,
    NoDirectories,
    Comments,
    Duplicates,
    Linked,
    Signed,
    /// The manifest is written in an uncommon way.
    ManifestForm,
    MalformedManifest,
    MissingEntry,
    CorruptEntry,
    AwkwardPath,
    /// A jar is not called `*.jar`, or a folder is.
    OddExtension,
    ClassPath,
    MultiRelease,
    Sealed,
    /// More than one entry of one path has the name.
    SeveralCopies,
    SplitPackage,

    // What came before.
    Repeat,
    RepeatedFailure,
    /// It was missed, and an entry with it has been added since.
    MissedBefore,
    AfterFailure,
    AfterUnrelated,
    /// An unrelated loader has defined a class of this name.
    Twin,
    /// The class was first asked of another loader.
    DefinedElsewhere,
    AddedEntry,
    /// The file of a loaded class has changed.
    Outlived,
    Redeployed,
    Closed,
    OtherClosed,
    Duplicate,

    // Threads.
    Interrupted,
    /// The context loader is null, or one of the scenario.
    Context,
    RaceForOne,
    RaceForSeveral,
    NotATree,
    /// Threads race where the first to define a package can keep the others out.
    RaceForPackage,
    /// The loader was asked again, by its parent, while it searched.
    Reentered,
}

impl Fact {
    /// What is wrong with a class, its name or its entry.
    pub const FLAWS: EnumSet<Self> = enumset::enum_set!(
        Self::OddName
            | Self::Truncated
            | Self::BadMagic
            | Self::ExtraBytes
            | Self::BadVersion
            | Self::IllegalFlags
            | Self::BadConstantPool
            | Self::Malformed
            | Self::Misnamed
            | Self::Uninflatable
            | Self::Tampered
            | Self::MissingSupertype
            | Self::Circular
            | Self::FinalSupertype
            | Self::WrongKindSupertype
            | Self::MissingEntry
            | Self::CorruptEntry
    );

    /// The capability without which a situation with this fact cannot be judged.
    pub fn needs(self) -> Option<Capability> {
        Some(match self {
            Self::Folder => Capability::Folders,
            Self::Jar => Capability::Jars,
            Self::Http => Capability::Http,
            Self::MissingEntry | Self::CorruptEntry | Self::Uninflatable | Self::MalformedManifest => {
                Capability::BrokenEntries
            }
            Self::Signed => Capability::Signers,
            Self::Linked => Capability::SymbolicLinks,
            Self::ClassPath => Capability::ManifestClassPath,
            Self::MultiRelease => Capability::MultiRelease,
            Self::Sealed => Capability::Sealing,
            Self::MissedBefore => Capability::ForgetsMisses,
            Self::Closed => Capability::UsableAfterClose,
            Self::Redeployed => Capability::Redeploy,
            Self::CoreClass | Self::JdkShadow => Capability::JdkClasses,
            Self::Inherits => Capability::Supertypes,
            Self::Truncated
            | Self::BadMagic
            | Self::ExtraBytes
            | Self::BadVersion
            | Self::IllegalFlags
            | Self::BadConstantPool
            | Self::Malformed => Capability::FormatChecks,
            Self::SealedSupertype => Capability::SealedClasses,
            Self::OddExtension => Capability::AnyExtension,
            Self::Module => Capability::Modules,
            Self::NonAscii => Capability::UnicodeFiles,
            _ => return None,
        })
    }
}

/// One observation that the model was sure enough to compare, or that a law objects to.
#[derive(Clone, Debug)]
pub struct Case {
    /// The step's position; one past the last stands for the closing of the loaders.
    pub step: usize,
    pub aspect: Aspect,
    /// For a sound observation, what the step really met. For a deviation, also whatever else in
    /// the scenario could be the cause; shrinking then takes away all that is not.
    pub facts: EnumSet<Fact>,
    pub deviation: Option<Box<Deviation>>,
}

/// What was wrong with an observation.
#[derive(Clone, Debug)]
pub struct Deviation {
    pub symptom: Symptom,
    pub expected: Expected,
    /// The observation, in words.
    pub observed: String,
    /// Who defined the class that came back, if one did.
    pub observed_definer: Option<Definer>,
    /// Which of the step's requests it concerns.
    pub position: usize,
    /// That request, if the step makes any.
    pub ask: Option<Ask>,
    /// Every loader that the step should have asked, with the name.
    pub touched: Vec<(usize, Name)>,
    /// The rules whose law objects to it.
    pub laws: Vec<&'static Rule>,
    /// The model objects to it too, so it is known which answer is the wrong one.
    pub predicted: bool,
}

impl Case {
    /// The user's rule that it violates, if it is a case of one.
    pub fn property(&self) -> Option<&'static Rule> {
        if self.aspect == Aspect::Property { self.deviation.as_ref()?.laws.first().copied() } else { None }
    }

    pub fn symptom(&self) -> Option<Symptom> {
        self.deviation.as_ref().map(|deviation| deviation.symptom)
    }
}
