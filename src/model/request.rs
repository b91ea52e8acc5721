//! What a step's own request for a class gives, by its route, and the situation that it is made in.

use super::builtin::builtin;
use super::layout::facts_where;
use super::state::{Binding, Def, DefId, Model, NOT_FOUND, Outcome};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::rules::Fact;
use crate::scenario::Route;
use crate::scenario::names::{Element, array_element, is_binary_name, is_java_name, is_storable, is_unusual, package};

impl<'a> Model<'a> {
    pub fn request(&mut self, node: usize, name: &'a str, route: Route) -> Outcome {
        self.walk.facts |= match route {
            Route::Direct | Route::Reentrant => enumset::EnumSet::new(),
            Route::Locked => Fact::Locked.into(),
            Route::Growing => Fact::Growing.into(),
            Route::Resolve => Fact::ResolveFlag.into(),
            Route::Child => Fact::AsParent.into(),
            Route::ForName => Fact::ForName.into(),
            Route::Module => Fact::Module.into(),
        };
        if is_binary_name(name) {
            // No file can have it, and a URL with it may not lead to the entry.
            let is_unwritable = !is_storable(name);
            self.note_if(is_unwritable, Fact::OddName);
            self.unsure_if(is_unwritable && self.layout.facts.contains(Fact::Http), Unjudged::OddNameReachesFile);
            return self.class_request(node, name, route);
        }
        self.touch(node, name);
        match array_element(name) {
            Some(element) => {
                // `loadClass` need not know arrays, though a loader that calls `forName` does.
                self.unsure_if(route != Route::ForName, Unjudged::ArrayByLoadClass);
                self.array(node, name, element)
            }
            None => {
                self.note(Fact::OddName);
                self.unsure_if(self.leans_on_closed(node), Unjudged::ClosedLoader);
                // A file that the name happens to reach may define its package before it fails.
                self.unsure_if(route == Route::Module, Unjudged::ModuleRoute);
                self.unsure_if(self.layout.guards_packages(), Unjudged::OddNameReachesFile);
                self.doubtful_near(name);
                Err(ErrorKind::NotFound | ErrorKind::NoClassDef)
            }
        }
    }

    /// `p/A` and `p..A` reach the file of `p.A`, which may be broken in ways of its own.
    fn doubtful_near(&mut self, name: &str) {
        let parts: Vec<_> = name.split(['.', '/']).filter(|part| !part.is_empty()).collect();
        let files = self.layout.class_candidates(&parts.join("."));
        let unusual = |class: &crate::scenario::Class| {
            class.defect.is_some()
                || class.damage.is_some()
                || class.major_version() != 52
                || class.name.starts_with("java.")
        };
        self.unsure_if(
            name.starts_with("java.") || files.iter().any(|file| unusual(self.layout.class(file.entry, file.file))),
            Unjudged::OddNameReachesFile,
        );
    }

    fn array(&mut self, node: usize, name: &'a str, element: Element<'a>) -> Outcome {
        let mut def = Def::new(name, Definer::Bootstrap);
        match element {
            Element::Primitive => self.note(Fact::PrimitiveArray),
            Element::Class(element) => {
                self.note(Fact::Array);
                let element = self.class_request(node, element, Route::ForName)?;
                (def.definer, def.supers) = (self.defs[element].definer, vec![element]);
            }
        }
        Ok(self.shared_def(def))
    }

    fn class_request(&mut self, node: usize, name: &'a str, route: Route) -> Outcome {
        let binding = self.binding_mut(node, name);
        let before = std::mem::replace(binding, Binding { asked: true, ..*binding });
        let known_defs = self.defs.len();
        let outcome = match route {
            Route::ForName => self.vm_request(node, name),
            _ => self.load(node, name),
        };
        if route == Route::Module {
            // The module API never delegates, so only a class that is the loader's own either way is judged.
            self.unsure_if(outcome.ok() != self.defined(node, name) || outcome.is_err(), Unjudged::ModuleRoute);
            self.unsure_if(self.facade, Unjudged::Facade);
            self.unsure_if(self.nodes[node].closed, Unjudged::ClosedLoader);
        }
        if route == Route::Reentrant {
            let parent = self.scenario.loaders[node].parent.index().filter(|&parent| !self.is_subject(parent));
            let asks_parent = parent.is_some_and(|parent| self.walk.touched.contains(&(parent, name)));
            self.note_if(asks_parent, Fact::Reentered);
            // The inner call may fail where the outer one then tries again, and a loader that hides may ask all the same.
            self.unsure_if(outcome.is_err() || !asks_parent, Unjudged::ReentryFails);
        }
        let earlier = if before.asked { before.answered } else { None };
        self.walk.facts |= self.name_facts(name)
            | self.holder_facts(node, name, outcome)
            | facts_where([
                (matches!(earlier, Some(Ok(_))), Fact::Repeat),
                (earlier.is_some_and(|earlier| earlier.is_err() && earlier != NOT_FOUND), Fact::RepeatedFailure),
                (
                    !before.asked && outcome.is_ok_and(|def| def < known_defs && self.defs[def].file.is_some()),
                    Fact::DefinedElsewhere,
                ),
            ]);
        outcome
    }

    fn name_facts(&self, name: &str) -> enumset::EnumSet<Fact> {
        let declared = self.target.profile.exceptions.iter().flat_map(|exception| exception.patterns());
        let mut special = declared.map(|pattern| pattern.trim_end_matches('.')).chain(["java"]);
        let lookalike = special.any(|start| name.strip_prefix(start).is_some_and(|rest| !rest.starts_with('.')));
        facts_where([
            (lookalike && builtin(name).is_none(), Fact::Lookalike),
            (is_unusual(name), Fact::UnusualName),
            (!is_java_name(name), Fact::VmName),
            (!name.is_ascii(), Fact::NonAscii),
            (package(name).is_empty(), Fact::DefaultPackage),
        ])
    }

    /// Who else has the name.
    fn holder_facts(&self, node: usize, name: &'a str, outcome: Outcome) -> enumset::EnumSet<Fact> {
        let mut facts = enumset::EnumSet::new();
        let mut within_reach = usize::from(builtin(name).is_some());
        let candidates = self.layout.class_candidates(name);
        if candidates.is_empty() {
            return facts_where([(outcome == NOT_FOUND, Fact::Miss)]);
        }
        let holds = |&other: &usize| self.copies(other, candidates, name).next().is_some();
        for other in (0..self.nodes.len()).filter(holds) {
            if self.scenario.chain(node).any(|each| each == other)
                || self.scenario.loaders[node].siblings.contains(&other)
            {
                within_reach += 1;
            } else if outcome == NOT_FOUND {
                let child = self.scenario.chain(other).any(|each| each == node);
                facts |= if child { Fact::HeldByChild } else { Fact::HeldBySibling };
            } else if self.defined(other, name).is_some_and(|twin| outcome != Ok(twin)) {
                facts |= Fact::Twin;
            }
        }
        let failed = outcome.is_err() && outcome != NOT_FOUND;
        let later = within_reach > 1 || self.walk.facts.contains(Fact::SeveralCopies);
        facts
            | facts_where([
                (within_reach > 1, Fact::Shadowed),
                (outcome == NOT_FOUND, Fact::Miss),
                (failed && later, Fact::LaterCopy),
            ])
    }

    /// A `define` step.
    pub fn inject(&mut self, node: usize, name: &'a str) -> Outcome {
        self.touch(node, name);
        if name.starts_with("java.") {
            self.note_java_package();
            return Err(ErrorKind::Security.into());
        }
        let binding = self.binding(node, name);
        self.unsure_if(self.facade, Unjudged::Facade);
        self.unsure_if(self.leans_on_closed(node), Unjudged::ClosedLoader);
        self.unsure_if(self.doubtful.contains(name), Unjudged::LeftByFailure);
        if binding.recorded.is_some() {
            self.note(Fact::Duplicate);
            return Err(ErrorKind::Linkage.into());
        }
        // A loader may have recorded its answer, or have loaded its own classes ahead of time.
        self.unsure_if(
            matches!(binding.answered, Some(Ok(_))) || self.holds_class(node, name),
            Unjudged::RecordedUnasked,
        );
        self.unsure_if(self.constraints.contains_key(name), Unjudged::Constraint);
        self.unsure_if(self.layout.guards_packages(), Unjudged::SealOfUnknownPackage);
        self.taint_doubtful();
        self.packages.entry((node, package(name))).or_insert(None);
        let def = self.add(Def { injected: true, ..Def::new(name, Definer::Loader(node)) });
        self.binding_mut(node, name).recorded = Some(def);
        Ok(def)
    }

    /// What `findLoadedClass` may give, and whether null will do as well.
    pub fn record(&mut self, node: usize, name: &'a str) -> (Option<DefId>, bool) {
        self.touch(node, name);
        let binding = self.binding(node, name);
        let unasked_own = binding.answered.is_none() && self.holds_class(node, name);
        let not_ours = !is_binary_name(name) || builtin(name).is_some() || name.starts_with("java.");
        self.unsure_if(self.facade, Unjudged::Facade);
        self.unsure_if(not_ours, Unjudged::RecordedUnasked);
        self.unsure_if(self.doubtful.contains(name), Unjudged::LeftByFailure);
        // A Java loader may load its own classes ahead of time (JVMS 5.3).
        self.unsure_if(unasked_own && self.target.has(crate::profile::Capability::Jvm), Unjudged::RecordedUnasked);
        (binding.recorded.or(binding.answered.and_then(Result::ok)), binding.recorded.is_none())
    }
}
