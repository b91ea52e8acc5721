//! The reference loader with any set of faults at once.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use loadercheck::reference::{Class, ClassLoader, LoadError, Order};
use loadercheck::{Adapter, Check, ErrorKind, Failure, Location, Outcome, Profile, Reference, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    // These all report a class as absent.
    LosesDefaultPackage,
    LosesNonAscii,
    LosesNested,
    LosesPlus,
    LosesInterfaces,
    LosesLarge,
    LosesOldVersions,
    LosesZip64,
    LosesPrefixed,
    LosesPathsWithSpaces,
    LosesJavax,
    // These report an error as a miss.
    HidesFormatErrors,
    HidesNewVersions,
    HidesWrongKinds,
    ThrowsOnMiss,
    ReversesLists,
    LosesServices,
    // Flaky.
    SometimesLosesPercent,
    SometimesLosesResources,
    // Stateful.
    RemembersClosed,
    // Fatal.
    PanicsOnCycles,
    PanicsOnHash,
    // These mask others, or are no more than limits.
    LoadsNothing,
    RarelyLosesAClass,
    SometimesHangs,
    IgnoresJars,
    ServesNoResources,
    RefusesEmptyPath,
    RefusesSeveralEntries,
    RefusesThreeEntries,
}

use Fault as F;

/// Any two of these can be seen side by side.
pub const COMPOSABLE: [Fault; 22] = [
    F::LosesDefaultPackage,
    F::LosesNonAscii,
    F::LosesNested,
    F::LosesPlus,
    F::LosesInterfaces,
    F::LosesLarge,
    F::LosesOldVersions,
    F::LosesZip64,
    F::LosesPrefixed,
    F::LosesPathsWithSpaces,
    F::LosesJavax,
    F::HidesFormatErrors,
    F::HidesNewVersions,
    F::HidesWrongKinds,
    F::ThrowsOnMiss,
    F::ReversesLists,
    F::LosesServices,
    F::SometimesLosesPercent,
    F::SometimesLosesResources,
    F::RemembersClosed,
    F::PanicsOnCycles,
    F::PanicsOnHash,
];

const BASE: Reference = Reference(Order::ParentFirst);

pub struct Composed {
    faults: Vec<Fault>,
    /// Counts the draws of every copy, so that a run on one job repeats.
    draws: Arc<AtomicU64>,
    loaded: Mutex<HashSet<String>>,
    closed: Mutex<HashSet<String>>,
}

pub fn subject(faults: &[Fault]) -> Subject {
    let (faults, draws) = (faults.to_vec(), Arc::default());
    let make = move || Composed {
        faults: faults.clone(),
        draws: Arc::clone(&draws),
        loaded: <_>::default(),
        closed: <_>::default(),
    };
    Subject::serial(make)
}

/// A strict check on one job, declared parent-first.
pub fn check(faults: &[Fault]) -> Check {
    Check::new(subject(faults)).profile(Profile::parent_first()).strict(true).jobs(1)
}

impl Composed {
    fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    fn one_in(&self, odds: u64) -> bool {
        fastrand::Rng::with_seed(self.draws.fetch_add(1, Relaxed)).u64(..odds) == 0
    }

    fn loses(&self, fault: Fault, class: &Class) -> bool {
        let name = class.name();
        let path = class.code_source().and_then(|entry| entry.as_path());
        let jar = || path.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        match fault {
            F::LosesDefaultPackage => !name.contains('.'),
            F::LosesNonAscii => !name.is_ascii(),
            F::LosesNested => name.contains('$'),
            F::LosesPlus => name.contains('+'),
            F::LosesInterfaces => cafebabe::parse_class(class.bytes())
                .is_ok_and(|file| file.access_flags.contains(cafebabe::ClassAccessFlags::INTERFACE)),
            F::LosesLarge => class.bytes().len() > 8192,
            F::LosesOldVersions => class.bytes()[7] < 52,
            F::LosesZip64 => jar().windows(4).any(|window| window == b"PK\x06\x07"),
            F::LosesPrefixed => jar().starts_with(b"#!"),
            F::LosesPathsWithSpaces => path.is_some_and(|path| path.to_string_lossy().contains(' ')),
            F::LosesJavax => name.starts_with("javax."),
            F::SometimesLosesPercent => name.contains('%') && self.one_in(3),
            F::RemembersClosed => self.closed.lock().unwrap().contains(name),
            F::LoadsNothing => true,
            F::RarelyLosesAClass => self.draws.fetch_add(1, Relaxed) == 1_000,
            F::PanicsOnHash if name.contains('#') => panic!("no fragment"),
            F::SometimesHangs if self.one_in(40) => loop {
                std::thread::park()
            },
            _ => false,
        }
    }
}

impl Adapter for Composed {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        if self.has(F::RefusesEmptyPath) && path.is_empty()
            || self.has(F::RefusesSeveralEntries) && path.len() > 1
            || self.has(F::RefusesThreeEntries) && path.len() > 2
        {
            return Err(Failure::threw("java.lang.IllegalArgumentException", "not this path"));
        }
        let read = path.iter().filter(|entry| !self.has(F::IgnoresJars) || entry.url.ends_with('/'));
        BASE.new_loader(parent, &read.cloned().collect::<Vec<_>>())
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        let error = match loader.load_class(name) {
            Ok(class) if class.code_source().is_none() => return Ok(class),
            Ok(class) if self.faults.iter().any(|&fault| self.loses(fault, &class)) => {
                return Err(ErrorKind::NotFound.into());
            }
            Ok(class) => {
                self.loaded.lock().unwrap().extend(name.starts_with("q.").then(|| name.to_owned()));
                return Ok(class);
            }
            Err(error) => error,
        };
        let is = |kind: ErrorKind| LoadError::java_name(&error) == kind.java_name();
        assert!(!(self.has(F::PanicsOnCycles) && is(ErrorKind::Circularity)), "round and round");
        let hides = [
            (F::HidesFormatErrors, ErrorKind::Format),
            (F::HidesNewVersions, ErrorKind::Version),
            (F::HidesWrongKinds, ErrorKind::Incompatible),
        ];
        Err(match () {
            () if hides.iter().any(|&(fault, kind)| self.has(fault) && is(kind)) => ErrorKind::NotFound.into(),
            () if self.has(F::ThrowsOnMiss) && is(ErrorKind::NotFound) => {
                Failure::threw("java.lang.NullPointerException", "")
            }
            () => error.into(),
        })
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
        BASE.mark(class)
    }

    fn resources(&self, loader: &ClassLoader, name: &str) -> Outcome<Vec<std::io::Result<Vec<u8>>>> {
        let mut copies = BASE.resources(loader, name)?;
        copies.retain(|_| {
            !(self.has(F::ServesNoResources) || self.has(F::LosesServices) && name.starts_with("META-INF/"))
        });
        if self.has(F::ReversesLists) {
            copies.reverse();
        }
        Ok(copies)
    }

    fn resource(&self, loader: &ClassLoader, name: &str) -> Outcome<Option<std::io::Result<Vec<u8>>>> {
        let is_lost = self.has(F::ServesNoResources) || self.has(F::SometimesLosesResources) && self.one_in(20);
        if is_lost { Ok(None) } else { BASE.resource(loader, name) }
    }

    fn close(&self, loader: &ClassLoader) -> Outcome<()> {
        self.closed.lock().unwrap().extend(self.loaded.lock().unwrap().drain());
        BASE.close(loader)
    }
}
