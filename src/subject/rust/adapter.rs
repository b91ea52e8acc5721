//! The trait that plugs a Rust implementation in.

use crate::history::{ErrorKind, Origin, Thrown};
use crate::stage::Location;

/// What a call on the subject gave.
pub type Outcome<T> = Result<T, Failure>;

/// Why a call gave no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The subject threw. This is an observation, and may be just what the rules expect.
    Threw(Thrown),
    /// The adapter cannot do this, and did nothing. The rules that need it are skipped.
    Unsupported,
}

impl Failure {
    /// The subject threw the Java class `class`, such as `java.lang.ClassFormatError`.
    pub fn threw(class: impl Into<std::borrow::Cow<'static, str>>, message: impl std::fmt::Display) -> Self {
        Self::Threw(Thrown { class: class.into(), message: message.to_string() })
    }
}

impl From<ErrorKind> for Failure {
    fn from(kind: ErrorKind) -> Self {
        Self::threw(kind.java_name(), "")
    }
}

/// What a class's static `run()` returned.
#[derive(Clone, Debug)]
pub enum Returned<C> {
    /// Its return type is `void`.
    Nothing,
    /// An `int`.
    Count(u32),
    /// A class.
    Class(C),
}

/// Tells the suite how to drive a class loader written in Rust. It reports and never judges.
///
/// The first five methods are required. Each further one that is implemented brings more rules
/// into play; the suite finds out which by trying them.
#[expect(unused_variables, reason = "the defaults document their parameters")]
pub trait Adapter: 'static {
    /// A handle to a loader.
    type Loader;
    /// A handle to a class.
    type Class;

    /// Builds a loader over folders and jars. With no `parent`, it sees the JDK only.
    fn new_loader(&self, parent: Option<&Self::Loader>, path: &[Location]) -> Outcome<Self::Loader>;

    /// `loadClass`, for a binary name such as `p.A`.
    fn load(&self, loader: &Self::Loader, name: &str) -> Outcome<Self::Class>;

    /// The class's binary name.
    fn name(&self, class: &Self::Class) -> String;

    /// Whether two handles are the same class.
    fn same_class(&self, a: &Self::Class, b: &Self::Class) -> bool;

    /// Whether `loader` is the class's defining loader.
    fn defined_by(&self, class: &Self::Class, loader: &Self::Loader) -> bool;

    /// The class's `SourceFile`, or the name of its first field. It tells which copy was loaded.
    fn mark(&self, class: &Self::Class) -> Option<String> {
        None
    }

    /// Its superclass and interfaces; for an array, its innermost element.
    fn supertypes(&self, class: &Self::Class) -> Vec<Self::Class> {
        Vec::new()
    }

    /// The application loader of a runtime whose classpath is `path`. It is kept from scenario to scenario.
    fn application_loader(&self, path: &Location) -> Outcome<Self::Loader> {
        Err(Failure::Unsupported)
    }

    /// Lets `loader` import from `sibling`, for a profile whose order names siblings.
    fn link(&self, loader: &Self::Loader, sibling: &Self::Loader) -> Outcome<()> {
        Err(Failure::Unsupported)
    }

    /// A request from the VM, as for `Class.forName`: it knows arrays, and records the initiator.
    fn for_name(&self, loader: &Self::Loader, name: &str) -> Outcome<Self::Class> {
        Err(Failure::Unsupported)
    }

    /// `findLoadedClass`.
    fn find_loaded(&self, loader: &Self::Loader, name: &str) -> Outcome<Option<Self::Class>> {
        Err(Failure::Unsupported)
    }

    /// `defineClass`.
    fn define(&self, loader: &Self::Loader, name: &str, bytes: &[u8]) -> Outcome<Self::Class> {
        Err(Failure::Unsupported)
    }

    /// Calls the class's static `run()`; `None` if it has none.
    fn run(&self, class: &Self::Class) -> Outcome<Option<Returned<Self::Class>>> {
        Err(Failure::Unsupported)
    }

    /// Whether an instance of `from` can be cast to `to`.
    fn is_assignable(&self, from: &Self::Class, to: &Self::Class) -> Outcome<bool> {
        Err(Failure::Unsupported)
    }

    /// The class's `Package` and `CodeSource`.
    fn origin(&self, class: &Self::Class) -> Outcome<Origin> {
        Err(Failure::Unsupported)
    }

    /// The bytes of every copy of a resource, in order.
    fn resources(&self, loader: &Self::Loader, name: &str) -> Outcome<Vec<std::io::Result<Vec<u8>>>> {
        Err(Failure::Unsupported)
    }

    /// The bytes of the first copy.
    fn resource(&self, loader: &Self::Loader, name: &str) -> Outcome<Option<std::io::Result<Vec<u8>>>> {
        Ok(self.resources(loader, name)?.into_iter().next())
    }

    /// The bytes from `getResourceAsStream`, for a loader that has URLs too. [`Adapter::resource`] and
    /// [`Adapter::resources`] should then read through those, so that the two ways can be compared.
    fn resource_stream(&self, loader: &Self::Loader, name: &str) -> Outcome<Option<std::io::Result<Vec<u8>>>> {
        Err(Failure::Unsupported)
    }

    /// Appends an entry to the loader's path.
    fn add_entry(&self, loader: &Self::Loader, entry: &Location) -> Outcome<()> {
        Err(Failure::Unsupported)
    }

    /// Releases the loader's files. If the loader fails to, that is [`Failure::Threw`].
    fn close(&self, loader: &Self::Loader) -> Outcome<()> {
        Err(Failure::Unsupported)
    }

    /// A test of whether `loader` has been freed, which is called once every handle is dropped.
    fn watch(&self, loader: &Self::Loader) -> Outcome<Box<dyn FnOnce() -> bool>> {
        Err(Failure::Unsupported)
    }
}
