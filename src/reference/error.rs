//! The ways in which loading a class fails.

/// Why a class was not loaded. Each variant stands for a Java throwable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// No loader has a class of this name.
    #[error("class {0} not found")]
    ClassNotFound(String),
    /// The class file is there but could not be read. Java reports this as "not found".
    #[error("cannot read {0}")]
    Unreadable(String),
    /// A supertype is missing, or the file holds another class or a module.
    #[error("no class definition: {0}")]
    NoClassDefFound(String),
    /// The class file is malformed or too large.
    #[error("malformed class file: {0}")]
    ClassFormat(String),
    /// The class file is too old, too new or needs preview features.
    #[error("unsupported class file version: {0}")]
    UnsupportedClassVersion(String),
    /// The named class is its own supertype.
    #[error("class {0} is its own supertype")]
    ClassCircularity(String),
    /// A supertype is final, sealed or of the wrong kind, or a final method is overridden.
    #[error("incompatible supertype: {0}")]
    IncompatibleClassChange(String),
    /// A supertype is private to another runtime package.
    #[error("illegal access: {0}")]
    IllegalAccess(String),
    /// The loader already has a class of this name.
    #[error("duplicate definition of {0}")]
    Linkage(String),
    /// The class is in a `java.*` package, or breaks a package's seal.
    #[error("prohibited class: {0}")]
    Security(String),
    /// The named class has more than 256 levels of supertypes, or is that far up another's.
    #[error("the class hierarchy is too deep at {0}")]
    TooDeep(String),
}

impl LoadError {
    /// The binary name of the throwable that a JVM raises in the same situation.
    pub fn java_name(&self) -> &'static str {
        match self {
            Self::ClassNotFound(_) | Self::Unreadable(_) => "java.lang.ClassNotFoundException",
            Self::NoClassDefFound(_) => "java.lang.NoClassDefFoundError",
            Self::ClassFormat(_) => "java.lang.ClassFormatError",
            Self::UnsupportedClassVersion(_) => "java.lang.UnsupportedClassVersionError",
            Self::ClassCircularity(_) => "java.lang.ClassCircularityError",
            Self::IncompatibleClassChange(_) => "java.lang.IncompatibleClassChangeError",
            Self::IllegalAccess(_) => "java.lang.IllegalAccessError",
            Self::Linkage(_) => "java.lang.LinkageError",
            Self::Security(_) => "java.lang.SecurityException",
            Self::TooDeep(_) => "java.lang.StackOverflowError",
        }
    }
}
