//! A profile joined with what its subject can do.

use std::sync::Arc;

use enumset::EnumSet;

use super::{Capability, Profile, Source, hides_parent};
use crate::jars::Jars;

/// A profile joined with what the subject's adapter turned out to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// What the subject declares.
    pub profile: Profile,
    /// What can be tested.
    pub capabilities: EnumSet<Capability>,
    /// The Java release whose rules apply, such as 17.
    pub release: u16,
    /// The real jars that the user has given.
    pub(crate) jars: Option<Arc<Jars>>,
}

impl Target {
    /// A Java 17 subject that has every capability that `profile` does not deny, but named modules only if it
    /// declares them.
    pub fn new(profile: Profile) -> Self {
        let capabilities = !EnumSet::only(Capability::NamedModules);
        Self { capabilities, profile: Profile::default(), release: 17, jars: None }.declaring(profile)
    }

    /// What can be tested of a subject with these abilities that declares `profile`.
    pub(crate) fn declaring(self, profile: Profile) -> Self {
        use Capability as C;
        let mut has = (self.capabilities | profile.declared & C::opt_in()) - profile.denied;
        let imports = profile.orders().flatten().any(|source| *source == Source::Imports);
        for (capability, follows) in [
            (C::HiddenNames, profile.orders().any(|order| hides_parent(order))),
            (C::Imports, imports),
            (C::OwnedPackages, imports || has.contains(C::NamedModules) || !has.contains(C::PackageFallback)),
            (
                C::MeantParallel,
                !has.is_disjoint(C::Parallel | C::MeantParallel) && !profile.denied.contains(C::Parallel),
            ),
        ] {
            has = if follows { (has | capability) - profile.denied } else { has - capability };
        }
        // The module system itself refuses the first four.
        if has.contains(C::NamedModules) {
            has -= C::DefaultPackage | C::SplitPackages | C::JdkPackages | C::AnyExtension | C::Modules;
        }
        if !has.contains(C::ClassFiles) {
            has -= C::FormatChecks;
        }
        if !has.is_superset(C::Path | C::SplitPackages) {
            has -= C::AddEntry;
        }
        Self { capabilities: has, profile, ..self }
    }

    /// Whether `capability` can be tested.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    /// Whether a file can have this name.
    pub(crate) fn can_write(&self, name: &str) -> bool {
        name.is_ascii() || self.has(Capability::UnicodeFiles)
    }
}
