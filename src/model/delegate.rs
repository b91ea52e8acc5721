//! Where a request for a class goes: through each loader's sources, in their declared order.

use super::builtin::HTTP_CLIENT;
use super::state::{Def, DefId, Model, NOT_FOUND, Outcome};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::profile::{Capability, NullParent, Source, hides_parent};
use crate::rules::Fact;
use crate::scenario::names::{class_file, package};
use crate::scenario::{Class, Parent};
use crate::stage::FileId;

/// Deeper than this, a default thread stack may overflow. Redirects in a ring end here too.
const MAX_DEPTH: usize = 60;
/// The steps that one request may take, since diamonds of failing supertypes multiply.
const MAX_TOUCHED: usize = 2_000;
pub const SUITE_ORDER: &[Source] = &[Source::Parent, Source::Own];

impl<'a> Model<'a> {
    /// A request from the VM, which records the loader as an initiator (JVMS 5.3.2).
    pub fn vm_request(&mut self, node: usize, name: &'a str) -> Outcome {
        if !self.facade
            && let Some(def) = self.binding(node, name).recorded
        {
            self.touch(node, name);
            return Ok(def);
        }
        let def = self.load(node, name)?;
        self.binding_mut(node, name).recorded = Some(def);
        Ok(def)
    }

    /// A call of `loadClass`.
    pub fn load(&mut self, node: usize, name: &'a str) -> Outcome {
        self.touch(node, name);
        if self.walk.depth > MAX_DEPTH || self.walk.touched.len() > MAX_TOUCHED {
            self.unsure(Unjudged::TooDeep);
            return NOT_FOUND;
        }
        let before = self.binding(node, name);
        let outcome = match self.own_class(node, before) {
            Some(def) => Ok(self.own_again(node, def)),
            None => {
                self.unsure_if(self.leans_on_closed(node), Unjudged::ClosedLoader);
                self.walk.depth += 1;
                let outcome = self.search(node, name);
                self.walk.depth -= 1;
                outcome
            }
        };
        // A loader may stand by an earlier answer, or look again.
        let earlier = before.recorded.or(before.answered.and_then(Result::ok));
        self.unsure_if(earlier.is_some_and(|earlier| outcome != Ok(earlier)), Unjudged::ChangedAnswer);
        self.note_if(before.answered == Some(NOT_FOUND) && outcome != NOT_FOUND, Fact::MissedBefore);
        let constrained = self.constraints.get(name).is_some_and(|loaders| loaders.contains(&node));
        self.unsure_if(
            constrained && outcome.is_ok_and(|def| self.defs[def].definer != Definer::Loader(node)),
            Unjudged::Constraint,
        );
        self.binding_mut(node, name).answered = Some(outcome);
        outcome
    }

    pub fn touch(&mut self, node: usize, name: &'a str) {
        self.walk.touched.push((node, name));
        self.walk.reaches_subject |= self.is_subject(node);
        self.unsure_if(self.tainted.contains(name), Unjudged::EarlierDoubt);
        // The JDK escapes astral characters wrongly in URLs.
        self.unsure_if(
            self.layout.facts.contains(Fact::Http) && name.contains(|c| c > '\u{ffff}'),
            Unjudged::AstralName,
        );
        self.unsure_if(self.doubtful.contains(name) && self.layout.guards(package(name)), Unjudged::LeftByFailure);
        self.unsure_if(
            !self.target.has(Capability::CaseSensitiveFiles) && self.layout.has_case_twin(&class_file(name)),
            Unjudged::CaseTwin,
        );
    }

    fn own_again(&mut self, node: usize, def: DefId) -> DefId {
        let Def { injected, file, .. } = self.defs[def];
        // A Java loader with a cache of its own need not know what was defined behind its back.
        self.unsure_if(injected && self.target.has(Capability::Jvm), Unjudged::Injected);
        let changed = file.is_some_and(|id| self.deleted[id.entry] || self.generations[id.entry] != id.generation);
        self.note_if(injected, Fact::Own);
        self.note_if(changed && self.is_subject(node), Fact::Outlived);
        self.note_if(self.nodes[node].closed && self.is_subject(node), Fact::Closed);
        def
    }

    fn search(&mut self, node: usize, name: &'a str) -> Outcome {
        if name.starts_with("java.") {
            return self.java_class(node, name);
        }
        let loader = &self.scenario.loaders[node];
        if loader.fails.iter().any(|failing| **failing == *name) {
            return Err(ErrorKind::IllegalState.into());
        }
        if let Some(redirect) = loader.redirects.iter().find(|redirect| *redirect.name == *name) {
            self.note(Fact::NotATree);
            return self.load(redirect.to, name);
        }
        let order = if loader.suite { SUITE_ORDER } else { self.target.profile.class_order(name) };
        if hides_parent(order) {
            self.unsure_if(self.is_troublesome_above(node, name), Unjudged::HiddenAndBroken);
            self.note_if(self.is_held_above(node, self.layout.class_candidates(name), name), Fact::Hidden);
        }
        let mut answers = order.iter().map(|&source| {
            let outcome = self.ask(node, source, name);
            let is_final_miss = outcome == NOT_FOUND && self.owns(node, source, package(name));
            self.note_if(is_final_miss && !self.layout.class_candidates(name).is_empty(), Fact::OwnedPackage);
            (outcome != NOT_FOUND || is_final_miss).then_some((source, outcome))
        });
        let (source, outcome) = answers.find_map(|answer| answer).unwrap_or((Source::Own, NOT_FOUND));
        if !loader.suite && !matches!(source, Source::Own | Source::OwnIfAbsent | Source::ParentCopy) {
            self.note(if outcome.is_ok() { Fact::Delegated } else { Fact::ParentError });
        }
        // Loaders may or may not protect the JDK's classes outside `java.`.
        let in_jdk = self.builtin(name).is_some_and(|class| class.definer == Definer::Bootstrap);
        self.unsure_if(
            in_jdk && !outcome.is_ok_and(|def| self.defs[def].builtin.is_some()),
            Unjudged::JdkClassOutOfReach,
        );
        outcome
    }

    /// A loader may hide a class by asking its parent and dropping the answer, and then meets the parent's errors.
    fn is_troublesome_above(&self, node: usize, name: &str) -> bool {
        self.scenario.chain(node).skip(1).any(|ancestor| {
            let mut copies = self.copies(ancestor, self.layout.class_candidates(name), name);
            let may_fail =
                |class: &Class| class.defect.is_some() || class.damage.is_some() || class.supertypes().next().is_some();
            self.scenario.loaders[ancestor].fails.iter().any(|failing| **failing == *name)
                || copies.any(|(_, file)| {
                    may_fail(self.layout.class(file.entry, file.file)) || self.layout.guards_packages()
                })
        })
    }

    fn ask(&mut self, node: usize, source: Source, name: &'a str) -> Outcome {
        let siblings = &self.scenario.loaders[node].siblings;
        let first = |outcome: &Outcome| *outcome != NOT_FOUND;
        match source {
            Source::Own | Source::OwnIfAbsent => self.own_path(node, name),
            Source::Parent => match self.parent(node, self.target.profile.null_parent) {
                Parent::Loader(parent) => {
                    // Only on a JVM do children call another method than callers do.
                    self.note_if(self.is_subject(parent) && self.target.has(Capability::Jvm), Fact::AsParent);
                    self.load(parent, name)
                }
                root => self.builtin_class(name, root),
            },
            Source::Siblings => {
                siblings.iter().map(|&sibling| self.load(sibling, name)).find(first).unwrap_or(NOT_FOUND)
            }
            Source::SiblingPaths => {
                siblings.iter().map(|&sibling| self.sibling_path(sibling, name)).find(first).unwrap_or(NOT_FOUND)
            }
            Source::Imports => self.exporter(node, package(name)).map_or(NOT_FOUND, |exporter| {
                self.note(Fact::Imported);
                self.load(exporter, name)
            }),
            Source::Jdk => self.builtin_class(name, Parent::Null),
            Source::Application => self.builtin_class(name, Parent::Application),
            Source::ParentCopy => self.parent_copy(node, name),
        }
    }

    /// The parent that a loader really uses, if a null one has this `meaning`.
    pub fn parent(&mut self, node: usize, meaning: NullParent) -> Parent {
        let parent = self.scenario.loaders[node].parent;
        if parent != Parent::Null || !self.is_subject(node) {
            return parent;
        }
        self.note_if(self.target.has(Capability::ApplicationLoader), Fact::NullParent);
        self.unsure_if(self.target.profile.null_parent == NullParent::Refused, Unjudged::NotDeclared);
        if meaning == NullParent::System { Parent::Application } else { Parent::Null }
    }

    fn builtin_class(&mut self, name: &'a str, root: Parent) -> Outcome {
        let Some(class) = self.builtin(name) else { return NOT_FOUND };
        if class.definer == Definer::Application && root == Parent::Null {
            return NOT_FOUND;
        }
        self.note(if class.definer == Definer::Application { Fact::ApplicationPath } else { Fact::CoreClass });
        self.note_if(
            class.definer != Definer::Application && !self.layout.class_candidates(name).is_empty(),
            Fact::JdkShadow,
        );
        Ok(self.shared_def(Def { builtin: Some(class), ..Def::new(name, class.definer) }))
    }

    /// The one class with this name and, for an array, this element.
    pub fn shared_def(&mut self, def: Def<'a>) -> DefId {
        let key = (def.name, def.supers.first().copied());
        self.shared.get(&key).copied().unwrap_or_else(|| {
            let id = self.add(def);
            self.shared.insert(key, id);
            id
        })
    }

    fn java_class(&mut self, node: usize, name: &'a str) -> Outcome {
        let root = self.scenario.chain(node).last().unwrap_or(node);
        let root = self.parent(root, self.target.profile.null_parent);
        let order = &self.target.profile.order;
        let may_lack_platform = root == Parent::Null || hides_parent(order) && !order.contains(&Source::Application);
        self.unsure_if(name == HTTP_CLIENT && self.target.release < 11, Unjudged::UnknownClass);
        match self.builtin(name) {
            // Since Java 9, a null parent does not reach the platform loader.
            Some(class) => {
                self.unsure_if(class.definer == Definer::Platform && may_lack_platform, Unjudged::JdkClassOutOfReach);
                self.note_if(!self.layout.class_candidates(name).is_empty(), Fact::JavaPackage);
            }
            None if package(name) != "java.p" => self.unsure(Unjudged::UnknownClass),
            None if !self.layout.class_candidates(name).is_empty() => {
                self.note_java_package();
                // The attempt may have defined the package, which a seal could trip over.
                return Err(ErrorKind::NotFound | ErrorKind::Security);
            }
            None => {}
        }
        self.builtin_class(name, root)
    }

    /// A subject with no JDK has none to shadow, and must keep out of its packages all the same.
    pub fn note_java_package(&mut self) {
        self.note(Fact::JavaPackage);
        self.note_if(self.target.has(Capability::JdkClasses), Fact::JdkShadow);
    }

    fn own_path(&mut self, node: usize, name: &'a str) -> Outcome {
        let candidates = self.layout.class_candidates(name);
        self.note_path(node, candidates, name);
        let Some((slot, file)) = self.copies(node, candidates, name).next() else { return NOT_FOUND };
        let mut earlier = self.nodes[node].slots.iter().take_while(|other| other.entry != slot.entry);
        let split = earlier.any(|other| self.layout.has_package(other.entry, package(name)));
        self.note_if(split && self.is_subject(node), Fact::SplitPackage);
        self.define(node, FileId { entry: slot.entry, generation: slot.generation, file: file.file })
    }

    fn sibling_path(&mut self, sibling: usize, name: &'a str) -> Outcome {
        self.touch(sibling, name);
        self.unsure_if(self.leans_on_closed(sibling), Unjudged::ClosedLoader);
        match self.binding(sibling, name).recorded {
            Some(def) if self.defs[def].definer == Definer::Loader(sibling) => Ok(def),
            Some(_) => {
                self.unsure(Unjudged::ChangedAnswer);
                NOT_FOUND
            }
            None => self.own_path(sibling, name),
        }
    }

    fn parent_copy(&mut self, node: usize, name: &'a str) -> Outcome {
        // The copy is read through a URL, and the JDK cannot open one with an astral character.
        self.unsure_if(name.contains(|c| c > '\u{ffff}'), Unjudged::AstralName);
        let mut found = Vec::new();
        self.find_resources_in(node, Source::Parent, &class_file(name), &mut found);
        match found.first() {
            Some(Some(id)) => self.define(node, *id),
            Some(None) => {
                self.unsure(Unjudged::UnknownClass);
                NOT_FOUND
            }
            None => NOT_FOUND,
        }
    }
}
