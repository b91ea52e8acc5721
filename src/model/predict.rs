//! Works out one step: what it should give, and what it does to the state.

use enumset::EnumSet;
use smallvec::SmallVec;

use super::execute::Return;
use super::layout::Layout;
use super::state::{DefId, Model, Outcome, Walk};
use super::unjudged::Unjudged;
use crate::profile::Target;
use crate::rules::{Expected, Fact};
use crate::scenario::names::{is_binary_name, package};
use crate::scenario::{Name, Route, Scenario, Step, Way};
use crate::stage::FileId;

/// What a step should give.
#[derive(Debug, Default)]
pub struct Prediction {
    /// For each class that it asks for.
    pub loads: SmallVec<[Outcome; 2]>,
    pub then: Then,
}

/// What it should give besides.
#[derive(Debug, Default)]
pub enum Then {
    #[default]
    Nothing,
    /// The entry of the class, and the entry whose manifest its package has.
    Origin {
        source: usize,
        package: Option<usize>,
        /// No loader had anything to do with its package before.
        is_new: bool,
    },
    Returns(Return),
    Assignable(bool),
    Record {
        class: Option<DefId>,
        or_null: bool,
    },
    Defines(Outcome),
    Copies(Vec<Option<FileId>>),
}

/// The facts of each step, without running any.
pub fn situations(scenario: &Scenario, layout: &Layout<'_>, target: &Target) -> Vec<EnumSet<Fact>> {
    let mut model = Model::new(scenario, layout, target, false);
    let facts = |step| {
        model.begin(step);
        model.predict(step);
        model.walk.facts | layout.facts
    };
    scenario.steps.iter().map(facts).collect()
}

/// Every loader that step `index` should ask, with the name.
pub fn touched(scenario: &Scenario, layout: &Layout<'_>, target: &Target, index: usize) -> Vec<(usize, Name)> {
    let mut model = Model::new(scenario, layout, target, false);
    for step in &scenario.steps[..=index] {
        model.begin(step);
        model.predict(step);
    }
    model.walk.touched_names()
}

/// For each step, what each of its requests should give, and then the class that its `run()` should return.
pub fn expectations(scenario: &Scenario, layout: &Layout<'_>, target: &Target) -> Vec<Vec<Expected>> {
    let mut model = Model::new(scenario, layout, target, false);
    let due = |step| {
        model.begin(step);
        let Prediction { mut loads, then } = model.predict(step);
        if let Then::Returns(Return::Class(outcome)) | Then::Defines(outcome) = then {
            loads.push(outcome);
        }
        loads.iter().map(|due| due.map_or_else(Expected::Throws, |def| Expected::Class(model.expected(def)))).collect()
    };
    scenario.steps.iter().map(due).collect()
}

impl<'a> Model<'a> {
    /// Builds the loaders of a step, which happens even if the adapter cannot do the step.
    pub fn begin(&mut self, step: &Step) {
        let mut touched = std::mem::take(&mut self.walk.touched);
        touched.clear();
        self.walk = Walk { touched, ..Walk::default() };
        match step {
            Step::Load { loader, .. } => self.build(*loader),
            _ => step.loaders().into_iter().for_each(|loader| self.build(loader)),
        }
    }

    pub fn predict(&mut self, step: &'a Step) -> Prediction {
        let mut loads = SmallVec::<[Outcome; 2]>::new();
        let mut load = |model: &mut Self, loader: usize, name: &'a str, route| {
            loads.push(model.request(loader, name, route));
            loads.last().and_then(|outcome| outcome.ok())
        };
        let then = match step {
            Step::Load { loader, name, route, interrupted, .. } => {
                self.note_if(*interrupted, Fact::Interrupted);
                load(self, *loader, name, *route);
                None
            }
            Step::Inspect { loader, name } => {
                // The subject's own classpath may have any other package, and a lookup may load a class (JVMS 5.3).
                let is_new = matches!(name.split('.').next(), Some("p" | "q"))
                    && !self.layout.is_real()
                    && self.tainted.is_empty()
                    && !self.urls_opened
                    && !self.packages.keys().any(|(_, known)| *known == package(name));
                load(self, *loader, name, Route::Direct).and_then(|def| self.origin(def, is_new))
            }
            Step::Run { loader, name } => {
                load(self, *loader, name, Route::Direct).and_then(|def| self.run(def)).map(Then::Returns)
            }
            Step::Cast { loader, name, to_loader, to_name } => {
                let pair = load(self, *loader, name, Route::Direct).zip(load(self, *to_loader, to_name, Route::Direct));
                match pair {
                    Some((from, to)) if is_binary_name(name) && is_binary_name(to_name) => {
                        Some(Then::Assignable(self.is_assignable(from, to)))
                    }
                    _ => None,
                }
            }
            Step::Race { threads } => {
                return self.race(threads, &[]);
            }
            Step::FindLoaded { loader, name } => {
                let (class, or_null) = self.record(*loader, name);
                Some(Then::Record { class, or_null })
            }
            Step::Define { loader, name } => Some(Then::Defines(self.inject(*loader, name))),
            Step::Resource { loader, name, interrupted } => {
                self.note_if(*interrupted, Fact::Interrupted);
                Some(Then::Copies(self.resource_request(*loader, name)))
            }
            Step::Use { loader, name, way } => {
                self.unsure_if(self.layout.facts.contains(Fact::Http), Unjudged::UseOverHttp);
                // The JDK's own ways go through its cache, and it leaves a jar open whose date it has read.
                self.jar_left_cached |= matches!(way, Way::Module | Way::Services | Way::Date);
                Some(Then::Copies(self.resource_request(*loader, name)))
            }
            _ => {
                self.change(step);
                None
            }
        };
        Prediction { loads, then: then.unwrap_or_default() }
    }

    fn origin(&self, def: DefId, is_new: bool) -> Option<Then> {
        let def = &self.defs[def];
        let (crate::history::Definer::Loader(node), source) = (def.definer, def.file?.entry) else { return None };
        let own = self.is_subject(node) && self.nodes[node].slots.iter().any(|slot| slot.entry == source);
        let package = self.packages.get(&(node, package(def.name))).copied().flatten();
        let package = package.or(self.layout.sole_holder(crate::scenario::names::package(def.name)));
        own.then_some(Then::Origin { source, package, is_new })
    }

    fn change(&mut self, step: &Step) {
        self.taint_doubtful();
        match *step {
            Step::AddEntry { loader, entry } => {
                self.walk.reaches_subject = self.is_subject(loader);
                self.unsure_if(self.nodes[loader].closed, Unjudged::ClosedLoader);
                self.note(Fact::AddedEntry);
                self.append(loader, entry, Fact::AddedEntry.into());
            }
            Step::Rewrite { entry } | Step::Delete { entry } => {
                self.deleted[entry] = matches!(step, Step::Delete { .. });
                self.generations[entry] += usize::from(!self.deleted[entry]);
                self.urls_stale |= self.urls_opened;
                for node in &mut self.nodes {
                    node.stale |= node.slots.iter().any(|slot| slot.entry == entry);
                }
            }
            Step::Dispose { loader } => self.nodes[loader].closed = true,
            Step::Release => {
                self.walk.reaches_subject =
                    (0..self.nodes.len()).any(|node| self.nodes[node].built && self.is_subject(node));
                // The JDK's own cache of jars cannot be emptied once the files have moved.
                self.unsure_if(
                    self.urls_opened && self.nodes.iter().any(|node| node.stale) || self.urls_stale,
                    Unjudged::JarCache,
                );
                self.unsure_if(self.jar_left_cached, Unjudged::JarCache);
            }
            Step::Collect { loader } => self.walk.reaches_subject = self.is_subject(loader),
            _ => {}
        }
    }
}
