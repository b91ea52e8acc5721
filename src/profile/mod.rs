//! Profiles: what a subject declares about its search order and what it supports.

mod capability;
mod file;

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

pub use capability::Capability;

use crate::scenario::{Entry, EntryKind, Loader, Scenario};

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

/// Names that are searched for in an order of their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Exception {
    /// Raw prefixes: `org.x` also matches `org.xy.A`. Resources match with `/` for `.`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefixes: Vec<String>,
    /// Whole packages with their subpackages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
    /// Whole packages without their subpackages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact_packages: Vec<String>,
    /// Single resources, by their whole names, such as `META-INF/plugin.xml`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    /// The order for classes; `None` leaves classes alone.
    #[serde(default, with = "file::optional_order", skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<Source>>,
    /// The order for resources; `None` leaves resources alone.
    #[serde(default, with = "file::optional_order", skip_serializing_if = "Option::is_none")]
    pub resource_order: Option<Vec<Source>>,
}

impl Exception {
    /// Whether a class name (`separator` is `.`) or a resource name (`/`) is covered.
    fn matches(&self, name: &str, separator: u8) -> bool {
        let rest = |prefix: &String| {
            let spelled = prefix.bytes().map(|byte| if byte == b'.' { separator } else { byte });
            let head = name.as_bytes().get(..prefix.len())?;
            spelled.eq(head.iter().copied()).then(|| &name.as_bytes()[prefix.len()..])
        };
        let inside = |package: &String| rest(package).and_then(|rest| rest.strip_prefix(&[separator]));
        self.prefixes.iter().any(|prefix| rest(prefix).is_some())
            || self.packages.iter().any(|package| inside(package).is_some())
            || self.exact_packages.iter().any(|package| inside(package).is_some_and(|rest| !rest.contains(&separator)))
    }

    /// Every prefix and package that is named.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &String> {
        self.prefixes.iter().chain(&self.packages).chain(&self.exact_packages)
    }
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

    /// Adds an exception; the first that matches a name decides.
    #[must_use]
    pub fn except(mut self, exception: Exception) -> Self {
        self.exceptions.push(exception);
        self
    }

    /// Gives the classes of these packages and their subpackages an order of their own.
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
        let matching = self.exceptions.iter().filter(|exception| exception.matches(name, b'.'));
        matching.filter_map(|exception| exception.order.as_deref()).next().unwrap_or(&self.order)
    }

    /// Where the resource `name` is looked for.
    pub fn resource_order(&self, name: &str) -> &[Source] {
        let matching = self
            .exceptions
            .iter()
            .filter(|exception| exception.matches(name, b'/') || exception.resources.iter().any(|each| each == name));
        let special = matching.filter_map(|exception| exception.resource_order.as_deref()).next();
        special.or(self.resource_order.as_deref()).unwrap_or(&self.order)
    }

    fn orders(&self) -> impl Iterator<Item = &Vec<Source>> {
        let special =
            self.exceptions.iter().flat_map(|exception| exception.order.iter().chain(&exception.resource_order));
        special.chain(&self.resource_order).chain([&self.order])
    }

    /// Whether any order names siblings.
    pub(crate) fn uses_siblings(&self) -> bool {
        self.orders().flatten().any(|source| matches!(source, Source::Siblings | Source::SiblingPaths))
    }

    /// The capabilities that it denies, in so many words or by what it leaves out.
    pub(crate) fn lacking(&self) -> EnumSet<Capability> {
        if self.orders().any(|order| hides_parent(order)) { self.denied } else { self.denied | Capability::HiddenNames }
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
            let patterns: Vec<_> = exception.patterns().map(String::as_str).collect();
            let more = if patterns.len() > 3 { format!(" and {} more", patterns.len() - 3) } else { String::new() };
            write!(formatter, "; {} for {}{more}", words(order), patterns[..patterns.len().min(3)].join(", "))?;
        }
        match self.null_parent {
            NullParent::Bootstrap => Ok(()),
            NullParent::System => formatter.write_str("; a null parent is the system loader"),
            NullParent::Refused => formatter.write_str("; a null parent is refused"),
        }
    }
}

/// A profile joined with what the subject's adapter turned out to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// What the subject declares.
    pub profile: Profile,
    /// What can be tested.
    pub capabilities: EnumSet<Capability>,
    /// The Java release whose rules apply, such as 17.
    pub release: u16,
}

impl Target {
    /// A Java 17 subject that has every capability but those that `profile` denies.
    pub fn new(profile: Profile) -> Self {
        Self { capabilities: !profile.lacking(), profile, release: 17 }
    }

    /// Whether `capability` can be tested.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    /// Whether a file can have this name.
    pub(crate) fn can_write(&self, name: &str) -> bool {
        name.is_ascii() || self.has(Capability::UnicodeFiles)
    }

    fn takes_path_of(&self, loader: &Loader) -> bool {
        match loader.path.len() {
            _ if loader.suite => true,
            0 => self.has(Capability::EmptyPath),
            1 => true,
            _ => self.has(Capability::SeveralEntries),
        }
    }

    /// Whether each of the subject's loaders has a number of entries that it can be built with.
    pub(crate) fn takes_paths_of(&self, scenario: &Scenario) -> bool {
        scenario.loaders.iter().all(|loader| self.takes_path_of(loader))
    }

    /// Gives one entry to each loader that cannot be built with those that it has.
    pub(crate) fn fit_paths(&self, scenario: &mut Scenario) {
        if self.takes_paths_of(scenario) {
            return;
        }
        if scenario.entries.is_empty() {
            let kind = if self.has(Capability::Jars) { EntryKind::Jar } else { EntryKind::Folder };
            scenario.entries_mut().push(Entry::new(kind, []));
        }
        for loader in scenario.loaders.iter_mut().filter(|loader| !self.takes_path_of(loader)) {
            loader.path.resize(1, 0);
        }
    }
}
