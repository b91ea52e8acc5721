//! What is fixed when a loader is made.

use std::sync::Arc;

/// Whether a loader asks its parent before or after searching its own path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The parent first, as `java.lang.ClassLoader` does.
    #[default]
    ParentFirst,
    /// Its own path first, for resources and for all classes but `java.*`.
    ChildFirst,
}

pub type FindClass = Arc<dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync>;
pub type BeforeDefine = Box<dyn Fn(&str) + Send + Sync>;
pub type BuiltIn = fn(&str) -> Option<Vec<u8>>;

#[derive(Default)]
pub struct Settings {
    pub order: Order,
    pub find_class: Option<FindClass>,
    pub before_define: Option<BeforeDefine>,
    /// Classes that are compiled in, and so outlast `close`.
    pub built_in: Option<BuiltIn>,
    /// The Java release for multi-release jars, if not the default.
    pub release: Option<u16>,
    /// Whether this is one of the JDK's loaders, which may define `java.*` and read jmods.
    pub is_jdk: bool,
}
