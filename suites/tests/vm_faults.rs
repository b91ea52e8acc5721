//! Mistakes that a VM's own loader can make are each caught by a default run, under the rule that points at them.

use std::collections::HashSet;
use std::sync::Mutex;

use loadercheck::reference::{Class, ClassLoader, LoadError, Order};
use loadercheck::{Adapter, Capability, Check, ErrorKind, Location, Outcome, Profile, Reference, Subject};
use rstest::rstest;

const BASE: Reference = Reference(Order::ParentFirst);

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    SupertypesThroughAsker,
    OneTableOfLoads,
    TrimsEveryL,
    ArraysOfVoid,
    PackagesByName,
    DefinesJava,
    /// It does not make the check whose message has these words.
    SkipsCheck(&'static str),
}

struct Vm {
    mistake: Mistake,
    in_progress: Mutex<HashSet<String>>,
}

/// A class that the reference loader has defined, or one that it has refused and this VM takes.
#[derive(PartialEq)]
enum Loaded {
    Real(Class),
    Taken(String, ClassLoader),
}

impl Vm {
    fn overlooks(&self, loader: &ClassLoader, error: &LoadError) -> bool {
        match (self.mistake, error) {
            (Mistake::SupertypesThroughAsker, LoadError::NoClassDefFound(message)) => {
                message.split_once(", a supertype").is_some_and(|(missing, _)| loader.load_class(missing).is_ok())
            }
            (Mistake::PackagesByName, LoadError::IllegalAccess(message)) => message.matches("p.").count() == 2,
            (Mistake::DefinesJava, LoadError::Security(message)) => message.contains("java.p."),
            (Mistake::SkipsCheck(words), error) => error.to_string().contains(words),
            _ => false,
        }
    }
}

impl Adapter for Vm {
    type Loader = ClassLoader;
    type Class = Loaded;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        BASE.new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Loaded> {
        if self.mistake == Mistake::OneTableOfLoads && !self.in_progress.lock().unwrap().insert(name.to_owned()) {
            return Err(ErrorKind::Circularity.into());
        }
        let result = loader.load_class(name);
        self.in_progress.lock().unwrap().remove(name);
        match result {
            Err(error) if self.overlooks(loader, &error) => Ok(Loaded::Taken(name.to_owned(), loader.clone())),
            result => Ok(Loaded::Real(result?)),
        }
    }

    fn for_name(&self, loader: &ClassLoader, name: &str) -> Outcome<Loaded> {
        match self.mistake {
            Mistake::TrimsEveryL if name.contains("[LL") => Err(ErrorKind::NotFound.into()),
            Mistake::ArraysOfVoid if name == "[V" => Ok(Loaded::Taken(name.to_owned(), loader.clone())),
            _ => BASE.for_name(loader, name).map(Loaded::Real),
        }
    }

    fn name(&self, class: &Loaded) -> String {
        match class {
            Loaded::Real(class) => BASE.name(class),
            Loaded::Taken(name, _) => name.clone(),
        }
    }

    fn same_class(&self, a: &Loaded, b: &Loaded) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Loaded, loader: &ClassLoader) -> bool {
        match class {
            Loaded::Real(class) => BASE.defined_by(class, loader),
            Loaded::Taken(_, definer) => definer == loader,
        }
    }
}

#[rstest]
#[case(Mistake::SupertypesThroughAsker, "delegation/supertypes-through-definer")]
#[case(Mistake::OneTableOfLoads, "concurrency/one-name-one-class")]
#[case(Mistake::TrimsEveryL, "identity/array-follows-element")]
#[case(Mistake::ArraysOfVoid, "delegation/odd-names-miss")]
#[case(Mistake::PackagesByName, "linkage/supertype-access")]
#[case(Mistake::DefinesJava, "definition/java-package-refused")]
#[case(Mistake::SkipsCheck("has 44.0"), "definition/unsupported-version")]
#[case(Mistake::SkipsCheck("no superclass"), "definition/well-formed")]
#[case(Mistake::SkipsCheck("illegal field flags"), "definition/illegal-flags")]
fn it_is_caught(#[case] mistake: Mistake, #[case] rule: &str) {
    let subject = Subject::concurrent(move || Vm { mistake, in_progress: Mutex::default() });
    let check = Check::new(subject).profile(Profile::parent_first().without(Capability::JdkClasses));
    let report = check.strict(true).jobs(1).run().unwrap();
    assert!(report.causes.iter().any(|cause| cause.rule == rule), "{report}");
}
