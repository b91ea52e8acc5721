//! A thread-safe class loader that behaves like HotSpot's `URLClassLoader` and needs no JDK.
//!
//! It finds, checks and links class files as JVMS 5.3 describes. It runs no bytecode.
//!
//! ```
//! use loadercheck::reference::{ClassLoader, Order};
//!
//! let plugin = ClassLoader::builder()
//!     .path(["plugin.jar", "plugin/classes"])
//!     .order(Order::ChildFirst)
//!     .build();
//!
//! let list = plugin.for_name("java.util.ArrayList")?;
//! assert_eq!(list.loader(), Some(ClassLoader::bootstrap()));
//! assert_eq!(plugin.find_loaded_class("java.util.ArrayList"), Some(list));
//!
//! let missing = plugin.load_class("com.example.Missing").unwrap_err();
//! assert_eq!(missing.java_name(), "java.lang.ClassNotFoundException");
//! # Ok::<(), loadercheck::reference::LoadError>(())
//! ```

mod class;
mod classfile;
mod classpath;
mod entry;
mod error;
#[doc(hidden)]
pub mod fuzz;
mod limits;
mod linkage;
mod loader;
mod locks;
mod manifest;
mod names;
mod package;
mod runtime;
mod stubs;

pub use class::Class;
pub(crate) use classfile::{ClassFile, flags, inspect};
pub use classpath::Resource;
pub(crate) use classpath::archive::{Archive, jar_members};
pub use entry::Entry;
pub use error::LoadError;
pub use loader::{ClassLoader, ClassLoaderBuilder, Order, WeakClassLoader};
pub(crate) use manifest::Manifest as JarManifest;
pub use package::Package;
pub use runtime::{Jdk, Runtime};
