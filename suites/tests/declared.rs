//! What a loader does on purpose is a finding until its profile says so, and none afterwards.

mod support;

use loadercheck::{Check, JavaLoader, Profile, Source, Subject};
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
fn an_exception_can_name_single_resources() {
    let read =
        |keys: &str| Profile::from_toml("profile".as_ref(), &format!("except = [{{ resources = ['a.xml'], {keys} }}]"));
    let profile = read("resource-order = ['parent']").unwrap();
    assert_eq!(profile.resource_order("a.xml"), [Source::Parent]);
    assert_eq!(profile.resource_order("p/a.xml"), [Source::Parent, Source::Own]);
    assert!(read("order = ['parent']").unwrap_err().to_string().contains("needs a resource-order"));
}

#[rstest]
#[case("OwnAsFallback", "", "resource-order = ['parent', 'self-if-absent']")]
#[case("Picky", "", "capabilities.broken-entries = false")]
#[case(
    "AllowList",
    "order = ['self']",
    "except = [{ packages = ['q'], order = ['parent'], resource-order = ['self'] }]"
)]
#[case("OneSibling", SIBLINGS, "capabilities.several-siblings = false")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn one_line_of_a_profile_turns_findings_into_none(#[case] name: &str, #[case] rest: &str, #[case] line: &str) {
    let subject = deliberate(name);
    let check = |text: &str| {
        let profile = Profile::from_toml("profile".as_ref(), text).unwrap();
        Check::new(subject.clone()).profile(profile).strict(true).jobs(1).cases(1248).fail_fast(true).run().unwrap()
    };
    assert_eq!(check(rest).exit_code(), 1);
    let report = check(&format!("{rest}\n{line}"));
    assert_eq!(report.exit_code(), 0, "{report}");
}
