//! A user's own properties, as docs/properties.md shows them.

mod support;

use std::cell::RefCell;
use std::collections::HashMap;
use std::process::{Command, ExitCode};

use loadercheck::history::{Definer, Loss};
use loadercheck::property::{Call, Verdict, expect, only_if};
use loadercheck::reference::{self, ClassLoader, Order};
use loadercheck::scenario::{Class, Entry, EntryKind, Loader, Parent, Scenario, Step};
use loadercheck::{Adapter, Check, Location, Outcome, Profile, Reference, Report, Status, Subject};
use proptest::prelude::*;
use rstest::rstest;

const JAVAX: &str = "plugins/javax-from-host";

fn with_our_rule(check: Check) -> Check {
    check.property("plugins/javax-from-host", "A plugin defines no class under `javax.`.", |call| {
        only_if(call.is_search() && call.name().starts_with("javax."))?;
        expect(call.own_class().is_none(), "the host's class, or none")
    })
}

fn classes_come_from_ancestors(subject: &Subject) {
    let config = ProptestConfig { max_shrink_iters: 100_000, failure_persistence: None, ..ProptestConfig::default() };
    proptest!(config, |(scenario in any::<Scenario>())| {
        for (ask, answer) in subject.run(&scenario)?.answers(&scenario) {
            if let Some(Definer::Loader(definer)) = answer.class().map(|class| class.definer) {
                prop_assert!(scenario.chain(ask.loader).any(|ancestor| ancestor == definer));
            }
        }
    });
}

fn reference() -> Check {
    Check::new(Subject::reference(Order::ParentFirst)).profile(Profile::parent_first()).cases(1728).jobs(1)
}

fn java_loader(name: &str) -> support::JavaFixture {
    [support::by_policy("sound"), support::faulty()].concat().into_iter().find(|each| each.name() == name).unwrap()
}

#[test]
fn the_guide_shows_the_properties_that_are_tested_here() {
    let (guide, tests) = (include_str!("../../docs/properties.md"), include_str!("own_properties.rs"));
    for name in ["fn with_our_rule", "fn classes_come_from_ancestors"] {
        let from_there = &tests[tests.find(name).unwrap()..];
        let function = &from_there[..from_there.find("\n}").unwrap() + 2];
        assert!(guide.contains(function) && function.lines().count() <= 10, "{function}");
    }
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_property_finds_and_shrinks_a_fault_of_a_java_loader() {
    let report = with_our_rule(java_loader("ChildFirstLoader").check()).cases(416).jobs(1).run().unwrap();
    assert_eq!(report.failed().map(|rule| rule.id.as_str()).collect::<Vec<_>>(), [JAVAX], "{report}");
    let result = report.rule(JAVAX).unwrap();
    let found = result.counterexample.as_ref().unwrap();
    assert_eq!((found.loaders, found.classes, found.steps, report.exit_code()), (1, 1, 1, 1), "{result}");
    assert!(include_str!("../../docs/properties.md").contains(&result.to_string()), "{result}");
}

/// The reference loader behind one cache for all its loaders.
#[derive(Default)]
struct CachesByName(RefCell<HashMap<String, reference::Class>>);

const BASE: Reference = Reference(Order::ParentFirst);

impl Adapter for CachesByName {
    type Loader = ClassLoader;
    type Class = reference::Class;

    fn application_loader(&self, path: &Location) -> Outcome<ClassLoader> {
        BASE.application_loader(path)
    }

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        BASE.new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Self::Class> {
        let mut cache = self.0.borrow_mut();
        if !cache.contains_key(name) {
            cache.insert(name.to_owned(), BASE.load(loader, name)?);
        }
        Ok(cache[name].clone())
    }

    fn name(&self, class: &Self::Class) -> String {
        BASE.name(class)
    }

    fn same_class(&self, a: &Self::Class, b: &Self::Class) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Self::Class, loader: &ClassLoader) -> bool {
        BASE.defined_by(class, loader)
    }
}

#[test]
fn proptest_finds_and_shrinks_a_fault_of_a_rust_loader() {
    classes_come_from_ancestors(&Subject::reference(Order::ParentFirst));
    let faulty = || classes_come_from_ancestors(&Subject::serial(CachesByName::default));
    let message = *std::panic::catch_unwind(faulty).unwrap_err().downcast::<String>().unwrap();
    let (_, minimal) = message.split_once("minimal failing input").unwrap();
    // Each request is a `name` in a step, and the one other `name` is that of the class.
    assert_eq!(["Loader {", "Class {", " name: "].map(|part| minimal.matches(part).count()), [2, 1, 3], "{message}");
}

fn never_p_a(call: Call) -> Option<Verdict> {
    only_if(call.is_search())?;
    expect(&*call.class()?.name != "p.A", "another class")
}

#[test]
fn each_property_has_a_verdict_of_its_own() {
    let check = with_our_rule(reference())
        .property("caching/never-a", "There is no `p.A`.", never_p_a)
        .property("plugins/holds", "A class has a name.", |call| expect(!call.class()?.name.is_empty(), "a name"))
        .property("plugins/never-asked", "It speaks of nothing.", |_| None);
    let report = check.run().unwrap();
    let statuses = [JAVAX, "caching/never-a", "plugins/holds", "plugins/never-asked", "caching/defined-once"]
        .map(|id| report.rule(id).unwrap().status);
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Passed, Status::NotExercised, Status::Passed]);
    let reread: Report = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    let merged = Report::merge([reread.clone(), reread]).unwrap().to_string();
    assert!(merged.contains("There is no `p.A`.") && merged.matches("\n  caching ").count() == 1, "{merged}");
}

#[test]
fn a_property_can_be_selected_saved_and_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let check = with_our_rule(reference()).only(["plugins"]).out(folder.path().join("out"));
    let report = check.run().unwrap();
    let [result] = &report.rules[..] else { panic!("{report}") };
    let found = result.counterexample.as_ref().unwrap();
    assert_eq!(Scenario::read(found.scenario.as_ref().unwrap()).unwrap(), found.content);
    assert_eq!((found.replay.as_deref(), &found.repro), (Some("cargo test -- plugins/javax-from-host"), &None));

    let baseline = folder.path().join("baseline.toml");
    assert_eq!(check.clone().baseline(&baseline).write_baseline(true).run().unwrap().exit_code(), 0);
    let accepted = check.clone().baseline(&baseline).seed(2);
    assert_eq!(accepted.run().unwrap().exit_code(), 0);
    assert_eq!(accepted.property("plugins/never-a", "There is no `p.A`.", never_p_a).run().unwrap().exit_code(), 1);
    let fixed = reference().property(JAVAX, "It holds now.", |_| expect(true, "")).baseline(&baseline).run().unwrap();
    assert_eq!(fixed.stale, [JAVAX]);
}

#[rstest]
#[case("mine", "is like plugins/api-from-host")]
#[case("ours/../up", "is like plugins/api-from-host")]
#[case("caching/defined-once", "there is a rule caching/defined-once already")]
fn an_id_is_plain_and_new(#[case] id: &'static str, #[case] message: &str) {
    let error = reference().property(id, "", |_| None).run().unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

/// It runs itself again as the harness. The filter `javax` picks this test there, and then the rule.
#[test]
fn javax_has_a_line_in_cargo_test() {
    if std::env::var_os("AS_HARNESS").is_some() {
        std::process::exit(i32::from(with_our_rule(reference()).test() != ExitCode::SUCCESS));
    }
    let folder = tempfile::tempdir().unwrap();
    let mut harness = Command::new(std::env::current_exe().unwrap());
    let output = harness.args(["javax", "--nocapture"]).env("AS_HARNESS", "1").current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let has_line =
        printed.lines().any(|line| line.contains("test plugins/javax-from-host") && line.ends_with("FAILED"));
    assert!(has_line && output.status.code() == Some(1), "{printed}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_history_ends_where_the_subject_was_lost() {
    let classes = [Class::new("p.A"), Class { version: Some(999), ..Class::new("p.B") }];
    let (loaders, entries) = (vec![Loader::new(Parent::Application, [0])], vec![Entry::new(EntryKind::Jar, classes)]);
    let mut scenario = Scenario::new(loaders, entries, vec![Step::load(0, "p.A"), Step::load(0, "p.B")]);
    let subject = Subject::java(&java_loader("ExitsOnNewVersion").loader()).unwrap();
    let history = subject.run(&scenario).unwrap();
    let definers: Vec<_> = history.answers(&scenario).map(|(_, answer)| answer.class().unwrap().definer).collect();
    assert!(definers == [Definer::Loader(0)] && matches!(history.loss, Some(Loss::Crash(_))), "{history:?}");
    scenario.steps.push(Step::load(7, "p.A"));
    assert!(subject.run(&scenario).unwrap_err().to_string().contains("not valid"));
}
