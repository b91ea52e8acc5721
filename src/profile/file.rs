//! The TOML form of a profile.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Capability, Exception, NullParent, Profile, Source};
use crate::input::{FileError, read_text, read_toml};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ProfileFile {
    version: Option<Spanned<u32>>,
    #[serde(default, with = "optional_order")]
    order: Option<Vec<Source>>,
    #[serde(default, with = "optional_order")]
    resource_order: Option<Vec<Source>>,
    #[serde(default)]
    null_parent: NullParent,
    #[serde(default)]
    except: Vec<Spanned<Exception>>,
    #[serde(default)]
    capabilities: BTreeMap<Capability, bool>,
}

impl Profile {
    /// Reads a profile file.
    ///
    /// # Errors
    /// If it cannot be read or is not a profile.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_toml(path, &read_text(path)?)
    }

    /// Parses `text`; `path` only labels errors.
    ///
    /// # Errors
    /// If it is not a profile.
    pub fn from_toml(path: &Path, text: &str) -> Result<Self, FileError> {
        let file: ProfileFile = read_toml(path, text)?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() != VERSION) {
            let cause = format!("profile version {version} is not {VERSION}, the one this loadercheck reads");
            return Err(FileError::at(path, text, Some(version.span().start), cause));
        }
        let mut profile = file.order.map_or_else(Self::parent_first, Self::new).null_parent(file.null_parent);
        profile.resource_order = file.resource_order;
        for exception in file.except {
            if let Some(cause) = fault(exception.get_ref()) {
                return Err(FileError::at(path, text, Some(exception.span().start), cause));
            }
            profile = profile.except(exception.into_inner());
        }
        let declare =
            |profile: Self, (capability, has)| if has { profile.with(capability) } else { profile.without(capability) };
        Ok(file.capabilities.into_iter().fold(profile, declare))
    }

    /// The text of the profile's file, with a comment on each part.
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        let mut add = |comment: &str, body: String| text += &format!("\n# {comment}\n{body}");
        add("Where the loader looks for a class, in order.", entry("order", &self.order));
        if let Some(order) = &self.resource_order {
            add("Where it looks for a resource.", entry("resource-order", order));
        }
        add("What a null parent means: bootstrap, system or refused.", entry("null-parent", &self.null_parent));
        if !self.exceptions.is_empty() {
            add("Names with an order of their own. The first match decides.", entry("except", &self.exceptions));
        }
        let stated = self.declared | self.denied;
        let capabilities: BTreeMap<_, _> = stated.iter().map(|each| (each, self.declared.contains(each))).collect();
        add("Rules that need a capability set to false are skipped.", entry("capabilities", &capabilities));
        text
    }
}

fn entry(key: &str, value: &impl Serialize) -> String {
    toml::to_string(&BTreeMap::from([(key, value)])).expect("profiles have only TOML types")
}

fn fault(exception: &Exception) -> Option<String> {
    let mut packages = exception.packages.iter().chain(&exception.exact_packages);
    if !exception.resources.is_empty() && exception.resource_order.is_none() {
        Some("an exception with resources needs a resource-order".into())
    } else if exception.patterns().next().is_none() && (exception.resources.is_empty() || exception.order.is_some()) {
        Some("this exception needs prefixes, packages or exact-packages".into())
    } else if exception.order.is_none() && exception.resource_order.is_none() {
        Some("this exception needs an order or a resource-order".into())
    } else if let Some(pattern) = exception.patterns().find(|pattern| pattern.contains(['*', '/'])) {
        Some(format!("write {pattern:?} with dots and no wildcard, such as \"org.example\""))
    } else {
        let package = packages.find(|package| package.ends_with('.'))?;
        Some(format!("write the package {package:?} without its last dot, or list it under prefixes"))
    }
}

/// An order is a list of sources, or the name of a common one.
pub(super) mod optional_order {
    use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
    use serde::de::{Error, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Profile, Source};

    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Named {
        ParentFirst,
        ChildFirst,
    }

    struct OrderVisitor;

    impl<'de> Visitor<'de> for OrderVisitor {
        type Value = Vec<Source>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("\"parent-first\", \"child-first\" or a list such as [\"self\", \"parent\"]")
        }

        fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
            Ok(match Named::deserialize(StrDeserializer::<E>::new(name))? {
                Named::ParentFirst => Profile::parent_first().order,
                Named::ChildFirst => Profile::child_first().order,
            })
        }

        fn visit_seq<A: SeqAccess<'de>>(self, sources: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(sources))
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Source>>, D::Error> {
        deserializer.deserialize_any(OrderVisitor).map(Some)
    }

    pub fn serialize<S: Serializer>(order: &Option<Vec<Source>>, serializer: S) -> Result<S::Ok, S::Error> {
        order.serialize(serializer)
    }
}
