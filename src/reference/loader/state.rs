//! One loader's classes, and how it comes by more: delegation, resolution and definition.

use std::io;
use std::sync::{Arc, Mutex, RwLock};

use foldhash::HashMap;

use super::settings::{Order, Settings};
use crate::reference::class::{Class, ClassData, Shape};
use crate::reference::classfile::ClassFile;
use crate::reference::classpath::ClassPath;
use crate::reference::entry::Entry;
use crate::reference::error::LoadError;
use crate::reference::locks::{NameGuard, NameLocks};
use crate::reference::names;
use crate::reference::package::{Origin, Packages};
use crate::reference::{limits, linkage};

const DEFAULT_RELEASE: u16 = 17;

/// `Ok(None)` is a plain miss, which is too common to allocate an error for.
pub type Lookup = Result<Option<Class>, LoadError>;

#[derive(Clone, Copy)]
struct Request<'a> {
    name: &'a str,
    file: &'a str,
    /// How many definitions are waiting for this one as a supertype.
    nesting: usize,
}

pub struct Loader {
    pub parent: Option<Arc<Loader>>,
    pub path: ClassPath,
    pub settings: Settings,
    /// The classes of which this is the defining or an initiating loader.
    classes: RwLock<HashMap<Arc<str>, Class>>,
    pub arrays: Mutex<HashMap<Arc<str>, Class>>,
    packages: Packages,
    locks: NameLocks,
}

impl Loader {
    pub fn new(parent: Option<Arc<Self>>, entries: Vec<Entry>, settings: Settings) -> Arc<Self> {
        Arc::new(Self {
            parent,
            path: ClassPath::new(entries, settings.release.unwrap_or(DEFAULT_RELEASE), settings.is_jdk),
            settings,
            classes: RwLock::default(),
            arrays: Mutex::default(),
            packages: Packages::default(),
            locks: NameLocks::default(),
        })
    }

    pub fn defining(class: &Class) -> Option<Arc<Self>> {
        class.0.definer.upgrade()?.downcast().ok()
    }

    pub fn loaded(&self, name: &str) -> Option<Class> {
        self.classes.read().unwrap().get(name).cloned()
    }

    /// Returns the class that the name now stands for: the first one recorded.
    fn record(&self, class: Class) -> Class {
        self.classes.write().unwrap().entry(class.0.name.clone()).or_insert(class).clone()
    }

    /// `ClassLoader.loadClass`.
    pub fn load(self: &Arc<Self>, name: &str) -> Lookup {
        match self.loaded(name) {
            None => self.load_new(name, 0),
            hit => Ok(hit),
        }
    }

    /// A request by the VM, which makes this an initiating loader (JVMS 5.3.2).
    pub fn resolve(self: &Arc<Self>, name: &str, nesting: usize) -> Lookup {
        if let Some(class) = self.loaded(name) {
            return Ok(Some(class));
        }
        // Checked before delegating, or a parent's class of the same name would hide the cycle.
        if self.locks.is_held_by_this_thread(name) {
            return Err(LoadError::ClassCircularity(name.to_owned()));
        }
        Ok(self.load_new(name, nesting)?.map(|class| self.record(class)))
    }

    fn load_new(self: &Arc<Self>, name: &str, nesting: usize) -> Lookup {
        match names::class_file(name) {
            Some(file) => self.delegate(Request { name, file: &file, nesting }),
            None => Ok(None),
        }
    }

    fn delegate(self: &Arc<Self>, request: Request) -> Lookup {
        if self.settings.order == Order::ChildFirst && !names::is_reserved(request.name) {
            or_else(self.find_own(request), || self.ask_parent(request))
        } else {
            or_else(self.ask_parent(request), || self.find_own(request))
        }
    }

    fn ask_parent(&self, request: Request) -> Lookup {
        let Some(parent) = &self.parent else {
            return Ok(None);
        };
        match parent.loaded(request.name) {
            None => parent.delegate(request),
            hit => Ok(hit),
        }
    }

    fn find_own(self: &Arc<Self>, Request { name, file, nesting }: Request) -> Lookup {
        let built_in = self.settings.built_in.and_then(|built_in| built_in(name));
        let hook = self.settings.find_class.as_ref().filter(|_| !self.path.is_closed());
        let mut candidates = self.path.candidates(file).peekable();
        if built_in.is_none() && hook.is_none() && candidates.peek().is_none() {
            return Ok(None);
        }
        let guard = self.locks.lock(name)?;
        if let Some(class) = self.loaded(name) {
            return Ok(Some(class));
        }
        let on_path = candidates.find_map(|candidate| Some((candidate.read(file, limits::CLASS_BYTES)?, candidate)));
        let (bytes, candidate) = match on_path {
            Some((bytes, candidate)) => (bytes.map_err(|error| unreadable(name, &error))?, Some(candidate)),
            None => match built_in.or_else(|| hook?(name)) {
                Some(bytes) => (bytes, None),
                None => return Ok(None),
            },
        };
        if !self.settings.is_jdk {
            refuse_reserved(name)?;
        }
        let origin = candidate.as_ref().map(|candidate| candidate.origin());
        Ok(Some(self.record(self.derive(&guard, bytes, origin, nesting)?)))
    }

    /// `ClassLoader.defineClass`.
    pub fn define(self: &Arc<Self>, name: &str, bytes: Vec<u8>) -> Result<Class, LoadError> {
        refuse_reserved(name)?;
        let guard = self.locks.lock(name)?;
        let class = self.derive(&guard, bytes, None, 0)?;
        if self.record(class.clone()) == class { Ok(class) } else { Err(LoadError::Linkage(name.to_owned())) }
    }

    /// Derives a class from its file (JVMS 5.3.5), without recording it.
    fn derive(
        self: &Arc<Self>,
        NameGuard { name, .. }: &NameGuard,
        bytes: Vec<u8>,
        origin: Option<Origin>,
        nesting: usize,
    ) -> Result<Class, LoadError> {
        if nesting > limits::HIERARCHY_DEPTH {
            return Err(LoadError::TooDeep(name.to_string()));
        }
        if let Some(observer) = &self.settings.before_define {
            observer(name);
        }
        // As in `URLClassLoader`, even a malformed file on the path defines and seals its package.
        let join_package = || self.packages.join(names::package_of(name), origin);
        let package = origin.map(|_| join_package()).transpose()?;
        let file = ClassFile::parse(name, bytes)?;

        let supertype = |supertype: &String| match self.resolve(supertype, nesting + 1) {
            Ok(None) | Err(LoadError::Unreadable(_)) => {
                Err(LoadError::NoClassDefFound(format!("{supertype}, a supertype of {name}")))
            }
            Ok(Some(class)) => Ok(class),
            Err(error) => Err(error),
        };
        // Interfaces first, like HotSpot.
        let interfaces = file.interfaces.iter().map(supertype).collect::<Result<Vec<_>, _>>()?;
        let superclass = file.superclass.as_ref().map(supertype).transpose()?;
        let code_source = origin.map(|origin| origin.entry.clone());
        let class = Class(Arc::new(ClassData {
            name: name.clone(),
            definer: Arc::<Self>::downgrade(self),
            depth: superclass.iter().chain(&interfaces).map(|class| class.0.depth + 1).max().unwrap_or(0),
            superclass,
            interfaces,
            shape: Shape::Defined { file, package: package.map_or_else(join_package, Ok)?, code_source },
        }));
        linkage::check(&class)?;
        Ok(class)
    }
}

/// Goes on to `second` only after what Java reports as `ClassNotFoundException`.
fn or_else(first: Lookup, second: impl FnOnce() -> Lookup) -> Lookup {
    match first {
        Ok(None) => second(),
        Err(error @ LoadError::Unreadable(_)) => second()?.ok_or(error).map(Some),
        settled => settled,
    }
}

fn refuse_reserved(name: &str) -> Result<(), LoadError> {
    if names::is_reserved(name) {
        return Err(LoadError::Security(format!("only the JDK may define {name}")));
    }
    Ok(())
}

fn unreadable(name: &str, error: &io::Error) -> LoadError {
    let message = format!("{name}: {error}");
    match error.kind() {
        io::ErrorKind::FileTooLarge => LoadError::ClassFormat(message),
        _ => LoadError::Unreadable(message),
    }
}
