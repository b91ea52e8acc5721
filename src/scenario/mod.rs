//! Scenarios: plain data that says which loaders, files and steps make up one test case.

mod defect;
mod entry;
mod file;
pub(crate) mod names;
mod rename;
mod step;
mod validate;
mod way;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use defect::Defect;
pub use entry::{
    Class, Code, Damage, Entry, EntryKind, FileDamage, Link, Manifest, ManifestForm, Module, Resource, Signer,
};
pub use step::{Ask, Pause, Route, Step};
pub(crate) use validate::{MAX_ENTRIES, is_reserved};
pub use way::Way;

pub use crate::input::FileError;

/// A binary class name, a package name or a resource name.
pub type Name = Arc<str>;

/// One test case. Loaders and entries are referred to by position, counting from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scenario {
    /// Each is built when a step first needs it, after its parent.
    pub loaders: Vec<Loader>,
    /// Shared between neighbouring scenarios, so that the files are written once.
    pub entries: Arc<Vec<Entry>>,
    /// Every step is legal in every state, so any of them can be deleted.
    pub steps: Vec<Step>,
}

/// One node of the loader graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Loader {
    /// A parent-first loader of the suite's own, in place of the subject's.
    #[serde(skip_serializing_if = "is_default")]
    pub suite: bool,
    /// Where it delegates.
    #[serde(skip_serializing_if = "is_default")]
    pub parent: Parent,
    /// Its classpath.
    pub path: Vec<usize>,
    /// Earlier loaders that a subject's loader imports from.
    #[serde(skip_serializing_if = "is_default")]
    pub siblings: Vec<usize>,
    /// Classes that a suite loader fetches from elsewhere in the graph.
    #[serde(skip_serializing_if = "is_default")]
    pub redirects: Vec<Redirect>,
    /// Classes for which a suite loader throws `IllegalStateException`.
    #[serde(skip_serializing_if = "is_default")]
    pub fails: Vec<Name>,
}

/// A loader's parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", expecting = "parent must be \"application\", \"null\" or a loader's number")]
pub enum Parent {
    /// The application (system) loader.
    #[default]
    Application,
    /// No parent.
    Null,
    /// An earlier loader of the scenario.
    #[serde(untagged)]
    Loader(usize),
}

/// Sends one class name to another loader, which makes delegation a graph and not a tree.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Redirect {
    /// The class.
    pub name: Name,
    /// The loader that is asked for it.
    pub to: usize,
}

impl Loader {
    /// A loader of the subject's.
    pub fn new(parent: Parent, path: impl IntoIterator<Item = usize>) -> Self {
        Self { parent, path: path.into_iter().collect(), ..Self::default() }
    }

    /// The loaders that must exist for this one to work.
    pub fn needs(&self) -> impl Iterator<Item = usize> + '_ {
        let redirects = self.redirects.iter().map(|redirect| redirect.to);
        self.parent.index().into_iter().chain(self.siblings.iter().copied()).chain(redirects)
    }
}

impl Parent {
    /// The parent's position, if it is a loader of the scenario.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Loader(index) => Some(index),
            Self::Application | Self::Null => None,
        }
    }
}

impl Scenario {
    /// A scenario from its three parts.
    pub fn new(loaders: Vec<Loader>, entries: Vec<Entry>, steps: Vec<Step>) -> Self {
        Self { loaders, entries: Arc::new(entries), steps }
    }

    /// The number of class files.
    pub fn class_count(&self) -> usize {
        self.entries.iter().map(|entry| entry.classes.len()).sum()
    }

    /// Whether it names jars of the user's.
    pub fn is_real(&self) -> bool {
        self.entries.iter().any(|entry| entry.real.is_some())
    }

    /// `loader`, then its parent, and so on.
    pub fn chain(&self, loader: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(loader), |&index| self.loaders[index].parent.index())
    }

    /// The siblings of `loader`, theirs and so on, each once.
    pub(crate) fn through_siblings(&self, loader: usize) -> impl Iterator<Item = usize> + use<> {
        let mut reached = vec![false; loader + 1];
        for index in (0..=loader).rev() {
            if index == loader || reached[index] {
                self.loaders[index].siblings.iter().for_each(|&sibling| reached[sibling] = true);
            }
        }
        (0..loader).filter(move |&index| reached[index])
    }

    /// Whether threads race with no pause point, so that the outcome may vary between runs.
    pub fn has_unforced_race(&self) -> bool {
        let unforced = |threads: &[Ask]| threads.iter().all(|ask| ask.pause.is_none());
        self.steps.iter().any(|step| match step {
            Step::Race { threads } => unforced(threads),
            _ => matches!(step, Step::Load { route: Route::Growing, .. }),
        })
    }

    pub(crate) fn changes_files(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Rewrite { .. } | Step::Delete { .. }))
    }

    pub(crate) fn entries_mut(&mut self) -> &mut Vec<Entry> {
        Arc::make_mut(&mut self.entries)
    }

    /// Rewrites every reference to a loader.
    pub(crate) fn map_loaders(&mut self, map: impl Fn(usize) -> usize) {
        for loader in &mut self.loaders {
            if let Parent::Loader(parent) = &mut loader.parent {
                *parent = map(*parent);
            }
            let redirects = loader.redirects.iter_mut().map(|redirect| &mut redirect.to);
            loader.siblings.iter_mut().chain(redirects).for_each(|index| *index = map(*index));
        }
        for step in &mut self.steps {
            step.visit_mut(|index| *index = map(*index), |_| {});
        }
    }

    /// Rewrites every reference to an entry; `None` removes the reference, and a step that needs it.
    pub(crate) fn map_entries(&mut self, map: impl Fn(usize) -> Option<usize>) {
        let update = |index: &mut usize| map(*index).map(|new| *index = new).is_some();
        self.loaders.iter_mut().for_each(|loader| loader.path.retain_mut(update));
        for entry in self.entries_mut() {
            entry.manifest.class_path.retain_mut(update);
            entry.module.iter_mut().for_each(|module| module.requires.retain_mut(update));
        }
        self.steps.retain_mut(|step| step.entry_mut().is_none_or(update));
    }

    /// This scenario followed by `later`, with no loader in common. Equal entries are shared, as they
    /// are when the two are staged one after the other.
    pub fn followed_by(&self, later: &Self) -> Self {
        let (mut joined, mut later) = (self.clone(), later.clone());
        joined.steps.retain(|step| !step.is_last());
        later.map_loaders(|index| index + self.loaders.len());
        if !later.entries.starts_with(&self.entries) || self.changes_files() {
            later.map_entries(|index| Some(index + self.entries.len()));
            joined.entries_mut().extend(later.entries.iter().cloned());
        } else {
            joined.entries = later.entries;
        }
        joined.loaders.extend(later.loaders);
        joined.steps.extend(later.steps);
        joined
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
