//! Carries out the steps of one scenario on an [`Adapter`].

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::adapter::{Adapter, Failure, Outcome, Returned};
use super::race;
use crate::history::{Answer, ClassInfo, Closing, Content, Definer, Digest, Event, Lookup, Observation, Thrown};
use crate::scenario::{Ask, Name, Parent, Route, Step};
use crate::stage::rename_if_present;
use crate::subject::protocol::{Command, Request};

/// A lattice of interfaces has more paths than classes.
const MAX_SUPERTYPE_DEPTH: usize = 4;

type Raced<A> = (Vec<Outcome<<A as Adapter>::Class>>, Vec<Event>);
type Race<A> = fn(&A, &[(&<A as Adapter>::Loader, &Ask)]) -> Raced<A>;

/// How to race an adapter, which only one that is `Sync` can be.
pub struct Racing<A: Adapter>(Option<Race<A>>);

impl<A: Adapter> Racing<A> {
    pub const NEVER: Self = Self(None);

    pub const fn is_possible(&self) -> bool {
        self.0.is_some()
    }

    pub const fn on_threads() -> Self
    where
        A: Sync,
        A::Loader: Sync,
        A::Class: Send,
    {
        Self(Some(|adapter, threads| race::run(threads, |loader, ask| load(adapter, loader, &ask.name, ask.route))))
    }
}

impl<A: Adapter> Clone for Racing<A> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

fn load<A: Adapter>(adapter: &A, loader: &A::Loader, name: &str, route: Route) -> Outcome<A::Class> {
    match route {
        Route::Direct => adapter.load(loader, name),
        Route::ForName => adapter.for_name(loader, name),
        Route::Child | Route::Resolve | Route::Module | Route::Locked | Route::Growing | Route::Reentrant => {
            Err(Failure::Unsupported)
        }
    }
}

/// An adapter that runs one scenario after another.
pub struct Runner<A: Adapter> {
    /// By path. As in a JVM, an application loader outlasts the scenarios.
    applications: HashMap<PathBuf, Option<A::Loader>>,
    // Declared after its loaders, so that it outlives them.
    adapter: A,
    racing: Racing<A>,
}

impl<A: Adapter> Runner<A> {
    pub fn new(adapter: A, racing: Racing<A>) -> Self {
        Self { applications: HashMap::default(), adapter, racing }
    }

    /// Answers each step of `request` through `emit`, and then closes the loaders.
    pub fn run(&mut self, request: &Request, mut emit: impl FnMut(Observation)) -> Option<Closing> {
        let count = request.loaders.len();
        let mut host = Host {
            adapter: &self.adapter,
            racing: &self.racing,
            request,
            loaders: std::iter::repeat_with(|| None).take(count).collect(),
            closed: vec![false; count],
            closing: None,
            application: self.applications.entry(request.application.path.clone()).or_default(),
            classes: Vec::with_capacity(request.steps.len()),
        };
        for command in &request.steps {
            let mut seen = Observation::default();
            emit(match host.perform(command, &mut seen) {
                Ok(()) => Observation { closed: host.closing.take(), ..seen },
                Err(Failure::Unsupported) => Observation { unsupported: true, ..Observation::default() },
                Err(Failure::Threw(thrown)) => Observation { refused: Some(thrown), ..Observation::default() },
            });
        }
        let _ = host.close_all();
        host.closing.take()
    }
}

struct Host<'a, A: Adapter> {
    adapter: &'a A,
    racing: &'a Racing<A>,
    request: &'a Request,
    loaders: Vec<Option<A::Loader>>,
    closed: Vec<bool>,
    /// How closing has gone since it was last reported.
    closing: Option<Closing>,
    application: &'a mut Option<A::Loader>,
    /// A class's position here is its id.
    classes: Vec<Known<A>>,
}

struct Known<A: Adapter> {
    class: A::Class,
    name: Name,
    mark: Option<Name>,
}

impl<A: Adapter> Host<'_, A> {
    fn perform(&mut self, command: &Command, seen: &mut Observation) -> Outcome<()> {
        let adapter = self.adapter;
        match &command.step {
            Step::Load { loader, .. } => self.build(*loader)?,
            step => step.loaders().into_iter().try_for_each(|loader| self.build(loader))?,
        }
        match &command.step {
            Step::Load { interrupted: true, .. }
            | Step::Load { monitor_held: true, .. }
            | Step::Resource { interrupted: true, .. }
            | Step::SetContext { .. }
            | Step::Use { .. } => {
                return Err(Failure::Unsupported);
            }
            Step::Load { loader, name, route, .. } => _ = self.load(*loader, name, *route, seen)?,
            Step::Inspect { loader, name } => {
                let class = self.load(*loader, name, Route::Direct, seen)?;
                seen.origin = class.and_then(|class| adapter.origin(&self.classes[class].class).ok()).map(Box::new);
            }
            Step::Run { loader, name } => {
                seen.returned = match self
                    .load(*loader, name, Route::Direct, seen)?
                    .map(|class| adapter.run(&self.classes[class].class))
                {
                    None | Some(Ok(None) | Err(Failure::Unsupported)) => None,
                    Some(Ok(Some(Returned::Nothing))) => Some(Answer::Null),
                    Some(Ok(Some(Returned::Count(count)))) => Some(Answer::Count(count)),
                    Some(Ok(Some(Returned::Class(class)))) => Some(self.answer(Ok(class))?),
                    Some(Err(Failure::Threw(thrown))) => Some(Answer::Threw(thrown)),
                };
            }
            Step::Cast { loader, name, to_loader, to_name } => {
                let pair = self.load(*loader, name, Route::Direct, seen)?.zip(self.load(
                    *to_loader,
                    to_name,
                    Route::Direct,
                    seen,
                )?);
                seen.assignable = pair.and_then(|(from, to)| {
                    adapter.is_assignable(&self.classes[from].class, &self.classes[to].class).ok()
                });
            }
            Step::FindLoaded { loader, name } => {
                let found = adapter.find_loaded(self.loader(*loader), name).transpose();
                seen.loads.push(found.map_or(Ok(Answer::Null), |found| self.answer(found))?);
            }
            Step::Define { loader, name } => {
                let bytes =
                    command.bytes.as_ref().and_then(|bytes| hex::decode(bytes).ok()).ok_or(Failure::Unsupported)?;
                seen.loads.push(self.answer(adapter.define(self.loader(*loader), name, &bytes))?);
            }
            Step::Resource { loader, name, .. } => {
                let url = contents(adapter.resource(self.loader(*loader), name))?;
                let list = contents(adapter.resources(self.loader(*loader), name))?;
                let stream = contents(adapter.resource_stream(self.loader(*loader), name)).ok();
                seen.no_urls = stream.is_none();
                seen.lookup = Some(Box::new(Lookup { stream: stream.unwrap_or_else(|| url.clone()), url, list }));
            }
            Step::AddEntry { loader, entry } => {
                adapter.add_entry(self.loader(*loader), &self.request.entries[*entry])?
            }
            Step::Rewrite { .. } | Step::Delete { .. } => {
                let mut moves = command.moves.iter();
                moves.try_for_each(|[from, to]| rename_if_present(from, to)).map_err(|_| Failure::Unsupported)?;
            }
            Step::Dispose { loader } => self.close(*loader)?,
            Step::Release => {
                self.close_all()?;
                seen.open = Some(open_files(&self.request.root).ok_or(Failure::Unsupported)?);
            }
            Step::Collect { loader } => seen.collected = Some(self.collect(*loader)?),
            Step::Race { threads } => {
                let race = self.racing.0.ok_or(Failure::Unsupported)?;
                let (results, events) =
                    race(adapter, &threads.iter().map(|ask| (self.loader(ask.loader), ask)).collect::<Vec<_>>());
                seen.events = events;
                seen.loads = results.into_iter().map(|result| self.answer(result)).collect::<Outcome<_>>()?;
            }
        }
        Ok(())
    }

    fn loader(&self, index: usize) -> &A::Loader {
        self.loaders[index].as_ref().expect("a step's loaders are built first")
    }

    fn build(&mut self, index: usize) -> Outcome<()> {
        let plan = &self.request.loaders[index];
        if self.loaders[index].is_some() {
            return Ok(());
        }
        if plan.suite {
            return Err(Failure::Unsupported);
        }
        plan.needs().try_for_each(|needed| self.build(needed))?;
        if plan.parent == Parent::Application && self.application.is_none() {
            *self.application = Some(self.adapter.application_loader(&self.request.application)?);
        }
        let parent = match plan.parent {
            Parent::Null => None,
            Parent::Application => self.application.as_ref(),
            Parent::Loader(parent) => Some(self.loader(parent)),
        };
        let path: Vec<_> = plan.path.iter().map(|&entry| self.request.entries[entry].clone()).collect();
        let loader = self.adapter.new_loader(parent, &path)?;
        plan.siblings.iter().try_for_each(|&sibling| self.adapter.link(&loader, self.loader(sibling)))?;
        self.loaders[index] = Some(loader);
        Ok(())
    }

    /// Records the answer, and gives the class's position in `classes`.
    fn load(&mut self, loader: usize, name: &str, route: Route, seen: &mut Observation) -> Outcome<Option<usize>> {
        let answer = self.answer(load(self.adapter, self.loader(loader), name, route))?;
        let class = if let Answer::Class(info) = &answer { Some(info.id as usize) } else { None };
        seen.loads.push(answer);
        Ok(class)
    }

    fn answer(&mut self, result: Outcome<A::Class>) -> Outcome<Answer> {
        match result {
            Ok(class) => Ok(Answer::Class(self.describe(class, 0))),
            Err(Failure::Threw(thrown)) => Ok(Answer::Threw(thrown)),
            Err(unsupported) => Err(unsupported),
        }
    }

    fn describe(&mut self, class: A::Class, depth: usize) -> ClassInfo {
        let adapter = self.adapter;
        let defines =
            |loader: &Option<A::Loader>| loader.as_ref().is_some_and(|loader| adapter.defined_by(&class, loader));
        let outside = || if defines(self.application) { Definer::Application } else { Definer::Bootstrap };
        let definer = self.loaders.iter().position(defines).map_or_else(outside, Definer::Loader);
        let supers = if depth < MAX_SUPERTYPE_DEPTH { adapter.supertypes(&class) } else { Vec::new() };
        let id = self.classes.iter().position(|known| adapter.same_class(&known.class, &class)).unwrap_or_else(|| {
            let (name, mark) = (adapter.name(&class).into(), adapter.mark(&class).map(Name::from));
            self.classes.push(Known { class, name, mark });
            self.classes.len() - 1
        });
        let supers = supers.into_iter().map(|each| self.describe(each, depth + 1)).collect();
        let Known { name, mark, .. } = &self.classes[id];
        ClassInfo { id: id as u32, name: name.clone(), definer, mark: mark.clone(), module: None, supers }
    }

    fn close(&mut self, index: usize) -> Outcome<()> {
        if let Some(loader) = self.loaders[index].as_ref().filter(|_| !self.closed[index]) {
            let closing = match self.adapter.close(loader) {
                Ok(()) => Closing::Returned,
                Err(Failure::Threw(thrown)) => Closing::Threw(Box::new(thrown)),
                Err(unsupported) => return Err(unsupported),
            };
            if !matches!(self.closing, Some(Closing::Threw(_))) {
                self.closing = Some(closing);
            }
            self.closed[index] = true;
        }
        Ok(())
    }

    fn close_all(&mut self) -> Outcome<()> {
        (0..self.loaders.len()).rev().try_for_each(|index| self.close(index))
    }

    fn collect(&mut self, index: usize) -> Outcome<bool> {
        let is_freed = self.adapter.watch(self.loader(index))?;
        let mut holds = vec![false; self.loaders.len()];
        for (each, plan) in self.request.loaders.iter().enumerate() {
            holds[each] = each == index || plan.needs().any(|needed| holds[needed]);
        }
        self.classes.clear();
        for each in (0..holds.len()).rev().filter(|&each| holds[each]) {
            let _ = self.close(each);
            self.loaders[each] = None;
        }
        Ok(is_freed())
    }
}

fn contents(found: Outcome<impl IntoIterator<Item = std::io::Result<Vec<u8>>>>) -> Outcome<Vec<Content>> {
    let unreadable = |error: std::io::Error| {
        Content::Unreadable(Thrown { class: Cow::Borrowed("java.io.IOException"), message: error.to_string() })
    };
    match found {
        Ok(copies) => Ok(copies
            .into_iter()
            .map(|copy| copy.map_or_else(unreadable, |bytes| Content::Bytes(Digest::of(&bytes))))
            .collect()),
        Err(Failure::Threw(thrown)) => Ok(vec![Content::Threw(thrown)]),
        Err(unsupported) => Err(unsupported),
    }
}

fn open_files(root: &Path) -> Option<Vec<String>> {
    let targets =
        std::fs::read_dir("/proc/self/fd").ok()?.flatten().filter_map(|descriptor| descriptor.path().read_link().ok());
    Some(targets.filter(|path| path.starts_with(root)).map(|path| path.to_string_lossy().into_owned()).collect())
}
