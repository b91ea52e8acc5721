//! Profiles: what a subject declares about its search order and what it supports.

mod capability;
mod exception;
mod file;
mod fit;
mod target;

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

pub use capability::Capability;
pub use exception::Exception;
pub use target::Target;

/// A place where a loader looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// Its parent, or what a null parent stands for.
    Parent,
    /// Its own path.
    #[serde(rename = "self")]
    Own,
    /// Its own path, only if the sources before it have no copy. This differs from [`Source::Own`]
    /// in what `getResources` lists.
    #[serde(rename = "self-if-absent")]
    OwnIfAbsent,
    /// Each sibling in turn, with the sibling's whole search.
    Siblings,
    /// The own path of each sibling, and nothing behind it.
    SiblingPaths,
    /// The first sibling that exports the name's package. If there is one, the search ends with it.
    Imports,
    /// The JDK's classes, whatever the parent.
    Jdk,
    /// The application loader, whatever the parent.
    Application,
    /// The class file that its parent would serve as a resource, defined anew.
    ParentCopy,
}

/// What a subject does when it is given no parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NullParent {
    /// It sees the JDK only.
    #[default]
    Bootstrap,
    /// It uses the application loader.
    System,
    /// It must have a parent.
    Refused,
}

/// What a subject declares. Its answers are judged against this.
///
/// ```
/// use loadercheck::{Capability, Profile, Source};
///
/// let profile = Profile::child_first()
///     .packages(["org.slf4j"], [Source::Parent, Source::Own])
///     .without(Capability::Sealing);
/// assert_eq!(profile.class_order("org.slf4j.Logger"), [Source::Parent, Source::Own]);
/// assert_eq!(profile.class_order("org.slf4jx.A"), [Source::Own, Source::Parent]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    pub(crate) order: Vec<Source>,
    pub(crate) resource_order: Option<Vec<Source>>,
    pub(crate) null_parent: NullParent,
    pub(crate) resource_null_parent: Option<NullParent>,
    pub(crate) exceptions: Vec<Exception>,
    pub(crate) declared: EnumSet<Capability>,
    pub(crate) denied: EnumSet<Capability>,
}

impl Default for Profile {
    fn default() -> Self {
        Self::parent_first()
    }
}

impl Profile {
    /// Looks in `order`, for classes and resources. `java.*` always comes from the JDK.
    pub fn new(order: impl Into<Vec<Source>>) -> Self {
        Self {
            order: order.into(),
            resource_order: None,
            null_parent: NullParent::default(),
            resource_null_parent: None,
            exceptions: Vec::new(),
            declared: EnumSet::new(),
            denied: EnumSet::new(),
        }
    }

    /// The parent, then the own path.
    pub fn parent_first() -> Self {
        Self::new([Source::Parent, Source::Own])
    }

    /// The own path, then the parent.
    pub fn child_first() -> Self {
        Self::new([Source::Own, Source::Parent])
    }

    /// Gives resources an order of their own.
    #[must_use]
    pub fn resources(mut self, order: impl Into<Vec<Source>>) -> Self {
        self.resource_order = Some(order.into());
        self
    }

    /// Says what a null parent means.
    #[must_use]
    pub fn null_parent(mut self, meaning: NullParent) -> Self {
        self.null_parent = meaning;
        self
    }

    /// Says what a null parent means for resources, if that is not what it means for classes.
    #[must_use]
    pub fn resource_null_parent(mut self, meaning: NullParent) -> Self {
        self.resource_null_parent = Some(meaning);
        self
    }

    /// Adds an exception; the first that matches a name decides.
    #[must_use]
    pub fn except(mut self, exception: Exception) -> Self {
        self.exceptions.push(exception);
        self
    }

    /// Gives the classes and resources of these packages and their subpackages an order of their own.
    #[must_use]
    pub fn packages<S: Into<String>>(
        self,
        packages: impl IntoIterator<Item = S>,
        order: impl Into<Vec<Source>>,
    ) -> Self {
        let packages = packages.into_iter().map(Into::into).collect();
        self.except(Exception { packages, order: Some(order.into()), ..Exception::default() })
    }

    /// Declares a capability that is not assumed, such as [`Capability::Http`].
    #[must_use]
    pub fn with(mut self, capability: Capability) -> Self {
        self.declared.insert(capability);
        self.denied.remove(capability);
        self
    }

    /// Declares a capability absent; the rules that need it are skipped.
    #[must_use]
    pub fn without(mut self, capability: Capability) -> Self {
        self.denied.insert(capability);
        self.declared.remove(capability);
        self
    }

    /// Where the class `name` is looked for.
    pub fn class_order(&self, name: &str) -> &[Source] {
        let matching = self.exceptions.iter().filter(|exception| exception.has_class(name));
        matching.filter_map(|exception| exception.order.as_deref()).next().unwrap_or(&self.order)
    }

    /// Where the resource `name` is looked for.
    pub fn resource_order(&self, name: &str) -> &[Source] {
        let special = self.exceptions.iter().find(|exception| exception.has_resource(name));
        let special = special.and_then(|exception| exception.resource_order.as_deref().or(exception.order.as_deref()));
        special.or(self.resource_order.as_deref()).unwrap_or(&self.order)
    }

    pub(crate) fn orders(&self) -> impl Iterator<Item = &Vec<Source>> {
        let special =
            self.exceptions.iter().flat_map(|exception| exception.order.iter().chain(&exception.resource_order));
        special.chain(&self.resource_order).chain([&self.order])
    }

    /// Whether any order names siblings.
    pub(crate) fn uses_siblings(&self) -> bool {
        self.orders()
            .flatten()
            .any(|source| matches!(source, Source::Siblings | Source::SiblingPaths | Source::Imports))
    }
}

/// Whether a search in this order never sees what the parent has.
pub(crate) fn hides_parent(order: &[Source]) -> bool {
    !order.iter().any(|source| matches!(source, Source::Parent | Source::ParentCopy))
}

impl std::fmt::Display for Profile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = |order: &[Source]| match order {
            [Source::Parent, Source::Own] => "parent-first".to_owned(),
            [Source::Own, Source::Parent] => "child-first".to_owned(),
            _ => serde_json::to_string(order).unwrap_or_default().replace('"', "").replace(',', ", "),
        };
        formatter.write_str(&words(&self.order))?;
        self.resource_order.iter().try_for_each(|order| write!(formatter, "; resources {}", words(order)))?;
        for (exception, order) in
            self.exceptions.iter().filter_map(|exception| Some((exception, exception.order.as_ref()?)))
        {
            let patterns: Vec<_> = exception
                .patterns()
                .chain(&exception.classes)
                .chain(&exception.resources)
                .map(String::as_str)
                .collect();
            let more = if patterns.len() > 3 { format!(" and {} more", patterns.len() - 3) } else { String::new() };
            write!(formatter, "; {} for {}{more}", words(order), patterns[..patterns.len().min(3)].join(", "))?;
        }
        let meaning = |meaning| match meaning {
            NullParent::Bootstrap => "the JDK",
            NullParent::System => "the system loader",
            NullParent::Refused => "refused",
        };
        if self.null_parent != NullParent::Bootstrap {
            write!(formatter, "; a null parent is {}", meaning(self.null_parent))?;
        }
        self.resource_null_parent
            .iter()
            .try_for_each(|&other| write!(formatter, "; for resources, a null parent is {}", meaning(other)))?;
        formatter.write_str(if self.declared.contains(Capability::NamedModules) { "; named modules" } else { "" })
    }
}
