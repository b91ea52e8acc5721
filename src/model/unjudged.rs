//! The reasons for which the model declines to judge a step.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

/// Why a step is not compared with a prediction. A step with several reasons is counted under the first.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unjudged {
    NotDeclared,
    CaseTwin,
    TooDeep,
    RaceMayStall,
    AstralName,
    JarCache,
    OddResourceName,
    ResourceAfterChange,
    ListShortOrMisordered,
    DamagedFile,
    MalformedManifest,
    UseOverHttp,
    ForeignResource,
    ClosedLoader,
    ChangedEntry,
    ChangedAnswer,
    Injected,
    HiddenAndBroken,
    ArrayByLoadClass,
    ModuleRoute,
    OddNameReachesFile,
    OldFileOddName,
    ReleaseBefore9,
    JdkClassOutOfReach,
    UnknownClass,
    Facade,
    RecordedUnasked,
    RaceOrder,
    SealOfUnknownPackage,
    Constraint,
    ReadsUnnamed,
    ModuleOrder,
    TwoErrors,
    CodeNotRun,
    InheritedFailure,
    ReentryFails,
    RealLinkage,
    RealSigners,
    LeftByFailure,
    EarlierDoubt,
}

impl Unjudged {
    /// Here a sound loader need not even agree with itself, so the laws are silent too.
    pub const BEYOND_LAWS: EnumSet<Self> = enumset::enum_set!(
        Self::NotDeclared
            | Self::CaseTwin
            | Self::TooDeep
            | Self::RaceMayStall
            | Self::AstralName
            | Self::JarCache
            | Self::OddResourceName
            | Self::ResourceAfterChange
            | Self::ListShortOrMisordered
            | Self::DamagedFile
            | Self::UseOverHttp
            | Self::InheritedFailure
    );

    /// The situation, and why sound loaders differ in it.
    #[cfg(any(feature = "cli", test))]
    pub fn text(self) -> &'static str {
        match self {
            Self::NotDeclared => "The step needs something that the profile or the adapter does not offer.",
            Self::CaseTwin => "Two files differ only in case, on a file system that ignores case.",
            Self::TooDeep => "The request goes so deep, or round a ring of loaders, that a stack may overflow.",
            Self::RaceMayStall => {
                "Threads enter a cycle of supertypes from different ends, or serial loaders race where delegation is \
                 not a tree. The JDK's own loaders can deadlock there."
            }
            Self::AstralName => {
                "A name with a character outside the Basic Multilingual Plane goes into a URL, which the JDK cannot \
                 open."
            }
            Self::JarCache => {
                "The JDK keeps a jar that was read through a URL in a cache that outlives `close` and a redeployment."
            }
            Self::OddResourceName => {
                "The resource name is a folder, or an odd spelling of a file. Any answer will do, but no exception."
            }
            Self::ResourceAfterChange => {
                "A resource is read through a closed loader, or after a jar was replaced or deleted. The URL and \
                 the stream may then see different files."
            }
            Self::ListShortOrMisordered => {
                "A list that reaches one file twice may be in the wrong order, or may only lack a copy."
            }
            Self::DamagedFile => {
                "A damaged file of a jar is read as a resource, or as a class that has another copy or a guarded package."
            }
            Self::MalformedManifest => {
                "A class is in a jar whose manifest is malformed. The class or \"not found\" will do, but no other \
                 exception."
            }
            Self::UseOverHttp => "A resource is used in another way than reading it, and may come over HTTP.",
            Self::InheritedFailure => "A class is initialised whose superclass has an initialiser that throws.",
            Self::ReentryFails => {
                "A parent calls back for a class that does not load, or that it need not be asked for."
            }
            Self::ForeignResource => {
                "The resource is one of the JDK's, or lies under `META-INF/` and has a copy from outside the scenario."
            }
            Self::ClosedLoader => "The step depends on a closed loader, for more than a class that it has defined.",
            Self::ChangedEntry => "A loader reads its path after one of its entries was replaced or deleted.",
            Self::ChangedAnswer => {
                "A new search would give another answer than the loader gave before. It may stand by either."
            }
            Self::Injected => "The class was defined behind the back of a Java loader, which may keep its own cache.",
            Self::HiddenAndBroken => {
                "The profile hides a class that may be broken in the parent. A loader may ask first and hide afterwards."
            }
            Self::ArrayByLoadClass => "`loadClass` is given an array name, which only some loaders know.",
            Self::ModuleRoute => {
                "A class that is not the loader's own is asked for by module. That route never delegates."
            }
            Self::OddNameReachesFile => {
                "A string such as `p/A` is no class name, yet reaches a file that is broken, sealed or under `java.`."
            }
            Self::OldFileOddName => {
                "A class file from before Java 5 has a name that the language forbids. HotSpot refuses it."
            }
            Self::ReleaseBefore9 => "A multi-release jar has a folder for a release before 9, on which JDKs differ.",
            Self::JdkClassOutOfReach => {
                "The declared order does not lead to a class of the JDK: one outside `java.*` under a child-first \
                 order, or one of the platform's under a null parent or none."
            }
            Self::UnknownClass => {
                "The answer depends on a class of the JDK or the subject that the model does not know."
            }
            Self::Facade => {
                "The subject may define classes through inner loaders, whose records and constraints cannot be seen."
            }
            Self::RecordedUnasked => {
                "The loader may have a record of the name or not: it may load ahead of time, or record what it only \
                 passed on."
            }
            Self::RaceOrder => {
                "A race involves a constraint or the module route, or more than one thing that guards a package. Its \
                 threads may then each be first somewhere."
            }
            Self::SealOfUnknownPackage => {
                "A jar is sealed or signed, and loaders differ on which entry the package has. Java 8 shows an ancestor's."
            }
            Self::Constraint => "A loader constraint involves a delegated class, or more than two loaders.",
            Self::ReadsUnnamed => {
                "A class in a named module uses one of an unnamed module, or of the JDK outside `java.base`. Whoever \
                 builds a layer may add such reads."
            }
            Self::ModuleOrder => {
                "Several modules of one loader have a resource. The order among them is not specified."
            }
            Self::TwoErrors => "A reference may fail with either of two errors, of which only one is remembered.",
            Self::CodeNotRun => "The adapter did not run the class's code, or the method that it calls is not there.",
            Self::LeftByFailure => "A failed load may or may not have left this supertype loaded.",
            Self::RealLinkage => {
                "The VM refuses a class of the user's jars for something in its supertypes, such as a final method or a \
                 package that the JDK does not export. Each supertype is judged by itself."
            }
            Self::RealSigners => {
                "Two of the user's jars share a package, and one is signed. Their certificates are not compared."
            }
            Self::EarlierDoubt => "An earlier step about the same name was not judged, or went wrong.",
        }
    }
}

impl std::fmt::Display for Unjudged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
