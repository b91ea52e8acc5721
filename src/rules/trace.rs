//! A history laid out as a list of calls, with the indexes that let a law look back cheaply.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::call::{Call, CallId, Method};
use crate::history::{Answer, History, Observation};
use crate::profile::Profile;
use crate::scenario::names::{APPLICATION_CLASS, is_binary_name};
use crate::scenario::{Code, Entry, Route, Scenario, Step};
use crate::stage::Staged;

/// One call, as [`Call`] shows it.
#[derive(Debug)]
pub(super) struct Record<'a> {
    pub step: usize,
    /// Which of the step's requests it is, or follows from.
    pub position: usize,
    pub loader: usize,
    pub name: &'a str,
    pub method: Method,
    pub answer: Option<&'a Answer>,
    pub observation: &'a Observation,
    /// Its position in [`Trace::names`].
    pub name_index: usize,
    /// The call before this one with the same name, and the one with the same loader too.
    pub previous: Option<usize>,
    pub previous_here: Option<usize>,
    /// How often a sound loader's answers could have changed before it.
    pub changes: usize,
    /// Answers may depend on the order of the requests.
    pub order_matters: bool,
}

/// What is known of one name that was asked for.
#[derive(Debug)]
pub(super) struct Asked {
    pub last_call: Option<usize>,
    pub is_class_name: bool,
    /// The JDK or the application path may have it.
    pub is_built_in: bool,
    /// The loaders that at any time have a class of this name on their path, or are given one to define.
    pub holders: SmallVec<[usize; 4]>,
}

/// Every call of one history, in order.
#[derive(Debug)]
pub struct Trace<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) profile: &'a Profile,
    /// Tells the scenario's files by their marks and bytes.
    pub(super) staged: &'a Staged,
    pub(super) records: Vec<Record<'a>>,
    pub(super) names: Vec<Asked>,
    pub(super) name_indexes: HashMap<&'a str, usize>,
    /// For each loader, itself and all that it can delegate to.
    pub(super) reach: Vec<SmallVec<[usize; 4]>>,
    /// For each loader, the entries that are on its path at any time.
    pub(super) paths: Vec<SmallVec<[usize; 4]>>,
    /// The steps that close a loader, or replace or delete an entry.
    pub(super) disturbances: Vec<usize>,
    changes: usize,
    order_matters: bool,
}

impl<'a> Trace<'a> {
    pub fn new(scenario: &'a Scenario, history: &'a History, profile: &'a Profile, staged: &'a Staged) -> Self {
        let loaders = 0..scenario.loaders.len();
        let mut trace = Self {
            scenario,
            profile,
            staged,
            records: Vec::with_capacity(history.observations.len() + 8),
            names: Vec::with_capacity(32),
            name_indexes: HashMap::with_capacity_and_hasher(32, <_>::default()),
            reach: loaders.clone().map(|start| closure([start], |each| scenario.loaders[each].needs())).collect(),
            paths: loaders.map(|loader| path_of(scenario, loader)).collect(),
            disturbances: Vec::new(),
            changes: 0,
            // An importer can make a sibling define a class, and the first class of a guarded package shuts others out.
            order_matters: scenario.loaders.iter().any(|loader| !loader.siblings.is_empty())
                || scenario.entries.iter().any(Entry::guards_packages),
        };
        for (index, (step, seen)) in scenario.steps.iter().zip(&history.observations).enumerate() {
            if !seen.unsupported {
                trace.add_step(index, step, seen);
            }
        }
        trace.find_holders();
        trace
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        (0..self.records.len()).map(|index| Call::new(self, index))
    }

    /// `None` if a user's law has kept the id from a longer history.
    pub fn call(&self, CallId(index): CallId) -> Option<Call<'_>> {
        (index < self.records.len()).then(|| Call::new(self, index))
    }

    fn add_step(&mut self, index: usize, step: &'a Step, seen: &'a Observation) {
        // The module route defines a class without asking the parent, as a `define` step does.
        let changes_answers = match step {
            Step::Load { route, .. } => *route == Route::Module,
            Step::Race { threads } => threads.iter().any(|ask| ask.route == Route::Module),
            Step::Define { .. } | Step::AddEntry { .. } => true,
            Step::Dispose { .. } | Step::Rewrite { .. } | Step::Delete { .. } => {
                self.disturbances.push(index);
                true
            }
            _ => false,
        };
        self.changes += usize::from(changes_answers);
        self.add_calls(index, step, seen);
        self.changes += usize::from(changes_answers);
    }

    fn add_calls(&mut self, index: usize, step: &'a Step, seen: &'a Observation) {
        let direct = Method::Load(Route::Direct);
        let mut request = |position: usize, loader: usize, name: &'a str, method| {
            if let Some(answer) = seen.loads.get(position) {
                self.add(index, seen, (position, loader, name), method, Some(answer));
            }
        };
        match step {
            Step::Load { loader, name, route, .. } => request(0, *loader, name, Method::Load(*route)),
            Step::Inspect { loader, name } => request(0, *loader, name, direct),
            Step::FindLoaded { loader, name } => request(0, *loader, name, Method::FindLoaded),
            Step::Define { loader, name } => request(0, *loader, name, Method::Define),
            Step::Cast { loader, name, to_loader, to_name } => {
                request(0, *loader, name, direct);
                request(1, *to_loader, to_name, direct);
            }
            Step::Race { threads } => {
                for (position, ask) in threads.iter().enumerate() {
                    request(position, ask.loader, &ask.name, Method::Load(ask.route));
                }
            }
            Step::Run { loader, name } => {
                request(0, *loader, name, direct);
                if let Some(returned) = &seen.returned {
                    self.add(index, seen, (0, *loader, name), Method::Run, Some(returned));
                    // Passing a type between two loaders constrains what they may load (JVMS 5.3.4).
                    let mut classes = self.scenario.entries.iter().flat_map(|entry| &entry.classes);
                    self.order_matters |=
                        classes.any(|class| class.name == *name && matches!(class.code, Some(Code::Pass { .. })));
                }
            }
            Step::Resource { loader, name, .. } | Step::Use { loader, name, .. } if seen.lookup.is_some() => {
                for method in [Method::Resource, Method::ResourceAsStream, Method::Resources] {
                    self.add(index, seen, (0, *loader, name), method, None);
                }
                if let (Step::Use { way, .. }, Some(_)) = (step, &seen.used) {
                    self.add(index, seen, (0, *loader, name), Method::Use(*way), None);
                }
            }
            _ => {}
        }
    }

    fn add(
        &mut self,
        step: usize,
        observation: &'a Observation,
        (position, loader, name): (usize, usize, &'a str),
        method: Method,
        answer: Option<&'a Answer>,
    ) {
        let name_index = *self.name_indexes.entry(name).or_insert_with(|| {
            let is_built_in = name == APPLICATION_CLASS || name.starts_with("java.") || name.starts_with("javax.net.");
            let is_class_name = is_binary_name(name);
            self.names.push(Asked { last_call: None, is_class_name, is_built_in, holders: SmallVec::new() });
            self.names.len() - 1
        });
        let asked = &mut self.names[name_index];
        if method == Method::Define {
            asked.holders.push(loader);
        }
        let previous = asked.last_call.replace(self.records.len());
        let previous_here = std::iter::successors(previous, |&each| self.records[each].previous)
            .find(|&each| self.records[each].loader == loader);
        self.records.push(Record {
            step,
            position,
            loader,
            name,
            method,
            answer,
            observation,
            name_index,
            previous,
            previous_here,
            changes: self.changes,
            order_matters: self.order_matters,
        });
    }

    fn find_holders(&mut self) {
        for (index, entry) in self.scenario.entries.iter().enumerate() {
            let owners: SmallVec<[usize; 4]> =
                (0..self.paths.len()).filter(|&loader| self.paths[loader].contains(&index)).collect();
            for class in &entry.classes {
                if let Some(&asked) = self.name_indexes.get(&*class.name) {
                    self.names[asked].holders.extend_from_slice(&owners);
                }
            }
        }
    }
}

/// The loader's own entries, those that steps add, and all that their manifests list.
fn path_of(scenario: &Scenario, loader: usize) -> SmallVec<[usize; 4]> {
    let added = scenario.steps.iter().filter_map(|step| match *step {
        Step::AddEntry { loader: extended, entry } if extended == loader => Some(entry),
        _ => None,
    });
    let given = scenario.loaders[loader].path.iter().copied().chain(added);
    closure(given, |entry| scenario.entries[entry].manifest.class_path.iter().copied())
}

/// `start`, and all that `next` leads to from there.
fn closure<I: Iterator<Item = usize>>(
    start: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> SmallVec<[usize; 4]> {
    let (mut found, mut pending) = (SmallVec::new(), start.into_iter().collect::<SmallVec<[usize; 8]>>());
    while let Some(each) = pending.pop() {
        if !found.contains(&each) {
            found.push(each);
            pending.extend(next(each));
        }
    }
    found
}
