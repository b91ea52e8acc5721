//! What a loader does on purpose is a finding until its profile says so, and none afterwards.

mod support;

use loadercheck::{Check, JavaLoader, NullParent, Profile, Source, Subject};
use rstest::rstest;

const SIBLINGS: &str = "order = ['parent', 'siblings', 'self']";

fn deliberate(name: &str) -> Subject {
    let classpath = Some(support::classes("needs-a-profile").into());
    Subject::java(&JavaLoader { classpath, ..JavaLoader::new(format!("Deliberate${name}")) }).unwrap()
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_package_that_is_left_to_the_parent_is_inferred() {
    let profile = Check::new(deliberate("Container")).infer().unwrap();
    assert_eq!(profile.class_order("p.A"), [Source::Own, Source::Parent]);
    assert_eq!(profile.class_order("javax.p.A"), [Source::Parent, Source::Own]);
    assert_eq!(profile.resource_order("javax/p/r.txt"), [Source::Parent, Source::OwnIfAbsent]);
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_null_parent_is_inferred_for_classes_and_resources_apart() {
    let profile = Check::new(deliberate("SystemResources")).infer().unwrap();
    assert_eq!(profile, Profile::parent_first().resource_null_parent(NullParent::System));
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_filter_is_inferred_with_what_it_lets_through() {
    let report = Check::new(deliberate("ApiFilter")).jobs(1).cases(608).run().unwrap();
    assert_eq!(report.profile, "[self]; [parent] for com.example.api", "{report}");
    let causes: Vec<_> = report.causes.iter().map(|cause| &*cause.observed).collect();
    assert_eq!(causes, ["its factory ignores the path"], "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_factory_that_loads_nothing_stops_the_run() {
    let error = Check::new(deliberate("Forgetful")).run().unwrap_err().to_string();
    assert!(error.contains("loads no class at all") && error.contains("never looks at its path"), "{error}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_registration_that_failed_is_one_should() {
    let report = Check::new(deliberate("RegistersInVain")).only(["concurrency"]).jobs(1).cases(320).run().unwrap();
    let causes: Vec<_> = report.causes.iter().map(|cause| &*cause.rule).collect();
    assert_eq!((causes, report.exit_code()), (vec!["concurrency/own-monitor-not-needed"], 0), "{report}");
}

fn profile(text: &str) -> Profile {
    Profile::from_toml("profile".as_ref(), text).unwrap()
}

#[rstest]
#[case("classes = ['p.A']", "p.A p.A$B", "p.AB p.A.B", "p/A.class p/A$B.class", "p/A.txt p/AB.class")]
#[case("resources = ['a.xml', 'p/q/']", "", "p.q.A", "a.xml p/q/r p/q/s/t", "p/a.xml a.xmlx p/qr")]
#[case("exact-packages = ['p']", "p.A", "p.q.A pq.A", "p/r.txt", "p/q/r.txt")]
fn an_exception_has_its_own_names_and_no_others(
    #[case] names: &str,
    #[case] classes: &str,
    #[case] other_classes: &str,
    #[case] resources: &str,
    #[case] other_resources: &str,
) {
    let profile = profile(&format!("except = [{{ {names}, order = ['parent'] }}]"));
    for (classes, resources, length) in [(classes, resources, 1), (other_classes, other_resources, 2)] {
        classes.split_whitespace().for_each(|name| assert_eq!(profile.class_order(name).len(), length, "{name}"));
        resources.split_whitespace().for_each(|name| assert_eq!(profile.resource_order(name).len(), length, "{name}"));
    }
}

#[test]
fn in_version_1_an_order_says_nothing_of_resources() {
    let text = "except = [{ packages = ['p'], order = ['self'] }, { packages = ['p.q'], resource-order = ['parent'] }]";
    let (old, new) = (profile(&format!("version = 1\n{text}")), profile(text));
    for old in [profile(&old.to_toml()), old] {
        assert_eq!(old.class_order("p.q.A"), [Source::Own]);
        assert_eq!(old.resource_order("p/r.txt"), [Source::Parent, Source::Own]);
        assert_eq!(old.resource_order("p/q/r.txt"), [Source::Parent]);
    }
    assert_eq!(new.resource_order("p/q/r.txt"), [Source::Own]);
}

#[rstest]
#[case("OwnAsFallback", "", "resource-order = ['parent', 'self-if-absent']")]
#[case("Picky", "", "capabilities.broken-entries = false")]
#[case(
    "AllowList",
    "order = ['self']",
    "except = [{ packages = ['q'], order = ['parent'], resource-order = ['self'] }]"
)]
#[case("Hiding", "", "except = [{ packages = ['q'], classes = ['p.C'], order = ['self'] }]")]
#[case("FixedParent", "", "order = ['application', 'self']")]
#[case("SystemResources", "", "resource-null-parent = 'system'")]
#[case("Transforming", "", "capabilities.class-files = false")]
#[case("OneSibling", SIBLINGS, "capabilities.several-siblings = false")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn one_line_of_a_profile_turns_findings_into_none(#[case] name: &str, #[case] rest: &str, #[case] line: &str) {
    let subject = deliberate(name);
    let check = |text: &str| {
        Check::new(subject.clone())
            .profile(profile(text))
            .strict(true)
            .jobs(1)
            .cases(1248)
            .fail_fast(true)
            .run()
            .unwrap()
    };
    assert_eq!(check(rest).exit_code(), 1);
    let report = check(&format!("{rest}\n{line}"));
    assert_eq!(report.exit_code(), 0, "{report}");
}
