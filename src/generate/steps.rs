//! Generates the loader graph over given entries, and the steps on it.

use enumset::EnumSet;
use foldhash::HashSet;

use super::choices::Choices;
use super::features::Feature;
use super::pool::{MALFORMED_ARRAYS, Pool};
use crate::profile::{Capability, NullParent, Target};
use crate::scenario::names::{class_file, is_binary_name};
use crate::scenario::{Ask, Entry, Loader, Name, Parent, Pause, Route, Scenario, Step};

pub struct Steps<'a, 'd> {
    pub choices: &'a mut Choices<'d>,
    pub features: EnumSet<Feature>,
    pub pool: &'a Pool,
    pub target: &'a Target,
    pub scenario: Scenario,
}

const MAX_SURVEY: usize = 200;

/// The kinds of step besides loads, each with its weight; a load weighs 100.
const KINDS: &[(Feature, usize)] = &[
    (Feature::Resources, 90),
    (Feature::Uses, 400),
    (Feature::Packages, 90),
    (Feature::Code, 70),
    (Feature::Access, 100),
    (Feature::Casts, 20),
    (Feature::Records, 25),
    (Feature::Defines, 30),
    (Feature::Arrays, 20),
    (Feature::AddEntries, 25),
    (Feature::Redeploys, 20),
    (Feature::Closing, 12),
    (Feature::Contexts, 15),
];

impl Steps<'_, '_> {
    pub(super) fn roll(&mut self, feature: Feature, chance: usize) -> bool {
        self.features.contains(feature) && self.choices.percent(chance)
    }

    pub fn fill(mut self) -> Scenario {
        self.add_loaders();
        self.add_steps();
        self.scenario
    }

    pub fn add_loaders(&mut self) {
        let many = self.features.contains(Feature::Many);
        for _ in 0..self.choices.within(if many { 4..=10 } else { 1..=4 }) {
            self.add_loader();
        }
        if self.scenario.loaders.iter().all(|loader| loader.suite) {
            let last = self.scenario.loaders.len() - 1;
            self.scenario.loaders[last] =
                Loader { suite: false, fails: Vec::new(), ..self.scenario.loaders[last].clone() };
        }
    }

    pub fn add_steps(&mut self) {
        let many = self.features.contains(Feature::Many);
        // Races come first, while nothing is loaded.
        for _ in 0..if self.features.contains(Feature::Races) { self.choices.within(1..=3) } else { 0 } {
            let race = self.race();
            self.scenario.steps.push(race);
        }
        let slow = !self.features.is_disjoint(Feature::Races | Feature::Http | Feature::Huge);
        for _ in 0..self.choices.within(if slow {
            1..=8
        } else if many {
            20..=80
        } else {
            6..=34
        }) {
            let step = self.step();
            let around = self.asks_around(&step).filter(|_| self.choices.percent(60));
            self.scenario.steps.extend(match around {
                Some([before, after]) => vec![before, step, after],
                None => vec![step],
            });
        }
        if let Some(mut pair) = self.choices.any(&self.pool.twins) {
            self.choices.shuffle(&mut pair);
            let loader = self.loader();
            self.scenario.steps.extend(pair.map(|name| Step::load(loader, name)));
        }
        if self.features.contains(Feature::Survey) {
            self.survey();
        }
        if self.features.contains(Feature::Holds) {
            self.hold_across_steps();
        }
        if self.roll(Feature::Reentry, 70) {
            self.reenter();
        } else if self.roll(Feature::Release, 70) {
            self.scenario.steps.push(Step::Release);
        } else if self.roll(Feature::Collect, 30) {
            let subjects: Vec<_> =
                (0..self.scenario.loaders.len()).filter(|&each| !self.scenario.loaders[each].suite).collect();
            self.scenario.steps.push(Step::Collect { loader: self.choices.pick(&subjects) });
        }
    }

    /// Asks each loader for each name that no step has asked it for. Its loaders are built and its jars
    /// are open by now, so these are the cheapest new questions there are.
    fn survey(&mut self) {
        let asked: HashSet<_> =
            self.scenario.steps.iter().flat_map(Step::asks).map(|ask| (ask.loader, ask.name)).collect();
        let loaders = (0..self.scenario.loaders.len()).filter(|&loader| self.reaches_subject(loader));
        let names = || self.pool.classes.iter().chain(&self.pool.strangers);
        let mut open: Vec<_> = loaders.flat_map(|loader| names().map(move |name| (loader, name.clone()))).collect();
        open.retain(|pair| !asked.contains(pair));
        self.choices.shuffle(&mut open);
        for (loader, name) in open.into_iter().take(MAX_SURVEY) {
            let route = self.route();
            self.scenario.steps.push(Step::load_by(route, loader, name));
        }
    }

    /// For a step that changes the world or reads its records: one request that it bears on, to make before and after.
    fn asks_around(&mut self, event: &Step) -> Option<[Step; 2]> {
        let loaders = &self.scenario.loaders;
        let (before, after, entry) = match *event {
            Step::FindLoaded { loader, ref name } if self.target.has(Capability::ForName) => {
                return Some([Step::load_by(Route::ForName, loader, name.clone()), Step::load(loader, name.clone())]);
            }
            Step::AddEntry { loader, entry } => (loader, loader, entry),
            Step::Dispose { loader } => (
                loader,
                self.choices.pick(&[loader, (loader + 1) % loaders.len()]),
                self.choices.any(&loaders[loader].path)?,
            ),
            Step::Rewrite { entry } | Step::Delete { entry } => {
                let old = loaders.iter().position(|loader| !loader.suite && loader.path.contains(&entry))?;
                (old, self.choices.pick(&[old, loaders.len() - 1]), entry)
            }
            _ => return None,
        };
        let Entry { classes, resources, .. } = &self.scenario.entries[entry];
        Some(match self.choices.any(resources).filter(|_| self.choices.percent(40)) {
            Some(file) => [before, after].map(|loader| Step::resource(loader, file.name.clone())),
            None => {
                let name = &classes.get(self.choices.below(classes.len()))?.name;
                [before, after].map(|loader| Step::load(loader, name.clone()))
            }
        })
    }

    /// The parent of a loader that has none in the scenario.
    pub fn root(&mut self) -> Parent {
        let null = self.target.profile.null_parent != NullParent::Refused && self.roll(Feature::NullParents, 50);
        if null || !self.target.has(Capability::ApplicationLoader) { Parent::Null } else { Parent::Application }
    }

    pub fn add_loader(&mut self) {
        let count = self.scenario.loaders.len();
        let parent =
            if count > 0 && self.choices.percent(65) { Parent::Loader(self.choices.below(count)) } else { self.root() };
        let mut path: Vec<_> = (0..self.scenario.entries.len()).collect();
        self.choices.shuffle(&mut path);
        let longest = if self.features.contains(Feature::Many) { path.len() } else { 3 };
        path.truncate(if self.choices.percent(8) { 0 } else { self.choices.within(1..=longest.max(1)) });
        path.extend(self.choices.any(&path).filter(|_| self.choices.percent(3)));
        let mut loader = Loader::new(parent, path);
        loader.suite = self.target.has(Capability::Jvm) && self.choices.percent(if count == 0 { 45 } else { 15 });
        if loader.suite && self.roll(Feature::FailingParents, 50) {
            loader.fails.push(self.choices.pick(&self.pool.classes));
        }
        if !loader.suite {
            loader.path.truncate(if self.target.has(Capability::SeveralEntries) { usize::MAX } else { 1 });
            let candidates =
                (0..count).filter(|&other| !self.scenario.loaders[other].suite && self.target.profile.uses_siblings());
            let most = if self.target.has(Capability::SeveralSiblings) { 3 } else { 1 };
            loader.siblings = candidates.filter(|_| self.choices.percent(45)).take(most).collect();
        }
        self.scenario.loaders.push(loader);
    }

    /// Whether the loader's answers depend on the subject.
    fn reaches_subject(&self, loader: usize) -> bool {
        self.scenario.chain(loader).any(|link| !self.scenario.loaders[link].suite)
    }

    pub(super) fn loader(&mut self) -> usize {
        let count = self.scenario.loaders.len();
        let first = self.choices.below(count);
        (first..count).chain(0..first).find(|&each| self.reaches_subject(each)).unwrap_or(first)
    }

    /// Most often a class that is within the loader's reach.
    fn class(&mut self, loader: usize) -> Name {
        match self.choices.below(100) {
            0..45 => self.held(loader).unwrap_or_else(|| self.choices.pick(&self.pool.classes)),
            45..85 => self.choices.pick(&self.pool.classes),
            _ => self.choices.pick(&self.pool.strangers),
        }
    }

    fn held(&mut self, loader: usize) -> Option<Name> {
        let holder = if self.choices.percent(70) {
            loader
        } else {
            self.scenario.loaders[loader].parent.index().unwrap_or(loader)
        };
        let classes = &self.scenario.entries[self.choices.any(&self.scenario.loaders[holder].path)?].classes;
        classes.get(self.choices.below(classes.len())).map(|class| class.name.clone())
    }

    fn route(&mut self) -> Route {
        let (route, needs) = match self.choices.below(10) {
            _ if !self.roll(Feature::Routes, 60) => return Route::Direct,
            0..4 => (Route::Child, Capability::Jvm),
            4..7 => (Route::ForName, Capability::ForName),
            7..9 => (Route::Resolve, Capability::Jvm),
            _ => (Route::Module, Capability::Modules),
        };
        if self.target.has(needs) { route } else { Route::Direct }
    }

    pub fn step(&mut self) -> Step {
        let enabled = || KINDS.iter().filter(|(feature, _)| self.features.contains(*feature));
        let mut left = self.choices.below(100 + enabled().map(|(_, weight)| weight).sum::<usize>());
        let kind = enabled()
            .find(|(_, weight)| left.checked_sub(*weight).inspect(|rest| left = *rest).is_none())
            .map(|(feature, _)| *feature);
        let loader = self.loader();
        let (name, entry) = (self.class(loader), self.choices.below(self.scenario.entries.len()));
        match kind {
            Some(Feature::Resources) => self.resource(loader, &name),
            Some(Feature::Uses) => self.usage(loader),
            Some(Feature::Packages)
                if self.target.has(Capability::PackageAttributes) || self.target.has(Capability::CodeSource) =>
            {
                Step::Inspect { loader, name }
            }
            Some(Feature::Code | Feature::Access) if self.target.has(Capability::Run) => Step::Run { loader, name },
            Some(Feature::Casts) => {
                let to_loader = self.loader();
                let to_name = if self.choices.percent(60) { name.clone() } else { self.class(to_loader) };
                Step::Cast { loader, name, to_loader, to_name }
            }
            Some(Feature::Records) => Step::FindLoaded { loader, name },
            Some(Feature::Defines) => {
                let name = if self.choices.percent(50) {
                    self.choices.pick(&["p.New", "java.p.New"]).into()
                } else {
                    self.choices.pick(&self.pool.classes)
                };
                Step::Define { loader, name }
            }
            Some(Feature::Arrays) if self.choices.percent(30) => {
                Step::load_by(Route::ForName, loader, self.choices.pick(&MALFORMED_ARRAYS))
            }
            Some(Feature::Arrays) => {
                let element = if self.choices.percent(20) {
                    self.choices.pick(&["I", "B", "J", "Z"]).to_owned()
                } else {
                    // The malformed arrays are a fixed list, so that a baseline can have them all.
                    format!("L{};", if is_binary_name(&name) { &name } else { "p.A" })
                };
                Step::load_by(Route::ForName, loader, "[".repeat(self.choices.pick(&[1, 1, 1, 2, 3])) + &element)
            }
            Some(Feature::AddEntries) if !self.scenario.entries.is_empty() => Step::AddEntry { loader, entry },
            Some(Feature::Redeploys) if !self.scenario.entries.is_empty() => self.redeploy(entry),
            Some(Feature::Contexts) => Step::SetContext { loader: self.choices.percent(80).then_some(loader) },
            Some(Feature::Closing) => Step::Dispose { loader },
            _ => {
                let route = self.route();
                let (interrupted, monitor_held) =
                    (self.roll(Feature::Interrupts, 25), self.roll(Feature::Monitors, 12));
                let locks = !monitor_held && self.roll(Feature::Reentry, 25);
                let route = if locks { Route::Locked } else { route };
                Step::Load { loader, name, route, interrupted: interrupted && !monitor_held, monitor_held }
            }
        }
    }

    fn resource(&mut self, loader: usize, class: &str) -> Step {
        let name = match self.choices.below(100) {
            0..20 if is_binary_name(class) => class_file(class).into(),
            20..40 => self.choices.pick(&self.pool.stray_resources),
            _ => self.choices.pick(&self.pool.resources),
        };
        Step::Resource { loader, name, interrupted: self.roll(Feature::Interrupts, 25) }
    }

    /// A new loader, under a parent of the suite's that calls back.
    fn reenter(&mut self) {
        let (parent, model) = (self.scenario.loaders.len(), self.loader());
        let path = self.scenario.loaders[model].path.clone();
        let root = self.root();
        self.scenario
            .loaders
            .extend([Loader { suite: true, ..Loader::new(root, []) }, Loader::new(Parent::Loader(parent), path)]);
        let name = self.class(parent + 1);
        self.scenario.steps.push(Step::load_by(Route::Reentrant, parent + 1, name));
    }

    /// Also adds the loader that a deployment would build afterwards.
    fn redeploy(&mut self, entry: usize) -> Step {
        let mut holders = self.scenario.loaders.iter().filter(|loader| !loader.suite && loader.path.contains(&entry));
        if let Some(successor) = holders.next().cloned().filter(|_| self.scenario.loaders.len() < 12) {
            self.scenario.loaders.push(successor);
        }
        if self.choices.percent(80) { Step::Rewrite { entry } } else { Step::Delete { entry } }
    }

    pub fn race(&mut self) -> Step {
        let first = self.loader();
        let first_name = self.held(first).unwrap_or_else(|| self.choices.pick(&self.pool.classes));
        let (same_name, forced) = (self.choices.percent(45), self.choices.percent(85));
        let mut threads = Vec::new();
        for position in 0..if self.choices.percent(85) { 2 } else { self.choices.within(3..=4) } {
            let loader = if position == 0 || self.choices.percent(80) { first } else { self.loader() };
            let name = if position == 0 || same_name { None } else { self.held(loader) };
            let route = Some(self.route()).filter(|route| *route != Route::Module).unwrap_or_default();
            let pause = (forced && (position == 0 || self.choices.percent(20))).then(|| self.pause());
            threads.push(Ask { loader, name: name.unwrap_or_else(|| first_name.clone()), route, pause });
        }
        Step::Race { threads }
    }

    fn pause(&mut self) -> Pause {
        let points = [Pause::Define, Pause::Define, Pause::Package, Pause::Package, Pause::Parent, Pause::Supertype];
        if self.target.has(Capability::JavaApi) && self.choices.percent(20) {
            self.choices.pick(&[Pause::Lock, Pause::Sibling, Pause::Read])
        } else if self.target.has(Capability::Jvm) {
            self.choices.pick(&points)
        } else if self.target.has(Capability::SupertypePause) {
            self.choices.pick(&[Pause::Define, Pause::Supertype])
        } else {
            self.choices.pick(&points[..1])
        }
    }
}
