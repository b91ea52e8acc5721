//! The things a scenario does to its loaders.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Name, Way, is_default};

/// One action. `loader` and `entry` are positions in the scenario; `name` is what is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "op", deny_unknown_fields, rename_all = "kebab-case", rename_all_fields = "kebab-case")]
#[expect(missing_docs, reason = "the fields mean the same in every variant")]
pub enum Step {
    /// Asks for a class.
    Load {
        loader: usize,
        name: Name,
        #[serde(default, skip_serializing_if = "is_default")]
        route: Route,
        /// The thread's interrupt flag is set first.
        #[serde(default, skip_serializing_if = "is_default")]
        interrupted: bool,
        /// Another thread holds the loader's monitor meanwhile.
        #[serde(default, skip_serializing_if = "is_default")]
        monitor_held: bool,
    },
    /// Loads a class and reads its `Package` and `CodeSource`.
    Inspect { loader: usize, name: Name },
    /// Loads a class and calls its `run()`.
    Run { loader: usize, name: Name },
    /// Loads two classes and asks whether the first can be cast to the second.
    Cast { loader: usize, name: Name, to_loader: usize, to_name: Name },
    /// Calls `findLoadedClass`.
    FindLoaded { loader: usize, name: Name },
    /// Calls `defineClass` with an empty class of this name.
    Define { loader: usize, name: Name },
    /// Calls `getResource`, `getResourceAsStream` and `getResources`, and reads all they return.
    Resource {
        loader: usize,
        name: Name,
        #[serde(default, skip_serializing_if = "is_default")]
        interrupted: bool,
    },
    /// Looks a resource up as [`Step::Resource`] does, and then uses it in one more way.
    Use { loader: usize, name: Name, way: Way },
    /// Makes a loader, or null, the context loader of the threads of later steps.
    SetContext {
        #[serde(default, skip_serializing_if = "is_default")]
        loader: Option<usize>,
    },
    /// Appends an entry to a loader's path.
    AddEntry { loader: usize, entry: usize },
    /// Replaces an entry by a new one, with new copies of its files.
    Rewrite { entry: usize },
    /// Removes an entry.
    Delete { entry: usize },
    /// Closes a loader.
    Dispose { loader: usize },
    /// Closes every loader and lists the files that are still open. Later steps do not run.
    Release,
    /// Closes and drops a loader and all that need it, and sees it collected. Later steps do not run.
    Collect { loader: usize },
    /// Runs several loads at once.
    Race { threads: Vec<Ask> },
}

/// The way a class is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    /// `loadClass(name)`.
    #[default]
    Direct,
    /// `loadClass(name, true)`.
    Resolve,
    /// `loadClass(name)` on an empty child.
    Child,
    /// `Class.forName(name, false, loader)`.
    ForName,
    /// `Class.forName(loader.getUnnamedModule(), name)`.
    Module,
    /// `loadClass(name)` while the caller holds the monitor of the loader.
    Locked,
    /// `loadClass(name)`, repeated if it misses, while another thread adds folders that do not exist.
    Growing,
    /// `loadClass(name)`, where a parent that is a suite loader answers by asking the loader again. Later steps do
    /// not run.
    Reentrant,
}

/// One thread of a race. Each starts once the one before has paused, blocked or ended; then they
/// resume in the same order. With no pause at all, they start together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// The loader that is asked.
    pub loader: usize,
    /// The class.
    pub name: Name,
    /// The way it is asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Route,
    /// Where this thread first stops.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pause: Option<Pause>,
}

/// A place where a racing thread can be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pause {
    /// On entering `defineClass`.
    Define,
    /// On entering `definePackage`.
    Package,
    /// When a suite loader is asked for a class.
    Parent,
    /// When a suite loader is asked for a second, other class, such as a supertype.
    Supertype,
    /// On asking a parallel-capable loader for a name's lock.
    Lock,
    /// On asking another loader of the subject's for one, such as a sibling.
    Sibling,
    /// When a suite loader is asked for a class file as a resource.
    Read,
}

impl Pause {
    /// Those that every kind of subject knows.
    pub(crate) const COMMON: [Self; 4] = [Self::Define, Self::Package, Self::Parent, Self::Supertype];
}

impl Ask {
    /// A direct load that does not pause.
    pub fn new(loader: usize, name: impl Into<Name>) -> Self {
        Self { loader, name: name.into(), route: Route::Direct, pause: None }
    }
}

impl Step {
    /// A direct load.
    pub fn load(loader: usize, name: impl Into<Name>) -> Self {
        Self::load_by(Route::Direct, loader, name)
    }

    /// A load by `route`.
    pub fn load_by(route: Route, loader: usize, name: impl Into<Name>) -> Self {
        Self::Load { loader, name: name.into(), route, interrupted: false, monitor_held: false }
    }

    /// A resource lookup.
    pub fn resource(loader: usize, name: impl Into<Name>) -> Self {
        Self::Resource { loader, name: name.into(), interrupted: false }
    }

    /// Whether the scenario ends here.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Release | Self::Collect { .. } | Self::Load { route: Route::Reentrant, .. })
    }

    /// The resource that the step asks for, with its loader.
    pub fn lookup(&self) -> Option<(usize, &Name)> {
        match self {
            Self::Resource { loader, name, .. } | Self::Use { loader, name, .. } => Some((*loader, name)),
            _ => None,
        }
    }

    /// The loaders that the step names.
    pub fn loaders(&self) -> Vec<usize> {
        let mut loaders = Vec::new();
        self.clone().visit_mut(|loader| loaders.push(*loader), |_| {});
        loaders
    }

    /// The classes that the step asks for, each with its loader.
    pub fn asks(&self) -> SmallVec<[Ask; 2]> {
        match self {
            Self::Load { loader, name, route, .. } => {
                smallvec![Ask { route: *route, ..Ask::new(*loader, name.clone()) }]
            }
            Self::Inspect { loader, name }
            | Self::Run { loader, name }
            | Self::FindLoaded { loader, name }
            | Self::Define { loader, name } => smallvec![Ask::new(*loader, name.clone())],
            Self::Cast { loader, name, to_loader, to_name } => {
                smallvec![Ask::new(*loader, name.clone()), Ask::new(*to_loader, to_name.clone())]
            }
            Self::Race { threads } => threads[..].into(),
            _ => SmallVec::new(),
        }
    }

    pub(crate) fn entry_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::AddEntry { entry, .. } | Self::Rewrite { entry } | Self::Delete { entry } => Some(entry),
            _ => None,
        }
    }

    /// Visits every loader and every name.
    pub(crate) fn visit_mut(&mut self, mut on_loader: impl FnMut(&mut usize), mut on_name: impl FnMut(&mut Name)) {
        let mut both = |loader: &mut usize, name: &mut Name| {
            on_loader(loader);
            on_name(name);
        };
        match self {
            Self::Load { loader, name, .. }
            | Self::Inspect { loader, name }
            | Self::Run { loader, name }
            | Self::FindLoaded { loader, name }
            | Self::Define { loader, name }
            | Self::Use { loader, name, .. }
            | Self::Resource { loader, name, .. } => both(loader, name),
            Self::Cast { loader, name, to_loader, to_name } => {
                both(loader, name);
                both(to_loader, to_name);
            }
            Self::Race { threads } => threads.iter_mut().for_each(|ask| both(&mut ask.loader, &mut ask.name)),
            Self::AddEntry { loader, .. } | Self::Dispose { loader } | Self::Collect { loader } => on_loader(loader),
            Self::SetContext { loader } => loader.iter_mut().for_each(on_loader),
            Self::Rewrite { .. } | Self::Delete { .. } | Self::Release => {}
        }
    }
}
