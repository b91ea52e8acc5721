//! Packages that have one owner: imports between siblings, and what named modules read, export and open.

use enumset::EnumSet;

use super::state::{DefId, Model};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::profile::{Capability, Source};
use crate::rules::Fact;
use crate::scenario::Module;
use crate::scenario::names::package;

/// A named module at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RunTimeModule<'a> {
    node: usize,
    entry: usize,
    pub descriptor: &'a Module,
}

impl<'a> Model<'a> {
    /// The first entry on a loader's own path that has classes in `package`.
    fn entry_with(&self, node: usize, package: &str) -> Option<usize> {
        let slot = self.nodes[node].slots.iter().filter(|slot| !slot.empty).find(|slot| {
            let entry = &self.layout.entries[slot.entry];
            // A descriptor lists the packages of late classes from the start.
            let is_listed = slot.generation > 0 || entry.module.is_some();
            entry.classes.iter().any(|class| (is_listed || !class.late) && self::package(&class.name) == package)
        });
        slot.filter(|_| !package.is_empty()).map(|slot| slot.entry)
    }

    /// The module in which `node` defines the classes of `package`, unless that is its unnamed one.
    pub fn module_of(&self, node: usize, package: &str) -> Option<RunTimeModule<'a>> {
        if !self.is_subject(node) || !self.target.has(Capability::NamedModules) {
            return None;
        }
        let entry = self.entry_with(node, package)?;
        Some(RunTimeModule { node, entry, descriptor: self.layout.entries[entry].module.as_ref()? })
    }

    /// The sibling from which `node` imports `package`.
    pub fn exporter(&mut self, node: usize, package: &str) -> Option<usize> {
        if !self.target.has(Capability::NamedModules) {
            let mut siblings = self.scenario.loaders[node].siblings.iter().copied();
            return siblings.find(|&sibling| self.entry_with(sibling, package).is_some());
        }
        let owners = self.scenario.through_siblings(node).filter_map(|sibling| self.module_of(sibling, package));
        let owners: Vec<_> = owners.collect();
        let slots = &self.nodes[node].slots;
        let is_read =
            |owner: &&RunTimeModule<'_>| slots.iter().any(|slot| self.layout.entries[slot.entry].requires(owner.entry));
        let exporter = owners.iter().filter(is_read).find(|owner| owner.descriptor.exports(package));
        if exporter.is_none() && !owners.is_empty() {
            self.note(if owners.iter().any(|owner| is_read(&owner)) { Fact::Unexported } else { Fact::Unread });
        }
        exporter.map(|owner| owner.node)
    }

    /// Whether the search for a class of `package` ends with `source`, found or not.
    pub fn owns(&mut self, node: usize, source: Source, package: &str) -> bool {
        match source {
            Source::Imports => self.exporter(node, package).is_some(),
            Source::Own | Source::OwnIfAbsent => {
                self.is_subject(node)
                    && !self.target.has(Capability::PackageFallback)
                    && self.entry_with(node, package).is_some()
            }
            _ => false,
        }
    }

    /// What keeps the class `name` of `node` from linking against `used`, as far as modules go (JVMS 5.4.4).
    pub fn module_errors(&mut self, node: usize, name: &str, used: DefId) -> EnumSet<ErrorKind> {
        let (user, used_name) = (self.module_of(node, package(name)), self.defs[used].name);
        let owner = match self.defs[used].definer {
            Definer::Loader(definer) => self.module_of(definer, package(used_name)),
            _ => None,
        };
        let Some(owner) = owner.filter(|&owner| Some(owner) != user) else {
            let in_base = ["java.lang", "java.util", "java.io", "javax.net"].contains(&package(used_name));
            self.unsure_if(user.is_some() && owner.is_none() && !in_base, Unjudged::ReadsUnnamed);
            return EnumSet::new();
        };
        let reads = user.is_none_or(|user| {
            let is_resolved = owner.node == node || self.scenario.through_siblings(node).any(|each| each == owner.node);
            is_resolved && user.descriptor.requires.contains(&owner.entry)
        });
        // At run time, a package that is open is exported too.
        let is_exported = owner.descriptor.exports(package(used_name)) || owner.descriptor.opens(package(used_name));
        self.note_if(!reads, Fact::Unread);
        self.note_if(reads && !is_exported, Fact::Unexported);
        if reads && is_exported { EnumSet::new() } else { ErrorKind::Access.into() }
    }
}
