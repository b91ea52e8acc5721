//! A VM just big enough to run the generated classes, with the faults that no Java loader can have.

use std::cell::RefCell;

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::Loadable;
use loadercheck::reference::{Class, ClassLoader, Order};
use loadercheck::{Adapter, ErrorKind, Failure, Location, Outcome, Reference, Returned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    None,
    ForNameSkipsParent,
    ResolvesInParent,
    StaticsByName,
    CastsByName,
    ArraysByName,
    PrimitiveArraysPerRequest,
    RecordsOnlyDefinitions,
    RedefinitionIgnored,
    JavaPackageOpen,
    RetriesFailedResolution,
    InitialisesEveryTime,
    RetriesFailedInitialiser,
}

/// Each flaw, and the rule that it breaks.
pub const FLAWS: &[(Flaw, &str)] = &[
    (Flaw::ForNameSkipsParent, "delegation/for-name-agrees"),
    (Flaw::ResolvesInParent, "delegation/resolution-agrees"),
    (Flaw::StaticsByName, "identity/own-statics"),
    (Flaw::CastsByName, "identity/casts-follow-identity"),
    (Flaw::ArraysByName, "identity/array-follows-element"),
    (Flaw::PrimitiveArraysPerRequest, "identity/primitive-arrays-bootstrap"),
    (Flaw::RecordsOnlyDefinitions, "caching/initiator-recorded"),
    (Flaw::RedefinitionIgnored, "definition/duplicate-refused"),
    (Flaw::JavaPackageOpen, "definition/java-package-refused"),
    (Flaw::RetriesFailedResolution, "linkage/failed-resolution-sticks"),
    (Flaw::InitialisesEveryTime, "linkage/initialised-once"),
    (Flaw::RetriesFailedInitialiser, "linkage/failed-initialisation-sticks"),
];

const BASE: Reference = Reference(Order::ParentFirst);

/// Not `Sync`, like many a real VM.
pub struct ToyVm {
    flaw: Flaw,
    counts: RefCell<Vec<(Class, u32)>>,
    failures: RefCell<Vec<(Class, Failure)>>,
    arrays: RefCell<Vec<Class>>,
    erroneous: RefCell<Vec<Class>>,
}

impl ToyVm {
    pub fn new(flaw: Flaw) -> Self {
        Self {
            flaw,
            counts: <_>::default(),
            failures: <_>::default(),
            arrays: <_>::default(),
            erroneous: <_>::default(),
        }
    }

    fn count(&self, class: &Class) -> u32 {
        let mut counts = self.counts.borrow_mut();
        counts.retain(|(known, _)| known.loader().is_some() && self.flaw != Flaw::InitialisesEveryTime);
        let shares_statics =
            |known: &Class| known == class || self.flaw == Flaw::StaticsByName && known.name() == class.name();
        let count = 1 + counts.iter().rfind(|(known, _)| shares_statics(known)).map_or(0, |(_, count)| *count);
        counts.push((class.clone(), count));
        count
    }

    fn fail_to_initialise(&self, class: &Class) -> Failure {
        let mut erroneous = self.erroneous.borrow_mut();
        erroneous.retain(|known| known.loader().is_some() && self.flaw != Flaw::RetriesFailedInitialiser);
        let error = if erroneous.contains(class) { ErrorKind::NoClassDef } else { ErrorKind::Initialiser };
        erroneous.push(class.clone());
        error.into()
    }

    fn resolve(&self, from: &Class, name: &str) -> Outcome<Class> {
        let mut failures = self.failures.borrow_mut();
        failures.retain(|(known, _)| known.loader().is_some() && self.flaw != Flaw::RetriesFailedResolution);
        if let Some((_, failure)) = failures.iter().find(|(known, _)| known == from) {
            return Err(failure.clone());
        }
        let definer = from.loader().unwrap();
        let asked = definer.parent().filter(|_| self.flaw == Flaw::ResolvesInParent).unwrap_or(definer);
        let resolved = match BASE.for_name(&asked, &name.replace('/', ".")) {
            Err(failure) if failure == ErrorKind::NotFound.into() => Err(ErrorKind::NoClassDef.into()),
            Ok(class) if !is_public(&class) && !in_one_package(from, &class) => Err(ErrorKind::Access.into()),
            other => other,
        };
        let is_linkage_error = |failure: &&Failure| {
            **failure != ErrorKind::Security.into()
                && !matches!(failure, Failure::Threw(thrown) if thrown.class.ends_with("Exception"))
        };
        failures
            .extend(resolved.as_ref().err().filter(is_linkage_error).map(|failure| (from.clone(), failure.clone())));
        resolved
    }
}

fn is_public(class: &Class) -> bool {
    cafebabe::parse_class(class.bytes())
        .is_ok_and(|file| file.access_flags.contains(cafebabe::ClassAccessFlags::PUBLIC))
}

fn in_one_package(a: &Class, b: &Class) -> bool {
    let package = |class: &Class| class.package().map(|package| package.name.clone());
    a.loader() == b.loader() && package(a) == package(b)
}

impl Adapter for ToyVm {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        BASE.new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        BASE.load(loader, name)
    }

    fn name(&self, class: &Class) -> String {
        BASE.name(class)
    }

    fn same_class(&self, a: &Class, b: &Class) -> bool {
        a == b
            && !(self.flaw == Flaw::PrimitiveArraysPerRequest && a.name().starts_with('[') && !a.name().ends_with(';'))
    }

    fn defined_by(&self, class: &Class, loader: &ClassLoader) -> bool {
        BASE.defined_by(class, loader)
    }

    fn mark(&self, class: &Class) -> Option<String> {
        BASE.mark(class)
    }

    fn add_entry(&self, loader: &ClassLoader, entry: &Location) -> Outcome<()> {
        BASE.add_entry(loader, entry)
    }

    fn for_name(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        let class = BASE.for_name(loader, name)?;
        let mut arrays = self.arrays.borrow_mut();
        arrays.retain(|known| known.loader().is_some());
        match self.flaw {
            Flaw::ForNameSkipsParent if class.loader().as_ref() != Some(loader) && name.starts_with("p.") => {
                Err(ErrorKind::NotFound.into())
            }
            Flaw::ArraysByName if name.ends_with(';') => {
                arrays.push(class);
                Ok(arrays.iter().find(|known| known.name() == name).unwrap().clone())
            }
            _ => Ok(class),
        }
    }

    fn find_loaded(&self, loader: &ClassLoader, name: &str) -> Outcome<Option<Class>> {
        Ok(loader
            .find_loaded_class(name)
            .filter(|class| self.flaw != Flaw::RecordsOnlyDefinitions || self.defined_by(class, loader)))
    }

    fn define(&self, loader: &ClassLoader, name: &str, bytes: &[u8]) -> Outcome<Class> {
        match (self.flaw, loader.find_loaded_class(name)) {
            (Flaw::RedefinitionIgnored, Some(class)) if !name.starts_with("java.") => Ok(class),
            (Flaw::JavaPackageOpen, _) if name.starts_with("java.") => BASE.load(loader, "java.lang.Object"),
            _ => BASE.define(loader, name, bytes),
        }
    }

    fn is_assignable(&self, from: &Class, to: &Class) -> Outcome<bool> {
        Ok(BASE.is_assignable(from, to)? || self.flaw == Flaw::CastsByName && from.name() == to.name())
    }

    fn run(&self, class: &Class) -> Outcome<Option<Returned<Class>>> {
        let Ok(file) = cafebabe::parse_class(class.bytes()) else { return Err(Failure::Unsupported) };
        let Some(run) = file.methods.iter().find(|method| method.name == "run") else { return Ok(None) };
        let AttributeData::Code(code) = &run.attributes[0].data else {
            unreachable!("generated methods have only code")
        };
        Ok(Some(match &code.bytecode.as_ref().unwrap().opcodes[0].1 {
            Opcode::Getstatic(_) => Returned::Count(self.count(class)),
            Opcode::Return => return Err(self.fail_to_initialise(class)),
            Opcode::LdcW(Loadable::ClassInfo(name)) => Returned::Class(self.resolve(class, name)?),
            Opcode::Invokestatic(callee) if in_one_package(class, &self.resolve(class, &callee.class_name)?) => {
                Returned::Nothing
            }
            Opcode::Invokestatic(_) => return Err(ErrorKind::Access.into()),
            _ => return Err(Failure::Unsupported),
        }))
    }
}
