//! Correct loaders are clean, and a default run exercises every rule on them.

mod support;

use std::path::PathBuf;

use loadercheck::reference::Order;
use loadercheck::scenario::Scenario;
use loadercheck::{Check, JavaLoader, Profile, Report, Status, Subject};
use rstest::rstest;
use support::toy_vm::{Flaw, ToyVm};

fn stock() -> Subject {
    Subject::java(&JavaLoader::new("java.net.URLClassLoader")).unwrap()
}

fn assert_clean(report: &Report) {
    assert_eq!((report.exit_code(), report.failed().count()), (0, 0), "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn stock_loader_passes_every_rule_at_least_twenty_times() {
    let report = Check::new(stock()).strict(true).run().unwrap();
    assert_clean(&report);
    assert!(report.rules.len() >= 60);
    // Probes put the first to the test, once for each capability. The rest need a loader that hides or imports.
    let elsewhere = ["classpath/limits", "delegation/hidden", "delegation/one-owner", "delegation/imports", "modules/"];
    for rule in report.rules.iter().filter(|rule| !elsewhere.iter().any(|start| rule.id.starts_with(start))) {
        let too_old = report.release < 17 && rule.status == Status::Skipped;
        assert!(rule.status == Status::Passed && rule.exercised >= 20 || too_old, "{rule}, {} times", rule.exercised);
    }
}

#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn unusual_loaders_are_clean(
    #[values(
        "ChildFirstLoader",
        "FacadeLoader",
        "InMemoryLoader",
        "JarFileLoader",
        "LockFreeLoader",
        "NoisyFactory",
        "SerialCachingLoader"
    )]
    name: &str,
) {
    let loader = support::by_policy("sound").into_iter().find(|each| each.class == name).unwrap();
    assert_clean(&loader.check().jobs(1).cases(1248).run().unwrap());
    // Here sound loaders differ from what a simpler model would expect.
    let unjudged =
        support::fixtures("sound-loaders-differ", "toml").iter().map(|path| Scenario::read(path).unwrap()).collect();
    let report = loader.check().replay(unjudged).unwrap();
    assert!(report.failed().count() == 0 && report.notes.is_empty(), "{report}");
}

#[rstest]
#[case("LayerFactory", "profile.toml")]
#[case("LayerFactory$Many", "many.toml")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn layers_of_the_jdk_break_no_must_and_are_clean_with_a_profile(#[case] class: &str, #[case] profile: &str) {
    if !support::has_modules() {
        return;
    }
    let loader = JavaLoader { classpath: Some(support::classes(support::JDK_LAYER).into()), ..JavaLoader::new(class) };
    let check = Check::new(Subject::java(&loader).unwrap()).jobs(1);
    let inferred = check.clone().cases(608).run().unwrap();
    assert_eq!((inferred.exit_code(), &*inferred.profile), (0, "[self, imports, parent]; named modules"), "{inferred}");
    let report = check.profile(support::layer_profile(profile)).strict(true).cases(1824).run().unwrap();
    assert_clean(&report);
    let is_new =
        |id: &str| ["modules/", "delegation/one-owner", "delegation/imports"].iter().any(|new| id.starts_with(new));
    for rule in report.rules.iter().filter(|rule| is_new(&rule.id)) {
        assert!(rule.status == Status::Passed && rule.exercised >= 10, "{rule}, {} times", rule.exercised);
    }
}

#[rstest]
#[case::layer("ServesExported")]
#[case::parent_first("NullOnMiss")]
#[case::child_first("NoCacheCheck")]
#[case::hiding("HidesFromCallersOnly")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn faulty_loaders_are_clean_without_their_fault(#[case] name: &str) {
    let fixture = support::faulty_named(name);
    if fixture.folder != "faulty" && !support::has_modules() {
        return;
    }
    let loader = JavaLoader { jvm_options: vec!["-Dfault.removed=true".into()], ..fixture.loader() };
    let check = Check::new(Subject::java(&loader).unwrap()).profile(fixture.profile);
    let report = check.strict(true).jobs(1).cases(1664).run().unwrap();
    assert_clean(&report);
    assert!(report.rule(&fixture.rule.unwrap()).unwrap().exercised >= 20, "{report}");
}

#[rstest]
#[case::child_first(Subject::reference(Order::ChildFirst), Profile::child_first())]
#[case::toy_vm(loadercheck::subject!(ToyVm::new(Flaw::None)), Profile::parent_first())]
fn rust_subjects_are_clean(#[case] subject: Subject, #[case] profile: Profile) {
    assert_clean(&Check::new(subject).profile(profile).strict(true).run().unwrap());
}

#[test]
fn only_sync_adapters_are_raced() {
    let status = |subject| Check::new(subject).only(["concurrency/one-name*"]).cases(64).run().unwrap().rules[0].status;
    assert_eq!(status(loadercheck::subject!(ToyVm::new(Flaw::None))), Status::Skipped);
    assert_eq!(status(loadercheck::subject!(loadercheck::Reference(Order::ParentFirst))), Status::Passed);
}

/// A filter narrows the scenarios to those of one family, which must still reach all its rules.
#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn each_family_is_exercised_by_its_own_scenarios(
    #[values(
        "delegation",
        "identity",
        "caching",
        "definition",
        "linkage",
        "classpath",
        "resources",
        "lifecycle",
        "concurrency"
    )]
    family: &str,
) {
    let report = Check::new(stock()).profile(Profile::parent_first()).only([family]).jobs(1).cases(520).run().unwrap();
    let unreached: Vec<_> =
        report.rules.iter().filter(|rule| rule.status == Status::NotExercised).map(|rule| &rule.id).collect();
    assert!(unreached.is_empty(), "{unreached:?}");
}

fn assert_textbook(subject: Subject) {
    for (file, rules) in [
        ("application-path", &["delegation/application-path-shared", "delegation/declared-order"][..]),
        ("one-folder", &["identity/siblings-distinct", "caching/repeat-same-class", "identity/casts-follow-identity"]),
    ] {
        let scenario = Scenario::read(&support::fixture(&format!("textbook/{file}.toml"))).unwrap();
        let report = Check::new(subject.clone()).profile(Profile::parent_first()).replay(vec![scenario]).unwrap();
        rules.iter().for_each(|rule| assert_eq!(report.rule(rule).unwrap().status, Status::Passed, "{rule}"));
    }
}

#[test]
fn textbook_cases_hold_on_the_reference() {
    assert_textbook(Subject::reference(Order::ParentFirst));
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn textbook_cases_hold_on_a_jvm() {
    assert_textbook(stock());
    let classes = support::classes("textbook");
    let output = support::jdk_tool("java").arg("-cp").arg(&classes).arg("Textbook").arg(&classes).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(text.lines().filter(|line| line.ends_with(": true")).count(), 4, "{text}");
}

#[rstest]
#[case::serial(Some("SerialButDeclaredParallel"), Status::Failed)]
#[case::parallel_capable(None, Status::Passed)]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn crossed_supertypes_deadlock_only_serial_loaders(#[case] faulty: Option<&str>, #[case] status: Status) {
    let check = faulty.map_or_else(|| Check::new(stock()), |name| support::faulty_named(name).check());
    let report =
        check.replay(vec![Scenario::read(&support::fixture("textbook/crossed-supertypes.toml")).unwrap()]).unwrap();
    let result = report.rule("concurrency/no-deadlock").unwrap();
    assert_eq!(result.status, status);
    if status == Status::Failed {
        let text = result.to_string();
        assert!(
            text.contains("held by thread 1") && text.contains("held by thread 2") && text.matches("  at ").count() > 4,
            "{text}"
        );
    }
}

/// The saved findings are scenarios in the released format, and none is a false alarm on the stock loader.
#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn saved_scenarios_open_and_pass_on_the_stock_loader() {
    let scenarios: Vec<_> = support::fixtures("faulty-scenarios", "toml")
        .iter()
        .map(|path: &PathBuf| Scenario::read(path).unwrap())
        .collect();
    assert!(scenarios.len() > 100);
    assert_clean(&Check::new(stock()).strict(true).replay(scenarios).unwrap());
}
