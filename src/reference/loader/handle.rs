//! The public face of a loader.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::thread;

use super::settings::{Order, Settings};
use super::state::Loader;
use crate::reference::class::Class;
use crate::reference::classpath::Resource;
use crate::reference::entry::Entry;
use crate::reference::error::LoadError;

/// Neighbours in a jar share supertypes, so `load_all` gives them to one thread.
const BATCH: usize = 32;

/// A handle to a class loader. Clones are cheap and equal to each other.
///
/// A loader keeps its parent and its classes alive. It is freed, with its descriptors, when the
/// last handle to it or to a descendant is dropped.
#[derive(Clone)]
pub struct ClassLoader(Arc<Loader>);

impl ClassLoader {
    pub(in crate::reference) fn new(parent: Option<Self>, entries: Vec<Entry>, settings: Settings) -> Self {
        Self(Loader::new(parent.map(|parent| parent.0), entries, settings))
    }

    /// `ClassLoader.loadClass`: finds a class by its binary name, such as `p.A$B`.
    ///
    /// The loader remembers the class only if it defines it. Array names are not found.
    pub fn load_class(&self, name: &str) -> Result<Class, LoadError> {
        self.0.load(name)?.ok_or_else(|| LoadError::ClassNotFound(name.to_owned()))
    }

    /// `Class.forName`: a request by the VM, which also understands names such as `[[Lp.A;`.
    ///
    /// The loader is recorded as an initiating loader (JVMS 5.3), so its answer never changes.
    pub fn for_name(&self, name: &str) -> Result<Class, LoadError> {
        let found = if name.starts_with('[') { self.0.resolve_array(name) } else { self.0.resolve(name, 0) };
        found?.ok_or_else(|| LoadError::ClassNotFound(name.to_owned()))
    }

    /// Calls [`load_class`](Self::load_class) for each name, on all cores. Results keep the order.
    pub fn load_all<S: AsRef<str> + Sync>(&self, names: impl IntoIterator<Item = S>) -> Vec<Result<Class, LoadError>> {
        let names: Vec<S> = names.into_iter().collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let mut batches = Vec::new();
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let Some(batch) = names.chunks(BATCH).nth(number) else {
                    return batches;
                };
                let results: Vec<_> = batch.iter().map(|name| self.load_class(name.as_ref())).collect();
                batches.push((number, results));
            }
        };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(names.len().div_ceil(BATCH));
        let mut batches = thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let mut batches = work();
            for other in others {
                batches.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            batches
        });
        batches.sort_unstable_by_key(|(number, _)| *number);
        batches.into_iter().flat_map(|(_, results)| results).collect()
    }

    /// The class of this name that this loader has defined, or has given to the VM.
    pub fn find_loaded_class(&self, name: &str) -> Option<Class> {
        self.0.loaded(name)
    }

    /// Defines a class from its file, without asking the parent.
    ///
    /// Fails with [`LoadError::Linkage`] if the loader already has the name, and with
    /// [`LoadError::Security`] for `java.*`.
    pub fn define_class(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Class, LoadError> {
        self.0.define(name, bytes.into())
    }

    /// Appends to the search path. Does nothing once the loader is closed.
    pub fn add_entry(&self, entry: impl Into<Entry>) {
        self.0.path.add(entry.into());
    }

    /// The first of [`resources`](Self::resources), without searching further.
    pub fn resource(&self, name: &str) -> Option<Resource> {
        self.all_resources(name).next()
    }

    /// Every copy of a file such as `p/notes.txt`, in search order. A name that is absolute or
    /// holds `..` finds nothing in a folder.
    pub fn resources(&self, name: &str) -> Vec<Resource> {
        self.all_resources(name).collect()
    }

    fn all_resources(&self, name: &str) -> impl Iterator<Item = Resource> {
        // Child-first loaders search on the way up the chain, the others on the way back.
        let (up, down): (Vec<_>, Vec<_>) = std::iter::successors(Some(&self.0), |loader| loader.parent.as_ref())
            .partition(|loader| loader.settings.order == Order::ChildFirst);
        up.into_iter()
            .chain(down.into_iter().rev())
            .flat_map(|loader| loader.path.candidates(name))
            .filter_map(|candidate| candidate.resource(name))
    }

    /// Releases the loader's descriptors. It finds nothing more of its own, but its loaded classes
    /// and its parent still work.
    pub fn close(&self) {
        self.0.path.close();
    }

    /// The parent; `None` for a bootstrap loader.
    pub fn parent(&self) -> Option<Self> {
        self.0.parent.clone().map(Self)
    }

    /// A handle that does not keep the loader alive.
    pub fn downgrade(&self) -> WeakClassLoader {
        WeakClassLoader(Arc::downgrade(&self.0))
    }
}

impl PartialEq for ClassLoader {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for ClassLoader {}

impl Hash for ClassLoader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for ClassLoader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClassLoader({:p})", Arc::as_ptr(&self.0))
    }
}

/// A handle that does not keep its loader alive.
#[derive(Clone, Debug)]
pub struct WeakClassLoader(Weak<Loader>);

impl WeakClassLoader {
    /// The loader, unless it has been freed.
    pub fn upgrade(&self) -> Option<ClassLoader> {
        self.0.upgrade().map(ClassLoader)
    }
}

impl Class {
    /// The defining loader, unless it has been freed. Where Java says null, this gives the
    /// bootstrap loader. An array belongs to the loader of its element type.
    pub fn loader(&self) -> Option<ClassLoader> {
        Loader::defining(self).map(ClassLoader)
    }
}
