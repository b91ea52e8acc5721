//! Compares what a class says of where it came from: its package, its code source and its signers.

use percent_encoding::percent_decode_str;

use super::compare::Comparer;
use super::describe::Describer;
use crate::history::{Observation, Origin};
use crate::profile::Capability;
use crate::rules::{Aspect, Expected, Symptom};
use crate::scenario::Manifest;
use crate::scenario::names::{folder, package};

impl Comparer<'_> {
    /// The class came from entry `source`, and its package from `manifest_of` if that is known.
    pub fn origin(
        &mut self,
        source: usize,
        manifest_of: Option<usize>,
        is_new: bool,
        seen: &Observation,
    ) -> Option<()> {
        let (target, origin) = (self.model.target, seen.origin.as_deref()?);
        let package = package(&seen.loads.first()?.class()?.name);
        if let Some(entry) = manifest_of.filter(|_| !package.is_empty() && target.has(Capability::PackageAttributes)) {
            self.attributes(entry, package, origin);
            if let Some(lookup) = seen.package {
                let right = lookup.found && lookup.listed && !(is_new && lookup.known_before);
                let detail = |_: &Self| (Expected::KnownPackage { is_new }, Describer::package_lookup(lookup));
                self.compare(Aspect::PackageLookup, (!right).then_some(Symptom::Wrong), detail);
            }
        }
        if target.has(Capability::CodeSource) {
            self.code_source(source, origin, seen.beside_source.as_deref());
        }
        let (signers, due) = (
            seen.signers.as_deref()?,
            match self.model.real_jar(source) {
                Some(jar) => target.jars.as_ref()?.signers(jar)?.to_vec(),
                None => {
                    self.model.layout.entries[source].signer.iter().map(|signer| signer.name().to_owned()).collect()
                }
            },
        );
        let wrong = signers.iter().any(|names| *names != due);
        if target.has(Capability::Signers) && (wrong || !due.is_empty()) {
            let detail = |_: &Self| (Expected::SignedBy(due), Describer::signers(signers));
            self.compare(Aspect::Signers, wrong.then_some(Symptom::Wrong), detail);
        }
        Some(())
    }

    fn attributes(&mut self, entry: usize, package: &str, origin: &Origin) {
        let manifest = &self.model.layout.entries[entry].manifest;
        let generated = || Manifest::PACKAGE_KEYS.map(|key| manifest.value(entry, key, Some(package)));
        let attributes = self.model.real_jar(entry).map_or_else(generated, |jar| jar.attributes(package));
        let sealed = self.model.seals(entry, package);
        let wrong = attributes != origin.attributes || sealed != origin.sealed;
        if wrong || *manifest != Manifest::default() {
            let detail =
                |_: &Self| (Expected::Package { attributes: Box::new(attributes), sealed }, Describer::package(origin));
            self.compare(Aspect::Package, wrong.then_some(Symptom::Wrong), detail);
        }
    }

    fn code_source(&mut self, source: usize, origin: &Origin, beside: Option<&str>) {
        let (due, on_jvm) =
            (decoded(&self.describer.staged.locations[source].url), self.model.target.has(Capability::JavaApi));
        // A loader may give the real path of a link.
        let unlinked = |location: &str| location.replace(".target", "").replace(":///", ":/");
        let due = unlinked(&due);
        let is_place = origin.code_source.as_deref().is_some_and(|given| match on_jvm {
            true => unlinked(&decoded(given)) == due,
            false => [given, &decoded(given)].iter().any(|spelling| bare(&unlinked(spelling)) == bare(&due)),
        });
        // Programs make a `File` of it, and look for others beside it.
        let resolves = !on_jvm || beside.is_some_and(|uri| unlinked(&decoded(uri)) == format!("{}x", folder(&due)));
        self.compare(Aspect::CodeSource, (!(is_place && resolves)).then_some(Symptom::Wrong), |comparer| {
            let note = if is_place { ", which is no URI that names resolve against" } else { "" };
            (Expected::CodeSource(source), comparer.describer.code_source(origin) + note)
        });
    }
}

fn decoded(url: &str) -> String {
    percent_decode_str(url).decode_utf8_lossy().into_owned()
}

/// A location without the marks that adapters may or may not put around it.
fn bare(url: &str) -> String {
    let url = url.replace('\\', "/");
    url.trim_start_matches("jar:").trim_start_matches("file:").trim_end_matches("!/").trim_matches('/').to_owned()
}
