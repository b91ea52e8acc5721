//! ristretto_classloader as a contestant. It is given names in its own form, which spares it a conversion.

use std::collections::HashSet;
use std::sync::Arc;

use loadercheck::bench::{Contestant, RustContestant, Stopwatch, Workload};
use loadercheck::{Adapter, Error, ErrorKind, Failure, Location, Outcome};
use pollster::block_on;
use ristretto_classfile::JavaStr;
use ristretto_classloader::{Class, ClassLoader, ClassPath};

pub struct Ristretto {
    contestant: RustContestant<Loaders>,
    translated: Option<Workload>,
}

impl Default for Ristretto {
    fn default() -> Self {
        Self { contestant: RustContestant::new(Loaders), translated: None }
    }
}

fn with_slashes(workload: &Workload) -> Workload {
    assert!(workload.names.iter().flat_map(|name| name.bytes()).all(|byte| byte.is_ascii_graphic()));
    Workload { names: workload.names.iter().map(|name| name.replace('.', "/")).collect(), ..workload.clone() }
}

impl Contestant for Ristretto {
    fn refused(&mut self, workload: &Workload) -> Result<HashSet<String>, Error> {
        Ok(self.contestant.refused(&with_slashes(workload))?.iter().map(|name| name.replace('/', ".")).collect())
    }

    fn prepare<'a>(&'a mut self, workload: &'a Workload) -> Result<Option<Stopwatch<'a>>, Error> {
        self.contestant.prepare(self.translated.insert(with_slashes(workload)))
    }
}

struct Loaders;

impl Adapter for Loaders {
    type Loader = Arc<ClassLoader>;
    type Class = Arc<Class>;

    fn new_loader(&self, parent: Option<&Self::Loader>, path: &[Location]) -> Outcome<Self::Loader> {
        let paths: Vec<_> = path.iter().map(|location| &location.path).collect();
        let loader = ClassLoader::new("timed", ClassPath::from(&paths));
        block_on(loader.set_parent(parent.cloned()));
        Ok(loader)
    }

    fn load(&self, loader: &Self::Loader, name: &str) -> Outcome<Self::Class> {
        // SAFETY: every name has passed `with_slashes`, and printable ASCII is modified UTF-8.
        let name = unsafe { JavaStr::from_mutf8_unchecked(name.as_bytes()) };
        block_on(loader.load(name)).map_err(|error| match error {
            ristretto_classloader::Error::ClassNotFound(_) => ErrorKind::NotFound.into(),
            other => Failure::threw(ErrorKind::Linkage.java_name(), other),
        })
    }

    fn name(&self, class: &Self::Class) -> String {
        class.name().to_owned()
    }

    fn same_class(&self, a: &Self::Class, b: &Self::Class) -> bool {
        Arc::ptr_eq(a, b)
    }

    fn defined_by(&self, class: &Self::Class, loader: &Self::Loader) -> bool {
        class.class_loader().ok().flatten().is_some_and(|definer| Arc::ptr_eq(&definer, loader))
    }
}
