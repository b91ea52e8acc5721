//! An adapter for the reference loader, with one of the troubles that a new VM can have.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use loadercheck::reference::{Class, ClassLoader, LoadError, Order};
use loadercheck::{Adapter, Failure, Location, Outcome, Reference};

const BASE: Reference = Reference(Order::ParentFirst);

pub struct Vm {
    trouble: String,
    /// Taken in this order to link a class, and in the other to load one that is called `p.A`.
    locks: [Mutex<()>; 2],
}

impl Vm {
    pub fn new(trouble: String) -> Self {
        println!("what an adapter prints is no part of the protocol");
        assert_ne!(trouble, "panics-at-start");
        Self { trouble, locks: <_>::default() }
    }

    fn has(&self, trouble: &str) -> bool {
        self.trouble == trouble
    }

    fn on_malformed_class(&self) {
        match &*self.trouble {
            "aborts" => std::process::abort(),
            "overflows" => _ = overflow(0),
            "panics" => panic!("no such tag"),
            _ => {}
        }
    }

    fn load_under_locks(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        let [first, second] = &self.locks;
        let (first, second) = if name == "p.A" { (second, first) } else { (first, second) };
        let _outer = first.lock();
        loadercheck::supertype_pause_point();
        let _inner = second.lock();
        BASE.load(loader, name)
    }
}

fn overflow(depth: u64) -> u64 {
    if std::hint::black_box([depth; 64])[0] == u64::MAX { 0 } else { std::hint::black_box(overflow(depth + 1)) }
}

impl Adapter for Vm {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        BASE.new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        static BY_NAME: LazyLock<Mutex<HashMap<String, Class>>> = LazyLock::new(Mutex::default);
        if self.has("deadlocks") {
            return self.load_under_locks(loader, name);
        }
        if self.has("caches-globally") {
            let class = BY_NAME.lock().unwrap().get(name).cloned().map_or_else(|| BASE.load(loader, name), Ok)?;
            return Ok(BY_NAME.lock().unwrap().entry(name.to_owned()).or_insert(class).clone());
        }
        let result = loader.load_class(name);
        if matches!(result, Err(LoadError::ClassFormat(_))) {
            self.on_malformed_class();
        }
        Ok(result?)
    }

    fn name(&self, class: &Class) -> String {
        BASE.name(class)
    }

    fn same_class(&self, a: &Class, b: &Class) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Class, loader: &ClassLoader) -> bool {
        BASE.defined_by(class, loader)
    }

    fn mark(&self, class: &Class) -> Option<String> {
        BASE.mark(class).filter(|_| !self.has("has-no-marks"))
    }

    fn resources(&self, loader: &ClassLoader, name: &str) -> Outcome<Vec<std::io::Result<Vec<u8>>>> {
        if self.has("has-no-marks") {
            return Err(Failure::Unsupported);
        }
        let copies = BASE.resources(loader, name)?.into_iter();
        Ok(copies.map(|copy| if self.has("cannot-read") { Err(std::io::Error::other("gone")) } else { copy }).collect())
    }

    fn resource_stream(&self, loader: &ClassLoader, name: &str) -> Outcome<Option<std::io::Result<Vec<u8>>>> {
        match &*self.trouble {
            "streams-the-first" => BASE.resource(loader, name),
            "streams-the-last" => Ok(BASE.resources(loader, name)?.pop()),
            _ => Err(Failure::Unsupported),
        }
    }

    fn close(&self, loader: &ClassLoader) -> Outcome<()> {
        BASE.close(loader)?;
        if self.has("fails-to-close") { Err(Failure::threw("java.io.IOException", "stuck")) } else { Ok(()) }
    }
}
