//! What a law looks at: one call on a loader, what it gave, and what came before.

use super::trace::{Record, Trace};
use crate::history::{Answer, ClassInfo, Content, Definer, Digest, ErrorKind, Lookup, Observation, Used};
use crate::profile::Profile;
use crate::scenario::{Class, Route, Scenario, Step, Way};
use crate::stage::FileId;

/// What was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A request for a class, by a `load`, `inspect`, `run`, `cast` or `race` step.
    Load(Route),
    /// `findLoadedClass`.
    FindLoaded,
    /// `defineClass`.
    Define,
    /// The `run()` of the class that the same step has just loaded.
    Run,
    /// `getResource`.
    Resource,
    /// `getResourceAsStream`.
    ResourceAsStream,
    /// `getResources`.
    Resources,
    /// Another way of using a resource, after those three.
    Use(Way),
}

/// Stands for a call in a [`Due`](super::Due).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(pub(super) usize);

/// One call in a [`History`](crate::History). Loaders are given by their position in the scenario.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    trace: &'a Trace<'a>,
    record: &'a Record<'a>,
    index: usize,
}

/// What was asked.
impl<'a> Call<'a> {
    pub(super) fn new(trace: &'a Trace<'a>, index: usize) -> Self {
        Self { trace, record: &trace.records[index], index }
    }

    /// For saying that another call should agree with this one.
    pub fn id(&self) -> CallId {
        CallId(self.index)
    }

    /// The position of its step.
    pub fn step(&self) -> usize {
        self.record.step
    }

    /// Which of the step's requests it is, or follows from.
    pub(crate) fn position(&self) -> usize {
        self.record.position
    }

    /// The loader that was asked.
    pub fn loader(&self) -> usize {
        self.record.loader
    }

    /// The class or resource that was asked for.
    pub fn name(&self) -> &'a str {
        self.record.name
    }

    /// What was called.
    pub fn method(&self) -> Method {
        self.record.method
    }

    /// The route, if this is a request for a class by a name that a class can have: no array and no odd string.
    pub fn route(&self) -> Option<Route> {
        match self.method() {
            Method::Load(route) if self.trace.names[self.record.name_index].is_class_name => Some(route),
            _ => None,
        }
    }

    /// Whether this is a request with a [`Call::route`] that follows the loader's search, as all but the module route do.
    pub fn is_search(&self) -> bool {
        self.route().is_some_and(|route| route != Route::Module)
    }

    /// The whole scenario.
    pub fn scenario(&self) -> &'a Scenario {
        self.trace.scenario
    }

    /// What the subject declares.
    pub fn profile(&self) -> &'a Profile {
        self.trace.profile
    }
}

/// What it gave.
impl<'a> Call<'a> {
    /// Everything that its step showed.
    pub fn observation(&self) -> &'a Observation {
        self.record.observation
    }

    /// The result, unless a resource was asked for.
    pub fn answer(&self) -> Option<&'a Answer> {
        self.record.answer
    }

    /// The class that came back.
    pub fn class(&self) -> Option<&'a ClassInfo> {
        self.answer()?.class()
    }

    /// The class that came back, if the loader that was asked has defined it.
    pub fn own_class(&self) -> Option<&'a ClassInfo> {
        self.class().filter(|class| class.definer == Definer::Loader(self.loader()))
    }

    /// The class whose `run()` this is.
    pub fn running_class(&self) -> Option<&'a ClassInfo> {
        if self.method() == Method::Run { self.observation().loads.first()?.class() } else { None }
    }

    /// What was thrown, if it is one of the failures that rules tell apart.
    pub fn error(&self) -> Option<ErrorKind> {
        self.answer()?.error()
    }

    /// Whether it shows that a class file was found: it gave a class, or one of the errors of defining one.
    pub fn found_a_file(&self) -> bool {
        self.class().is_some()
            || self.error().is_some_and(|error| !matches!(error, ErrorKind::NotFound | ErrorKind::IllegalState))
    }

    /// Whether both calls gave one class, or neither gave any.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.class().map(|class| class.id) == other.class().map(|class| class.id)
    }

    /// What all three resource methods gave, if this is one of them.
    pub fn lookup(&self) -> Option<&'a Lookup> {
        self.observation().lookup.as_deref()
    }

    /// What this resource method gave, each copy read to its end.
    pub fn contents(&self) -> Option<&'a [Content]> {
        match self.method() {
            Method::Resource => Some(&self.lookup()?.url),
            Method::ResourceAsStream => Some(&self.lookup()?.stream),
            Method::Resources => Some(&self.lookup()?.list),
            Method::Use(_) => {
                if let Used::Contents(contents) = self.used()? {
                    Some(contents)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The way, if this is a use of a resource whose three plain lookups could all be read and agree, in files
    /// that have not changed.
    pub fn way(&self) -> Option<Way> {
        let (Method::Use(way), lookup) = (self.method(), self.lookup()?) else { return None };
        let is_read = lookup.list.iter().all(|copy| matches!(copy, Content::Bytes(_)));
        (is_read
            && !self.files_changed_since(0)
            && lookup.stream == lookup.url
            && lookup.url.first() == lookup.list.first())
        .then_some(way)
    }

    /// What its step got by its way.
    pub fn used(&self) -> Option<&'a Used> {
        self.observation().used.as_deref()
    }

    /// The entry that has a file with these bytes. An empty file does not tell.
    pub fn entry_of(&self, content: &Content) -> Option<usize> {
        Some(self.file_with(content)?.entry)
    }

    /// The resource `name` of the entry that `content` came from, unless a release has its own copy.
    pub fn beside(&self, content: &Content, name: &str) -> Option<Digest> {
        let known = self.file_with(content)?;
        let entry = &self.scenario().entries[known.entry];
        let is_versioned = entry.file_names().any(|(_, release)| release.is_some());
        let file = entry.file_names().position(|(other, _)| other == name).filter(|_| !is_versioned)?;
        Some(self.trace.staged.digest(FileId { file, ..known }))
    }

    fn file_with(&self, content: &Content) -> Option<FileId> {
        match content {
            Content::Bytes(digest) if digest.0 > 0 => self.trace.staged.file_with(*digest),
            _ => None,
        }
    }

    /// The entry that `class` came from, and its class file there. It needs an adapter that reports marks.
    pub fn source_of(&self, class: &ClassInfo) -> Option<(usize, &'a Class)> {
        let file = FileId::from_mark(class.mark.as_deref()?, self.trace.staged.salt)?;
        Some((file.entry, self.scenario().entries.get(file.entry)?.classes.get(file.file)?))
    }
}

/// What came before. Each list has the latest call first, and leaves out those that raced with this one.
impl<'a> Call<'a> {
    /// The earlier calls with this name, on any loader.
    pub fn earlier(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.back_from(self.record.previous, |record| record.previous)
    }

    /// The earlier calls with this name on this loader.
    pub fn earlier_here(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.back_from(self.record.previous_here, |record| record.previous_here)
    }

    /// The last time that this very call was made: the same loader, name and method.
    pub fn previous(&self) -> Option<Self> {
        self.earlier_here().find(|earlier| earlier.method() == self.method())
    }

    /// The last time that `loader` was asked to search for the class `name`.
    pub fn last_search(&self, loader: usize, name: &str) -> Option<Self> {
        let last = self.trace.names[*self.trace.name_indexes.get(name)?].last_call;
        self.back_from(last, |record| record.previous).find(|call| call.loader() == loader && call.is_search())
    }

    /// The calls of the other threads, if this is one of a race.
    pub fn rivals(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (this, first) = (*self, self.index - self.position());
        let threads = if self.is_racing() { self.observation().loads.len() } else { 0 };
        let calls = this.trace.records.iter().enumerate().skip(first).take(threads);
        calls
            .filter(move |(index, record)| *index != this.index && record.step == this.step())
            .map(move |(index, _)| Self::new(this.trace, index))
    }

    fn is_racing(&self) -> bool {
        matches!(self.scenario().steps[self.step()], Step::Race { .. })
    }

    fn back_from<F: Fn(&Record<'_>) -> Option<usize>>(
        &self,
        start: Option<usize>,
        link: F,
    ) -> impl Iterator<Item = Self> + use<'a, F> {
        let this = *self;
        std::iter::successors(start, move |&index| link(&this.trace.records[index]))
            .map(move |index| Self::new(this.trace, index))
            .filter(move |call| call.index < this.index && !(call.step() == this.step() && this.is_racing()))
    }
}

/// What may change a sound loader's answers.
impl Call<'_> {
    /// Whether a sound loader's answers are those of `earlier`'s time. They are not once an entry is added, replaced
    /// or deleted, a loader is closed, or a class is defined without a search. Nor are they where the order of
    /// requests matters: with siblings, seals or loader constraints.
    pub fn is_unchanged_since(&self, earlier: &Self) -> bool {
        self.record.changes == earlier.record.changes && !self.record.order_matters
    }

    /// The same, since the start of the scenario. Until then every route gives one answer; afterwards, the VM's
    /// requests may stand by an old one.
    pub fn is_unchanged(&self) -> bool {
        self.record.changes == 0 && !self.record.order_matters
    }

    /// Whether any loader within reach has been closed.
    pub fn reaches_closed(&self) -> bool {
        self.disturbances().any(|(_, step)| matches!(step, Step::Dispose { loader } if self.reaches(*loader)))
    }

    /// Whether the loader that was asked has been closed.
    pub fn is_closed(&self) -> bool {
        self.disturbances().any(|(_, step)| *step == Step::Dispose { loader: self.loader() })
    }

    /// Whether any entry has been replaced or deleted since the step at position `since`.
    pub fn files_changed_since(&self, since: usize) -> bool {
        self.disturbances().any(|(index, step)| index >= since && !matches!(step, Step::Dispose { .. }))
    }

    fn disturbances(&self) -> impl Iterator<Item = (usize, &Step)> {
        let earlier = self.trace.disturbances.iter().take_while(|&&index| index < self.step());
        earlier.map(|&index| (index, &self.scenario().steps[index]))
    }
}

/// Who has what.
impl<'a> Call<'a> {
    /// The loader that was asked, and every one that it can delegate to: parents, siblings and redirects, and theirs.
    pub fn within_reach(&self) -> &'a [usize] {
        &self.trace.reach[self.loader()]
    }

    /// Whether `loader` is [`Call::within_reach`].
    pub fn reaches(&self, loader: usize) -> bool {
        self.within_reach().contains(&loader)
    }

    /// Whether the loader that was asked is a parent of `loader`, or a parent of a parent, and so on.
    pub fn is_ancestor_of(&self, loader: usize) -> bool {
        self.scenario().chain(loader).skip(1).any(|ancestor| ancestor == self.loader())
    }

    /// The loaders that at any time have a class of this name on their own path, or are given one to define.
    pub fn holders(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.trace.names[self.record.name_index].holders.iter().copied()
    }

    /// Whether none of the [`Call::holders`] is within reach, and the class is not one of the JDK or of the
    /// application path either.
    pub fn is_out_of_reach(&self) -> bool {
        !self.trace.names[self.record.name_index].is_built_in
            && !self.holders().any(|holder| self.reaches(holder))
            && !self.class().is_some_and(|class| class.definer.is_built_in())
    }

    /// Whether `entry` is on the path of `loader` at any time, if only through a manifest.
    pub fn is_on_path(&self, entry: usize, loader: usize) -> bool {
        self.trace.paths.get(loader).is_some_and(|path| path.contains(&entry))
    }
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "step {}: {:?} of {:?} on L{}", self.step() + 1, self.method(), self.name(), self.loader())
    }
}
