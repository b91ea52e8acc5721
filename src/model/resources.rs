//! Which copies of a resource a loader serves.

use super::builtin::application_resource;
use super::delegate::SUITE_ORDER;
use super::layout::facts_where;
use super::state::Model;
use super::unjudged::Unjudged;
use crate::profile::{Capability, Source, hides_parent};
use crate::rules::Fact;
use crate::scenario::names::{DECOY_NAME, DECOY_PATH, SERVICES, folder, is_storable, is_unusual};
use crate::scenario::{Entry, EntryKind, Parent};
use crate::stage::FileId;

/// Diamonds of siblings multiply the ways to one file.
const MAX_VISITS: usize = 2_000;

/// Whether the JDK or the subject may have a file of its own under this name.
fn is_foreign(name: &str) -> bool {
    name.starts_with("java") && !name.starts_with("javax/p/") && !name.starts_with("javafoo/")
        || name.starts_with("META-INF/")
            && !["META-INF/services/p.", "META-INF/x", SERVICES].iter().any(|ours| name.starts_with(ours))
}

/// `p/q/r.txt` gives `p.q`.
fn package_of(resource: &str) -> String {
    folder(resource).trim_end_matches('/').replace('/', ".")
}

impl Model<'_> {
    /// Every copy, as often as it is reached. `None` is the copy on the application path.
    pub fn resource_request(&mut self, node: usize, name: &str) -> Vec<Option<FileId>> {
        let escape = name.contains(DECOY_NAME) || name.contains(DECOY_PATH);
        self.unsure_if(!self.target.has(Capability::Resources), Unjudged::NotDeclared);
        self.unsure_if(
            !self.target.has(Capability::CaseSensitiveFiles) && self.layout.has_case_twin(name),
            Unjudged::CaseTwin,
        );
        self.unsure_if(!self.target.has(Capability::ClassFiles) && name.ends_with(".class"), Unjudged::NotDeclared);
        if escape {
            self.unsure_if(self.layout.facts.contains(Fact::Http), Unjudged::OddResourceName);
        } else {
            let odd = !is_storable(name);
            let may_find = if odd { self.may_spell_something(name) } else { self.layout.is_folder(name) };
            self.note_if(odd || may_find, Fact::OddName);
            self.unsure_if(may_find, Unjudged::OddResourceName);
            self.unsure_if((odd || may_find) && !self.target.has(Capability::ResourceSpellings), Unjudged::NotDeclared);
            // The JDK keeps a jar whose URL it has failed to read.
            self.jar_left_cached |= may_find;
            self.unsure_if(name.contains(|c| c > '\u{ffff}'), Unjudged::AstralName);
            self.unsure_if(is_foreign(name), Unjudged::ForeignResource);
        }
        let mut found = Vec::new();
        self.find_resources(node, name, &mut found);
        self.walk.facts |= facts_where([
            (escape, Fact::Escape),
            (found.is_empty(), Fact::Miss),
            (found.len() > 1, Fact::Shadowed),
            (name.ends_with(".class"), Fact::ClassFileResource),
            (!escape && is_unusual(name) && !self.walk.facts.contains(Fact::OddName), Fact::UnusualName),
            (!name.is_ascii(), Fact::NonAscii),
        ]);
        let is_changed_jar = |(index, entry): (usize, &Entry)| {
            entry.kind == EntryKind::Jar && (self.deleted[index] || self.generations[index] > 0)
        };
        let in_changed_jar = self.walk.unsure.contains(Unjudged::ChangedEntry)
            && self.layout.entries.iter().enumerate().any(is_changed_jar);
        self.unsure_if(
            in_changed_jar || self.walk.unsure.contains(Unjudged::ClosedLoader),
            Unjudged::ResourceAfterChange,
        );
        self.urls_opened = true;
        self.jar_left_cached |= self.nodes[node].closed && self.walk.facts.contains(Fact::Delegated);
        found
    }

    /// Whether a loader that tidies `name`, or a server, could take it for a file or a folder.
    fn may_spell_something(&self, name: &str) -> bool {
        let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let tidy = parts.join("/");
        let is_known = self.layout.is_folder(&tidy) || !self.layout.resource_candidates(&tidy).is_empty();
        let is_ours =
            ["a", "z", "p/", "q/", "r."].iter().any(|start| tidy.starts_with(start)) && !tidy.starts_with("app");
        is_known || !is_ours || parts.contains(&"..") || self.layout.facts.contains(Fact::Http)
    }

    fn find_resources(&mut self, node: usize, name: &str, found: &mut Vec<Option<FileId>>) {
        self.walk.depth += 1;
        if self.walk.depth > MAX_VISITS {
            self.unsure(Unjudged::TooDeep);
            return;
        }
        self.walk.reaches_subject |= self.is_subject(node);
        self.unsure_if(self.leans_on_closed(node), Unjudged::ClosedLoader);
        let earlier = found.len();
        let order = if self.is_subject(node) { self.target.profile.resource_order(name) } else { SUITE_ORDER };
        let is_hidden = hides_parent(order) && self.is_held_above(node, self.layout.resource_candidates(name), name);
        self.note_if(is_hidden, Fact::Hidden);
        for &source in order {
            let before = found.len();
            if source == Source::OwnIfAbsent && before > earlier {
                continue;
            }
            self.find_resources_in(node, source, name, found);
            let own = matches!(source, Source::Own | Source::OwnIfAbsent);
            self.note_if(self.is_subject(node) && !own && found.len() > before, Fact::Delegated);
            if source == Source::Imports && self.resource_exporter(node, name).is_some() {
                self.note_if(
                    found.len() == before && !self.layout.resource_candidates(name).is_empty(),
                    Fact::OwnedPackage,
                );
                break;
            }
        }
    }

    pub fn find_resources_in(&mut self, node: usize, source: Source, name: &str, found: &mut Vec<Option<FileId>>) {
        let siblings = &self.scenario.loaders[node].siblings;
        match source {
            Source::Own | Source::OwnIfAbsent => self.own_resources(node, name, found),
            Source::Parent | Source::ParentCopy => match self
                .parent(node, self.target.profile.resource_null_parent.unwrap_or(self.target.profile.null_parent))
            {
                Parent::Loader(parent) => self.find_resources(parent, name, found),
                Parent::Application => self.find_resources_in(node, Source::Application, name, found),
                Parent::Null => {}
            },
            Source::Siblings => siblings.iter().for_each(|&sibling| self.find_resources(sibling, name, found)),
            Source::SiblingPaths => siblings.iter().for_each(|&sibling| self.own_resources(sibling, name, found)),
            Source::Imports => {
                if let Some(exporter) = self.resource_exporter(node, name) {
                    self.note(Fact::Imported);
                    self.find_resources(exporter, name, found);
                }
            }
            Source::Application => found.extend(application_resource(name).map(|_| None)),
            Source::Jdk => {}
        }
    }

    /// Named modules import no resources.
    fn resource_exporter(&mut self, node: usize, name: &str) -> Option<usize> {
        if self.target.has(Capability::NamedModules) { None } else { self.exporter(node, &package_of(name)) }
    }

    fn own_resources(&mut self, node: usize, name: &str, found: &mut Vec<Option<FileId>>) {
        let candidates = self.layout.resource_candidates(name);
        if self.is_subject(node) && self.target.has(Capability::NamedModules) {
            let (package, copies) = (package_of(name), self.copies(node, candidates, name).count());
            self.unsure_if(copies > 1, Unjudged::ModuleOrder);
            if copies > 0 && self.module_of(node, &package).is_some_and(|module| !module.descriptor.opens(&package)) {
                self.note(Fact::Encapsulated);
                if !name.ends_with(".class") {
                    return;
                }
            }
        }
        self.note_path(node, candidates, name);
        // The JDK keeps a jar that was read through a URL, even once it has been replaced.
        self.unsure_if(
            self.urls_stale && self.nodes[node].slots.iter().any(|slot| slot.facts.contains(Fact::Redeployed)),
            Unjudged::JarCache,
        );
        let damaged = self.copies(node, candidates, name).any(|(_, file)| file.damaged);
        self.unsure_if(damaged, Unjudged::DamagedFile);
        self.jar_left_cached |= damaged;
        let added = self.copies(node, candidates, name).any(|(slot, _)| slot.facts.contains(Fact::AddedEntry));
        self.unsure_if(added && self.urls_opened && !self.target.has(Capability::ForgetsMisses), Unjudged::NotDeclared);
        for (slot, file) in self.copies(node, candidates, name) {
            let id = FileId { entry: slot.entry, generation: slot.generation, file: file.file };
            found.extend(std::iter::repeat_n(Some(id), slot.times));
        }
    }
}
