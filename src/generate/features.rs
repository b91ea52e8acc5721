//! The features that a scenario can switch on, and the themes that make each of them common.

use enumset::{EnumSet, EnumSetType, enum_set};

use super::choices::Choices;
use crate::profile::{Capability, Target};

#[derive(Debug, EnumSetType)]
pub enum Feature {
    // Names.
    Confusable,
    Lookalikes,
    DefaultPackage,
    JdkNames,
    JavaPackage,
    OddNames,
    UnusualNames,
    // Class files.
    Supertypes,
    Code,
    Large,
    Huge,
    Defects,
    Versions,
    BadSupertypes,
    Access,
    // Entries.
    JarShapes,
    Damage,
    AwkwardPaths,
    ClassPath,
    MultiRelease,
    Packages,
    Seals,
    Signed,
    DamagedFiles,
    Links,
    Http,
    // Loaders.
    Many,
    NullParents,
    FailingParents,
    // Steps.
    Routes,
    Arrays,
    Casts,
    Records,
    Defines,
    Resources,
    Uses,
    Holds,
    Escapes,
    AddEntries,
    Redeploys,
    Closing,
    Release,
    Collect,
    Interrupts,
    Monitors,
    Races,
    Reentry,
    Contexts,
    Survey,
    // Whole arrangements.
    Constraints,
    CrossedSupertypes,
    LateDependency,
    EveryDefect,
    AcrossLoaders,
    PackageRace,
    Redeployment,
    EveryPath,
    GrowingPath,
    Cleanup,
    Wiring,
}

use Feature as F;

impl Feature {
    fn needs(self) -> EnumSet<Capability> {
        use Capability as C;
        match self {
            F::JdkNames => C::JdkClasses.into(),
            F::Supertypes => C::Supertypes.into(),
            F::BadSupertypes => C::Supertypes | C::ClassFiles,
            F::Defects | F::Versions => C::ClassFiles.into(),
            F::Wiring => C::Jvm | C::OwnedPackages,
            F::Code => C::Run.into(),
            F::JarShapes | F::Packages => C::Jars.into(),
            F::Damage => C::BrokenEntries.into(),
            F::ClassPath => C::Jars | C::ManifestClassPath,
            F::MultiRelease => C::Jars | C::MultiRelease,
            F::Seals => C::Jars | C::Sealing | C::PackageAttributes,
            F::Signed => C::Jars | C::Signers | C::JavaApi,
            F::DamagedFiles => C::Jars | C::BrokenEntries,
            F::Links => C::SymbolicLinks.into(),
            F::Uses | F::Holds | F::EveryPath => C::Jvm | C::JavaApi | C::Resources,
            F::Reentry | F::Contexts => C::Jvm | C::JavaApi,
            F::EveryDefect => C::FormatChecks.into(),
            F::AcrossLoaders => C::Supertypes.into(),
            F::PackageRace => C::Jars | C::Sealing | C::PackageAttributes | C::SeveralEntries | C::Races,
            F::GrowingPath => C::Jvm | C::JavaApi | C::AddEntry | C::BrokenEntries | C::Folders,
            F::Http => C::Http.into(),
            F::FailingParents | F::Interrupts => C::Jvm.into(),
            F::Arrays => C::ForName.into(),
            F::Casts => C::Cast.into(),
            F::Records => C::FindLoaded.into(),
            F::Defines => C::Define.into(),
            F::Resources => C::Resources.into(),
            F::Escapes => C::Resources | C::Folders,
            F::AddEntries => C::AddEntry.into(),
            F::Redeploys | F::Redeployment => C::Redeploy.into(),
            F::Closing => C::Close.into(),
            F::Release | F::Cleanup => C::Close | C::Descriptors,
            F::Collect => C::Collect.into(),
            F::Monitors => C::Jvm | C::MeantParallel | C::LockOwners,
            F::Races => C::Races.into(),
            F::Constraints => C::Jvm | C::Run,
            F::LateDependency => C::Run | C::AddEntry,
            F::CrossedSupertypes => C::Jvm | C::Races | C::Parallel | C::Supertypes,
            _ => EnumSet::new(),
        }
    }

    pub fn available(target: &Target) -> EnumSet<Self> {
        EnumSet::<Self>::all().iter().filter(|feature| feature.needs().is_subset(target.capabilities)).collect()
    }
}

/// The features of one block of scenarios.
#[derive(Debug)]
pub struct Theme {
    /// The families that it is there for.
    pub families: &'static [&'static str],
    pub always: EnumSet<Feature>,
    /// Each is on half the time.
    often: EnumSet<Feature>,
}

const CORE: &[&str] = &["delegation", "identity", "caching"];
const EVERYDAY: EnumSet<Feature> = enum_set!(
    F::Confusable
        | F::Lookalikes
        | F::DefaultPackage
        | F::JdkNames
        | F::JavaPackage
        | F::OddNames
        | F::Supertypes
        | F::NullParents
        | F::Routes
        | F::Arrays
);
/// Cheap enough to turn up beside any theme outside the core.
const SPICE: EnumSet<Feature> = enum_set!(
    EVERYDAY
        | F::UnusualNames
        | F::Large
        | F::Defects
        | F::JarShapes
        | F::Damage
        | F::AwkwardPaths
        | F::ClassPath
        | F::MultiRelease
        | F::Packages
        | F::Resources
        | F::AddEntries
        | F::FailingParents
        | F::Closing
        | F::Interrupts
        | F::Contexts
);

const fn theme(families: &'static [&'static str], always: EnumSet<Feature>, often: EnumSet<Feature>) -> Theme {
    Theme { families, always, often }
}

/// Blocks take these in turn, so that a short run meets them all.
pub static THEMES: &[Theme] = &[
    theme(CORE, enum_set!(F::Routes | F::Survey), EVERYDAY),
    theme(
        &["resources"],
        enum_set!(F::Resources | F::Routes),
        enum_set!(F::NullParents | F::Confusable | F::Large | F::Lookalikes | F::OddNames | F::JdkNames | F::Contexts),
    ),
    theme(&["definition"], enum_set!(F::Defects), enum_set!(F::Supertypes | F::Routes)),
    theme(&["concurrency"], enum_set!(F::Races), enum_set!(F::Routes | F::Supertypes | F::Packages)),
    theme(&["classpath"], enum_set!(F::JarShapes | F::Damage), enum_set!(F::Resources)),
    theme(&["linkage"], enum_set!(F::Supertypes | F::BadSupertypes), enum_set!(F::Routes)),
    theme(
        CORE,
        enum_set!(F::Confusable | F::Supertypes | F::Code | F::Casts | F::Records | F::Survey),
        enum_set!(EVERYDAY | F::FailingParents),
    ),
    theme(
        &["lifecycle"],
        enum_set!(F::Closing | F::Release),
        enum_set!(F::Resources | F::Defects | F::ClassPath | F::Packages | F::AddEntries),
    ),
    theme(
        &["classpath"],
        enum_set!(F::Packages),
        enum_set!(F::Resources | F::ClassPath | F::AwkwardPaths | F::AddEntries),
    ),
    theme(
        &["classpath", "resources"],
        enum_set!(F::MultiRelease | F::Resources),
        enum_set!(F::Packages | F::JarShapes),
    ),
    theme(
        &["caching", "classpath"],
        enum_set!(F::AddEntries | F::Survey),
        enum_set!(F::Routes | F::Code | F::Supertypes | F::Resources),
    ),
    theme(
        &["definition", "resources"],
        enum_set!(F::UnusualNames | F::Versions),
        enum_set!(F::Resources | F::DefaultPackage),
    ),
    theme(
        CORE,
        enum_set!(F::JdkNames | F::Lookalikes | F::NullParents | F::FailingParents | F::Survey),
        enum_set!(EVERYDAY | F::Large | F::Contexts),
    ),
    theme(&["classpath"], enum_set!(F::ClassPath), enum_set!(F::Resources | F::AwkwardPaths | F::Damage)),
    theme(&["caching", "lifecycle"], enum_set!(F::Redeploys), enum_set!(F::Resources | F::Closing | F::Packages)),
    theme(&["linkage"], enum_set!(F::Access | F::Supertypes), enum_set!(F::Code)),
    theme(
        &["concurrency"],
        enum_set!(F::Interrupts | F::Monitors | F::Reentry),
        enum_set!(F::Resources | F::Routes | F::Packages),
    ),
    theme(&["classpath"], enum_set!(F::Packages | F::Seals), enum_set!()),
    theme(
        CORE,
        enum_set!(F::Arrays | F::OddNames | F::DefaultPackage | F::Confusable | F::Survey),
        enum_set!(EVERYDAY | F::Many),
    ),
    theme(
        &["classpath", "resources"],
        enum_set!(F::AwkwardPaths | F::Resources | F::Escapes | F::OddNames),
        enum_set!(F::UnusualNames),
    ),
    theme(
        &["definition"],
        enum_set!(F::Large | F::Defines | F::JdkNames | F::JavaPackage),
        enum_set!(F::Huge | F::Resources | F::Records),
    ),
    theme(&["linkage"], enum_set!(F::LateDependency), enum_set!(F::Constraints)),
    theme(&["concurrency"], enum_set!(F::Races | F::Packages), enum_set!(F::CrossedSupertypes)),
    theme(
        &["lifecycle"],
        enum_set!(F::Collect | F::Resources),
        enum_set!(F::Routes | F::Defects | F::Supertypes | F::Packages | F::Races),
    ),
    theme(
        &["linkage", "definition"],
        enum_set!(F::Supertypes | F::BadSupertypes | F::Defects),
        enum_set!(F::Code | F::AddEntries),
    ),
    theme(&["classpath"], enum_set!(F::Http), enum_set!(F::Resources | F::UnusualNames | F::Many)),
    theme(
        &["resources"],
        enum_set!(F::Resources | F::Uses | F::UnusualNames),
        enum_set!(F::AwkwardPaths | F::Packages),
    ),
    theme(&["definition"], enum_set!(F::EveryDefect), enum_set!()),
    theme(&["classpath"], enum_set!(F::Signed | F::Packages), enum_set!(F::Resources | F::Large | F::Supertypes)),
    theme(
        &["resources"],
        enum_set!(F::Resources | F::Uses | F::Holds | F::Packages),
        enum_set!(F::Large | F::JdkNames | F::AddEntries),
    ),
    theme(&["linkage", "delegation", "identity"], enum_set!(F::AcrossLoaders), enum_set!()),
    theme(&["classpath"], enum_set!(F::DamagedFiles | F::Links | F::Resources), enum_set!(F::Packages)),
    theme(&["concurrency"], enum_set!(F::PackageRace), enum_set!()),
    theme(&["resources", "lifecycle"], enum_set!(F::Redeployment), enum_set!()),
    theme(&["resources", "classpath"], enum_set!(F::EveryPath), enum_set!()),
    theme(&["concurrency"], enum_set!(F::GrowingPath), enum_set!(F::PackageRace)),
    theme(&["lifecycle"], enum_set!(F::Cleanup), enum_set!()),
    theme(&["modules", "delegation"], enum_set!(F::Wiring | F::Lookalikes | F::Survey), enum_set!(F::Resources)),
];

impl Theme {
    pub fn roll(&self, choices: &mut Choices<'_>) -> EnumSet<Feature> {
        let spice = if self.families == CORE { EnumSet::new() } else { SPICE };
        let chance = |feature| if self.often.contains(feature) { 50 } else { 7 };
        self.always
            | (self.often | spice).iter().filter(|&feature| choices.percent(chance(feature))).collect::<EnumSet<_>>()
    }
}
