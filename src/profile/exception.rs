//! The names that a profile gives an order of their own.

use serde::{Deserialize, Serialize};

use super::Source;
use super::file::optional_order;

/// Names that are searched for in an order of their own. Resources match with `/` for `.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Exception {
    /// Raw prefixes: `org.x` also matches `org.xy.A`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefixes: Vec<String>,
    /// Whole packages with their subpackages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
    /// Whole packages without their subpackages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact_packages: Vec<String>,
    /// Single classes, with their nested classes and their class files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    /// Resources, by a whole name such as `META-INF/plugin.xml`, or by a folder such as `META-INF/services/`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    /// The order for classes; `None` leaves classes alone.
    #[serde(default, with = "optional_order", skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<Source>>,
    /// The order for resources, if it is not `order`.
    #[serde(default, with = "optional_order", skip_serializing_if = "Option::is_none")]
    pub resource_order: Option<Vec<Source>>,
}

/// What follows `start` in `name`, where `start` is written with dots and `name` with `separator`.
fn after<'a>(start: &str, name: &'a str, separator: u8) -> Option<&'a [u8]> {
    let spelled = start.bytes().map(|byte| if byte == b'.' { separator } else { byte });
    let (head, rest) = name.as_bytes().split_at_checked(start.len())?;
    spelled.eq(head.iter().copied()).then_some(rest)
}

impl Exception {
    pub(super) fn has_class(&self, name: &str) -> bool {
        self.has_by_package(name, b'.') || self.has_by_class(name, b'.')
    }

    pub(super) fn has_resource(&self, name: &str) -> bool {
        self.has_by_package(name, b'/')
            || name.strip_suffix(".class").is_some_and(|class| self.has_by_class(class, b'/'))
            || self.resources.iter().any(|path| path == name || path.ends_with('/') && name.starts_with(path))
    }

    fn has_by_package(&self, name: &str, separator: u8) -> bool {
        let inside = |package: &String| after(package, name, separator)?.strip_prefix(&[separator]);
        self.prefixes.iter().any(|prefix| after(prefix, name, separator).is_some())
            || self.packages.iter().any(|package| inside(package).is_some())
            || self.exact_packages.iter().any(|package| inside(package).is_some_and(|rest| !rest.contains(&separator)))
    }

    fn has_by_class(&self, name: &str, separator: u8) -> bool {
        self.classes.iter().any(|class| matches!(after(class, name, separator), Some([] | [b'$', ..])))
    }

    /// Every prefix and package that is named.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &String> {
        self.prefixes.iter().chain(&self.packages).chain(&self.exact_packages)
    }

    /// Why it cannot mean what its author wants.
    pub(super) fn fault(&self) -> Option<String> {
        let mut whole = self.packages.iter().chain(&self.exact_packages).chain(&self.classes);
        let mut dotted = self.patterns().chain(&self.classes);
        if self.patterns().chain(&self.classes).chain(&self.resources).next().is_none() {
            Some("this exception needs prefixes, packages, exact-packages, classes or resources".into())
        } else if self.order.is_none() && self.resource_order.is_none() {
            Some("this exception needs an order or a resource-order".into())
        } else if let Some(pattern) = dotted.find(|pattern| pattern.contains(['*', '/'])) {
            Some(format!("write {pattern:?} with dots and no wildcard, such as \"org.example\""))
        } else if let Some(path) = self.resources.iter().find(|path| path.contains('*') || path.starts_with('/')) {
            Some(format!("write {path:?} with no wildcard and no first slash, such as \"META-INF/services/\""))
        } else {
            let name = whole.find(|name| name.ends_with('.'))?;
            Some(format!("write {name:?} without its last dot, or list it under prefixes"))
        }
    }
}
