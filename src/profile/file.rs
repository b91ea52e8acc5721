//! The TOML form of a profile.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Capability, Exception, NullParent, Profile, Source};
use crate::input::{FileError, read_text, read_toml};

const VERSION: u32 = 2;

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
    resource_null_parent: Option<NullParent>,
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
        if let Some(version) = file.version.as_ref().filter(|version| !(1..=VERSION).contains(version.get_ref())) {
            let cause =
                format!("profile version {version} is not one that this loadercheck reads, which are 1 to {VERSION}");
            return Err(FileError::at(path, text, Some(version.span().start), cause));
        }
        let mut profile = file.order.map_or_else(Self::parent_first, Self::new).null_parent(file.null_parent);
        profile.resource_order = file.resource_order;
        profile.resource_null_parent = file.resource_null_parent;
        for exception in file.except {
            if let Some(cause) = exception.get_ref().fault() {
                return Err(FileError::at(path, text, Some(exception.span().start), cause));
            }
            profile = profile.except(exception.into_inner());
        }
        if file.version.is_some_and(|version| *version.get_ref() == 1) {
            profile.migrate_from_version_1();
        }
        let declare =
            |profile: Self, (capability, has)| if has { profile.with(capability) } else { profile.without(capability) };
        Ok(file.capabilities.into_iter().fold(profile, declare))
    }

    /// There, an exception's `order` says nothing of resources: they go by the first that has a `resource-order`.
    fn migrate_from_version_1(&mut self) {
        let usual = self.resource_order.as_ref().unwrap_or(&self.order).clone();
        let Some(first) = self.exceptions.iter().position(|exception| exception.resource_order.is_none()) else {
            return;
        };
        let later = self.exceptions[first..].iter().filter(|exception| exception.resource_order.is_some());
        let for_resources: Vec<_> = later.map(|exception| Exception { order: None, ..exception.clone() }).collect();
        self.exceptions
            .iter_mut()
            .for_each(|exception| _ = exception.resource_order.get_or_insert_with(|| usual.clone()));
        self.exceptions.splice(first..first, for_resources);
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
        if let Some(meaning) = &self.resource_null_parent {
            add("What it means for resources.", entry("resource-null-parent", meaning));
        }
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
