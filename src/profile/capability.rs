//! The optional things that a subject, its adapter or the machine may be able to do.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

/// Something that rules may need. A rule whose capability is absent is skipped, never passed.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Capability {
    /// Reads folders.
    Folders,
    /// Reads jars.
    Jars,
    /// Reads folders over HTTP. Must be declared.
    Http,
    /// Can have more than one entry on its path.
    SeveralEntries,
    /// Can be built with no entry on its path.
    EmptyPath,
    /// Can import from more than one sibling.
    SeveralSiblings,
    /// Serves the files on its own path as resources.
    Resources,
    /// Gives packages the attributes in their jar's manifest.
    PackageAttributes,
    /// Enforces sealed packages.
    Sealing,
    /// Gives classes a `CodeSource`.
    CodeSource,
    /// Reads multi-release jars.
    MultiRelease,
    /// Follows `Class-Path` in manifests.
    ManifestClassPath,
    /// Can be built over missing and corrupt entries.
    BrokenEntries,
    /// Looks again for a name that it once missed.
    ForgetsMisses,
    /// Still answers for its loaded classes once closed.
    UsableAfterClose,
    /// Sees a replaced jar or folder in a new loader.
    Redeploy,
    /// Is parallel-capable. Found out on a JVM; can also be declared.
    Parallel,
    /// Has the JDK's core classes.
    JdkClasses,
    /// Loads a class's supertypes with it.
    Supertypes,
    /// Checks the format of class files, and not only their names.
    FormatChecks,
    /// Takes more entries after it is built.
    AddEntry,
    /// Can be closed.
    Close,
    /// Can be dropped and seen to be freed.
    Collect,
    /// Answers `Class.forName(Module, String)`; Java 9 and later.
    Modules,
    /// Knows sealed classes; Java 17 and later.
    SealedClasses,
    /// Runs on a JVM, beside the suite's own loaders.
    Jvm,
    /// Has an application loader.
    ApplicationLoader,
    /// Answers requests from the VM, array names included.
    ForName,
    /// Tells which classes it has recorded.
    FindLoaded,
    /// Defines a class from given bytes.
    Define,
    /// Runs bytecode.
    Run,
    /// Tells whether one class can be cast to another.
    Cast,
    /// Can be called from several threads.
    Races,
    /// Deadlocks can be seen: the runtime tells who holds a lock, or the subject is a Rust adapter that is raced.
    LockOwners,
    /// The system lists a process's open files.
    Descriptors,
    /// File names can be any Unicode.
    UnicodeFiles,
    /// File names that differ in case are different files.
    CaseSensitiveFiles,
    /// Reads a resource both through a URL and as a stream.
    ResourceUrls,
    /// Can be held where it loads a supertype, without a loader of the suite's.
    SupertypePause,
    /// Is a `java.lang.ClassLoader` in the suite's own driver, which can use it as programs do.
    JavaApi,
    /// Verifies signed jars, and gives their classes signers.
    Signers,
    /// Follows symbolic links.
    SymbolicLinks,
    /// Has a profile that keeps some of its parent's names from it.
    HiddenNames,
    /// Has a path of its own, as a loader that only filters its parent does not.
    Path,
    /// Takes entries with classes in the default package.
    DefaultPackage,
    /// Takes a path on which two entries have one package.
    SplitPackages,
    /// Takes entries with classes in the JDK's packages.
    JdkPackages,
    /// Tells a jar from a folder whatever its extension is.
    AnyExtension,
    /// Answers for a folder, the empty name and other odd spellings of a resource as `URLClassLoader` does.
    ResourceSpellings,
    /// Looks elsewhere for a class that is missing from a package on its own path.
    PackageFallback,
    /// Passes its class files to the VM, and serves them, as they stand.
    ClassFiles,
    /// Defines each entry as the named module that its descriptor says. Found out on a JVM; can also be declared.
    NamedModules,
    /// Calls `registerAsParallelCapable`, with success or without, or has [`Capability::Parallel`].
    MeantParallel,
    /// Has a profile that imports packages from siblings.
    Imports,
    /// Has a profile by which a package belongs to one loader or module.
    OwnedPackages,
}

impl Capability {
    /// Those that count only if the profile or the subject declares them.
    pub(crate) fn opt_in() -> EnumSet<Self> {
        Self::Http | Self::Parallel | Self::MeantParallel | Self::NamedModules
    }
}

impl std::fmt::Display for Capability {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
