//! Packages: their manifest attributes and their seals.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::entry::Entry;
use super::error::LoadError;
use super::manifest::Manifest;

/// What `java.lang.Package` reports. The first class that a loader defines in a package decides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Package {
    /// The name, with dots; empty for the unnamed package.
    pub name: String,
    /// The manifest's `Specification-Title`.
    pub specification_title: Option<String>,
    /// The manifest's `Specification-Version`.
    pub specification_version: Option<String>,
    /// The manifest's `Specification-Vendor`.
    pub specification_vendor: Option<String>,
    /// The manifest's `Implementation-Title`.
    pub implementation_title: Option<String>,
    /// The manifest's `Implementation-Version`.
    pub implementation_version: Option<String>,
    /// The manifest's `Implementation-Vendor`.
    pub implementation_vendor: Option<String>,
    /// Whether every class of the package must come from one jar.
    pub sealed: bool,
}

impl Package {
    fn new(name: &str, manifest: Option<&Manifest>) -> Self {
        let Some(manifest) = manifest.filter(|_| !name.is_empty()) else {
            return Self { name: name.to_owned(), ..Self::default() };
        };
        let section = name.replace('.', "/") + "/";
        let value = |key| manifest.attribute(&section, key).map(str::to_owned);
        Self {
            name: name.to_owned(),
            specification_title: value("specification-title"),
            specification_version: value("specification-version"),
            specification_vendor: value("specification-vendor"),
            implementation_title: value("implementation-title"),
            implementation_version: value("implementation-version"),
            implementation_vendor: value("implementation-vendor"),
            sealed: value("sealed").is_some_and(|value| value.eq_ignore_ascii_case("true")),
        }
    }
}

/// The class path entry that a class was read from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub entry: &'a Entry,
    pub manifest: Option<&'a Manifest>,
}

struct Defined {
    package: Arc<Package>,
    first_entry: Option<Entry>,
}

/// The packages that one loader has defined.
#[derive(Default)]
pub struct Packages(Mutex<HashMap<String, Defined>>);

impl Packages {
    /// Defines a package if it is new, and checks that a class from `origin` may join it. As in
    /// Java, seals do not bind classes that come from outside the class path.
    pub fn join(&self, name: &str, origin: Option<Origin>) -> Result<Arc<Package>, LoadError> {
        let mut packages = self.0.lock().unwrap();
        let Some(Defined { package, first_entry }) = packages.get(name) else {
            let package = Arc::new(Package::new(name, origin.and_then(|origin| origin.manifest)));
            let first_entry = origin.map(|origin| origin.entry.clone());
            packages.insert(name.to_owned(), Defined { package: package.clone(), first_entry });
            return Ok(package);
        };
        let elsewhere = origin.filter(|origin| first_entry.as_ref() != Some(origin.entry));
        if elsewhere.is_some_and(|origin| package.sealed || Package::new(name, origin.manifest).sealed) {
            return Err(LoadError::Security(format!("sealed package {name} is split")));
        }
        Ok(package.clone())
    }
}
