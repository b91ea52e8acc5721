//! The three loaders that a JVM starts with, and where the JDK's classes come from.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use super::entry::Entry;
use super::loader::{ClassLoader, ClassLoaderBuilder, Settings};
use super::stubs;

/// The modules that JDK 17 defines to its bootstrap loader.
const BOOT_MODULES: &str = "java.base java.datatransfer java.desktop java.instrument java.logging \
    java.management java.management.rmi java.naming java.prefs java.rmi java.security.sasl \
    java.xml jdk.incubator.foreign jdk.incubator.vector jdk.internal.vm.ci jdk.jfr jdk.management \
    jdk.management.agent jdk.management.jfr jdk.naming.rmi jdk.net jdk.nio.mapmode jdk.sctp \
    jdk.unsupported";

static STUB_BOOTSTRAP: LazyLock<ClassLoader> = LazyLock::new(stub_bootstrap);

static DEFAULT_RUNTIME: LazyLock<Runtime> = LazyLock::new(Runtime::default);

fn jdk_settings() -> Settings {
    Settings { is_jdk: true, ..Settings::default() }
}

fn stub_bootstrap() -> ClassLoader {
    ClassLoader::new(None, Vec::new(), Settings { built_in: Some(stubs::bootstrap), ..jdk_settings() })
}

fn entries(path: impl IntoIterator<Item = impl Into<Entry>>) -> Vec<Entry> {
    path.into_iter().map(Into::into).collect()
}

/// A source of the JDK's own classes: a bootstrap loader and a platform loader.
#[derive(Clone, Debug)]
pub struct Jdk {
    pub(crate) bootstrap: ClassLoader,
    platform: ClassLoader,
}

impl Jdk {
    /// [`ClassLoader::bootstrap`], and a new platform loader with a stub of `java.sql.Date`.
    pub fn stubs() -> Self {
        Self::stubs_above(ClassLoader::bootstrap())
    }

    /// Like [`Jdk::stubs`], with a bootstrap loader of its own.
    pub(crate) fn unshared_stubs() -> Self {
        Self::stubs_above(stub_bootstrap())
    }

    fn stubs_above(bootstrap: ClassLoader) -> Self {
        Self::above(bootstrap, Vec::new(), Settings { built_in: Some(stubs::platform), ..jdk_settings() })
    }

    /// Real classes from jars (such as Java 8's `rt.jar`), `.jmod` files and folders.
    pub fn from_paths(
        bootstrap: impl IntoIterator<Item = impl Into<Entry>>,
        platform: impl IntoIterator<Item = impl Into<Entry>>,
    ) -> Self {
        Self::above(ClassLoader::new(None, entries(bootstrap), jdk_settings()), entries(platform), jdk_settings())
    }

    /// Real classes from the `jmods` folder of the JDK at `java_home`. The platform loader gets
    /// every module that is not a boot module, tools included.
    pub fn from_home(java_home: impl AsRef<Path>) -> io::Result<Self> {
        let mut modules = fs::read_dir(java_home.as_ref().join("jmods"))?
            .map(|entry| Ok(entry?.path()))
            .collect::<io::Result<Vec<_>>>()?;
        modules.sort_unstable();
        let (bootstrap, platform): (Vec<_>, Vec<_>) = modules.into_iter().partition(|module| {
            BOOT_MODULES.split(' ').any(|boot| module.file_stem().is_some_and(|name| name == boot))
        });
        Ok(Self::from_paths(bootstrap, platform))
    }

    /// Bootstrap classes from a function of the binary name, and an empty platform loader.
    pub fn from_fn(find: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        let settings = Settings { find_class: Some(Arc::new(find)), ..jdk_settings() };
        Self::above(ClassLoader::new(None, Vec::new(), settings), Vec::new(), jdk_settings())
    }

    fn above(bootstrap: ClassLoader, path: Vec<Entry>, settings: Settings) -> Self {
        Self { platform: ClassLoader::new(Some(bootstrap.clone()), path, settings), bootstrap }
    }
}

/// A chain of application, platform and bootstrap loaders.
///
/// ```
/// use loadercheck::reference::Runtime;
///
/// let runtime = Runtime::new(["app.jar"]);
/// let custom = runtime.builder().path(["plugins/"]).build();
/// assert_eq!(custom.parent().as_ref(), Some(runtime.application()));
/// let date = custom.load_class("java.sql.Date")?;
/// assert_eq!(date.loader().as_ref(), Some(runtime.platform()));
/// # Ok::<(), loadercheck::reference::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runtime {
    jdk: Jdk,
    application: ClassLoader,
}

impl Runtime {
    /// A runtime over [`Jdk::stubs`].
    pub fn new(application_path: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        Self::with_jdk(Jdk::stubs(), application_path)
    }

    /// A runtime over any source of the JDK's classes.
    pub fn with_jdk(jdk: Jdk, application_path: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        let application = ClassLoaderBuilder::new(jdk.platform.clone()).path(application_path).build();
        Self { jdk, application }
    }

    /// The root of the chain, which Java shows as null.
    pub fn bootstrap(&self) -> &ClassLoader {
        &self.jdk.bootstrap
    }

    /// The platform loader, called the extension loader up to Java 8.
    pub fn platform(&self) -> &ClassLoader {
        &self.jdk.platform
    }

    /// The application (system) loader.
    pub fn application(&self) -> &ClassLoader {
        &self.application
    }

    /// Starts a loader whose default parent is this runtime's application loader.
    pub fn builder(&self) -> ClassLoaderBuilder {
        ClassLoaderBuilder::new(self.application.clone())
    }
}

impl Default for Runtime {
    /// A runtime over stubs, with an empty application path.
    fn default() -> Self {
        Self::new(Vec::<Entry>::new())
    }
}

impl ClassLoader {
    /// The process-wide bootstrap loader, which holds stubs of common `java.base` classes.
    pub fn bootstrap() -> Self {
        STUB_BOOTSTRAP.clone()
    }

    /// Starts a loader whose default parent is the application loader of a process-wide
    /// [`Runtime::default`].
    pub fn builder() -> ClassLoaderBuilder {
        DEFAULT_RUNTIME.builder()
    }
}
