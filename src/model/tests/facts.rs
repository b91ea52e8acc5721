//! The circumstances that the model notes, by which rules are exercised and blamed.

use enumset::EnumSet;
use rstest::rstest;

use super::replayed;
use crate::model::notation::Written;
use crate::model::{situations, touched};
use crate::profile::Capability;
use crate::rules::{Aspect, Fact};

fn names(facts: EnumSet<Fact>) -> String {
    facts.iter().map(|fact| format!("{fact:?}")).collect::<Vec<_>>().join(" ")
}

/// Those of the last step's first case about an answer.
fn last_facts(history: &str) -> String {
    let written = Written::new(history);
    let last = written.scenario.steps.len() - 1;
    let answers = Aspect::LOOKUPS | Aspect::Definition;
    let cases = replayed(&written).cases;
    names(cases.iter().find(|case| case.step == last && answers.contains(case.aspect)).expect("it is judged").facts)
}

#[rstest]
#[case::own("L0 load p.A -> L0/e0", "Own Folder")]
#[case::miss("L0 load p.B -> NotFound", "Miss")]
#[case::resolve("L0 resolve p.B -> NotFound", "ResolveFlag Miss")]
#[case::child("L0 child p.B -> NotFound", "AsParent Miss")]
#[case::for_name("L0 for-name p.B -> NotFound", "ForName Miss")]
#[case::module("L0 module p.A -> L0/e0", "Module Own Folder")]
#[case::delegated("L0 = suite e0 | L1 = <L0 | L1 load p.A -> L0/e0", "Delegated")]
#[case::as_parent("L1 = suite <L0 | L1 load p.A -> L0/e0", "AsParent Own Folder")]
#[case::as_parent_off_a_jvm("profile = -jvm | L1 = <L0 | L1 load p.A -> L0/e0", "Own Delegated Folder")]
#[case::shadowed("L0 = suite e0 | L1 = <L0 e1 | L1 load p.A -> L0/e0", "Delegated Shadowed")]
#[case::shadowed_by_a_sibling("profile = self siblings | L1 = +L0 e1 | L1 load p.A -> L1/e1", "Own Shadowed Folder")]
#[case::held_by_child("L0 = | L1 = <L0 e0 | L1 load p.A -> L1/e0 | L0 load p.A -> NotFound", "Miss HeldByChild")]
#[case::held_by_sibling("L1 = | L0 load p.A -> L0/e0 | L1 load p.A -> NotFound", "Miss HeldBySibling")]
#[case::twin("L1 = e0 | L0 load p.A -> L0/e0 | L1 load p.A -> L1/e0", "Own Folder Twin")]
#[case::redirected("L1 = suite p.A>L0 | L1 load p.A -> L0/e0", "Own Folder NotATree")]
#[case::null_parent("L0 = <null | L0 load p.A -> NotFound", "Miss NullParent")]
#[case::application("L0 load app.OnPath -> app", "Delegated ApplicationPath")]
#[case::shadowed_application("e0 = app.OnPath | L0 load app.OnPath -> app", "Delegated Shadowed ApplicationPath")]
#[case::core("L0 load javax.net.SocketFactory -> boot", "Delegated CoreClass")]
#[case::bundled_core(
    "e0 = java.lang.String | L0 load java.lang.String -> boot",
    "Shadowed CoreClass JdkShadow JavaPackage"
)]
#[case::parent_error("L0 = suite !p.A | L1 = <L0 | L1 load p.A -> IllegalState", "ParentError")]
#[case::later_entry(
    "e0 = p.A(defect=bad-magic) | L0 = e0 e1 | L0 load p.A -> Format",
    "Own LaterCopy BadMagic Folder SeveralCopies"
)]
#[case::later_loader(
    "e0 = p.A(defect=wrong-name) | L0 = suite e0 | L1 = <L0 e1 | L1 load p.A -> NoClassDef",
    "Shadowed ParentError LaterCopy Misnamed"
)]
#[case::array("L0 for-name [Lp.A; -> L0", "ForName Own Array Folder")]
#[case::primitive_array("L0 for-name [I -> boot", "ForName PrimitiveArray")]
#[case::lookalike("L0 load javafoo.A -> NotFound", "Miss Lookalike")]
#[case::declared_lookalike("profile = q.=self | L0 load qq.A -> NotFound", "Miss Lookalike")]
#[case::declared_package("profile = q.=self | L0 load q.A -> NotFound", "Miss")]
#[case::odd_name("L0 load p/A -> NotFound", "OddName")]
#[case::unusual_name("L0 load é -> NotFound", "Miss UnusualName NonAscii DefaultPackage")]
#[case::large_and_old("e0 = p.A(padding=9,version=50) | L0 load p.A -> L0/e0", "Own Large OtherVersion Folder")]
#[case::missing_supertype(
    "e0 = p.A(extends=p.B) p.B(extends=p.C) | L0 load p.A -> NoClassDef",
    "Own Inherits MissingSupertype Folder"
)]
#[case::broken_supertype(
    "e0 = p.A(extends=p.B) p.B(defect=empty) | L0 load p.A -> Format",
    "Own Truncated Inherits BrokenSupertype Folder"
)]
#[case::cycle("e0 = p.A(extends=p.A) | L0 load p.A -> Circularity", "Own Inherits Circular Folder")]
#[case::sealed_class("e0 = p.A(permits=p.B) | L0 load p.A -> L0/e0", "Own SealedSupertype Folder")]
#[case::private_access(
    "e0 = p.A(refer=p.B) p.B(package-private) | L0 run p.A -> L0/e0, p.B=L0/e0",
    "Own PrivateAccess Folder"
)]
#[case::failed_before(
    "e0 = p.A(refer=p.B) | L0 run p.A -> L0/e0, NoClassDef | L0 run p.A -> L0/e0, NoClassDef",
    "FailedBefore Repeat"
)]
#[case::form_of_a_jar(
    "e0 = jar stored zip64 prefixed no-directories file-name=é.jar p.A | L0 load p.A -> L0/e0",
    "Own NonAscii Jar Stored Zip64 Prefixed NoDirectories AwkwardPath"
)]
#[case::zip("e0 = jar file-name=a.zip p.A | L0 load p.A -> L0/e0", "Own Jar OddExtension")]
#[case::vm_name("e0 = p.A-B | L0 load p.A-B -> L0/e0", "Own VmName Folder")]
#[case::http("e0 = http p.A | L0 load p.A -> L0/e0", "Own Http")]
#[case::missing_entry("e0 = missing | L0 load p.A -> NotFound", "Miss MissingEntry")]
#[case::corrupt_entry("e0 = jar junk | L0 load p.A -> NotFound", "Miss CorruptEntry")]
#[case::deleted_entry("delete e0 | L0 load p.A -> NotFound", "Miss MissingEntry")]
#[case::class_path("e0 = jar class-path=e1 | e1 = p.A | L0 load p.A -> L0/e1", "Own Folder ClassPath")]
#[case::class_path_of_a_class_path(
    "e0 = jar class-path=e1 | e1 = jar class-path=e2 | e2 = p.A | L0 load p.A -> L0/e2",
    "Own Folder ClassPath"
)]
#[case::race_into_a_plain_package(
    "e0 = p.A p.B | race L0 load p.A, L0 load p.B -> L0/e0, L0/e0",
    "Own Folder RaceForSeveral"
)]
#[case::multi_release("e0 = jar multi-release p.A p.A(release=21) | L0 load p.A -> L0/e0", "Own Jar MultiRelease")]
#[case::multi_release_elsewhere("e1 = jar multi-release p.A(release=9) | L0 load p.A -> L0/e0", "Own Folder")]
#[case::sealed("e0 = jar sealed p.A | L0 load p.A -> L0/e0", "Own Jar Sealed")]
#[case::split_package("e1 = p.B | L0 = e0 e1 | L0 load p.B -> L0/e1", "Own Folder SplitPackage")]
#[case::other_package("e1 = q.B | L0 = e0 e1 | L0 load q.B -> L0/e1", "Own Folder")]
#[case::split_in_the_suite("e1 = p.B | L0 = suite e0 e1 | L1 = <L0 | L1 load p.B -> L0/e1", "Delegated")]
#[case::repeat("L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0", "Repeat")]
#[case::repeated_miss("L0 load p.B -> NotFound | L0 load p.B -> NotFound", "Miss")]
#[case::repeated_failure(
    "e0 = p.A(defect=empty) | L0 load p.A -> Format | L0 load p.A -> Format",
    "Own Truncated Folder RepeatedFailure AfterFailure"
)]
#[case::after_a_miss("L0 load p.B -> NotFound | L0 load p.A -> L0/e0", "Own Folder AfterUnrelated")]
#[case::defined_elsewhere("L1 = <L0 | L1 load p.A -> L0/e0 | L0 load p.A -> L0/e0", "DefinedElsewhere")]
#[case::the_jdks_is_not_defined_elsewhere(
    "L1 = | L1 load java.lang.String -> boot | L0 load java.lang.String -> boot",
    "CoreClass"
)]
#[case::missed_before(
    "L0 = | L0 load p.A -> NotFound | L0 add e0 | L0 load p.A -> L0/e0",
    "Own Folder MissedBefore AddedEntry"
)]
#[case::outlives_a_rewrite("L0 load p.A -> L0/e0 | rewrite e0 | L0 load p.A -> L0/e0", "Repeat Outlived")]
#[case::outlives_a_deletion("L0 load p.A -> L0/e0 | delete e0 | L0 load p.A -> L0/e0", "Repeat Outlived")]
#[case::the_suites_class_outlives(
    "L0 = suite e0 | L1 = <L0 | L1 load p.A -> L0/e0 | delete e0 | L0 close | L1 load p.A -> L0/e0",
    "Delegated Repeat OtherClosed"
)]
#[case::redeployed("rewrite e0 | L0 load p.A -> L0/e0~1", "Own Folder Redeployed")]
#[case::closed("L0 load p.A -> L0/e0 | L0 close | L0 load p.A -> L0/e0", "Repeat Closed OtherClosed")]
#[case::duplicate("L0 load p.A -> L0/e0 | L0 define p.A -> Linkage", "Duplicate")]
#[case::injected("profile = -jvm | L0 define p.B -> L0 | L0 load p.B -> L0", "Own")]
#[case::interrupted("L0 load p.B interrupted -> NotFound", "Miss Interrupted")]
#[case::race_for_one("race L0 load p.B, L0 load p.B -> NotFound, NotFound", "Miss RaceForOne")]
#[case::race_for_several("race L0 load p.B, L0 load p.C -> NotFound, NotFound", "Miss RaceForSeveral")]
#[case::resource("e0 = @r | L0 resource r -> e0", "Own Folder")]
#[case::resource_miss("L0 resource é -> none", "Miss UnusualName NonAscii")]
#[case::resource_of_the_parent(
    "L0 = suite e0 | L1 = <L0 e1 | L1 resource p/A.class -> e0 e1",
    "Own Delegated Shadowed ClassFileResource Folder"
)]
#[case::resource_through_the_suite("L1 = suite <L0 | L1 resource p/A.class -> e0", "Own ClassFileResource Folder")]
#[case::escape("L0 resource ../{name}.outside -> none", "Miss Escape")]
fn a_step_has_the_facts_that_it_meets(#[case] history: &str, #[case] facts: &str) {
    assert_eq!(last_facts(history), facts);
}

#[rstest]
#[case::other_entries("e1 = jar sealed class-path=e0 | L0 load p.B -> null", "Miss Folder Jar ClassPath Sealed")]
#[case::versioned_class("e1 = jar p.A(release=9) | L0 load p.B -> null", "Miss Folder Jar MultiRelease")]
#[case::versioned_resource("e1 = jar @r(release=9) | L0 load p.B -> null", "Miss Folder Jar MultiRelease")]
#[case::multi_release_manifest("e1 = jar multi-release | L0 load p.B -> null", "Miss Folder Jar MultiRelease")]
#[case::other_loaders("L1 = <null | L0 load p.B -> null", "Miss NullParent Folder")]
#[case::not_the_suites_loaders("L1 = suite <null | L0 load p.B -> null", "Miss Folder")]
#[case::no_application_loader("profile = -application-loader | L0 = <null | L0 load p.B -> null", "Miss Folder")]
#[case::an_interrupt("L0 load p.B interrupted -> NotFound | L0 load p.B -> null", "Miss Folder Interrupted")]
#[case::a_race(
    "race L0 load p.B, L0 load p.B -> NotFound, NotFound | L0 add e1 | L0 load p.B -> null",
    "Miss Folder AddedEntry RaceForOne"
)]
#[case::a_refusal("L0 = | L0 add e0 -> refused", "Own Folder AddedEntry")]
fn a_deviation_also_has_whatever_could_have_caused_it(#[case] history: &str, #[case] facts: &str) {
    assert_eq!(last_facts(history), facts);
}

#[rstest]
#[case::plain("L0 load p.A -> L0/e0", "ContextLoader Class Termination Survival")]
#[case::initialiser("e0 = p.A(count) | L0 load p.A -> L0/e0", "ContextLoader Class Laziness Termination Survival")]
#[case::no_manifest("L0 inspect p.A -> L0/e0, e0 e0", "Class CodeSource Termination Survival")]
#[case::manifest(
    "e0 = jar attributes p.A | L0 inspect p.A -> L0/e0, e0 e0",
    "Class Package CodeSource Termination Survival"
)]
#[case::nothing_ran("L0 load p.A -> unsupported", "-")]
fn a_check_that_cannot_fail_makes_no_case(#[case] history: &str, #[case] aspects: &str) {
    let found: Vec<_> =
        replayed(&Written::new(history)).cases.iter().map(|case| format!("{:?}", case.aspect)).collect();
    assert_eq!(if found.is_empty() { "-".into() } else { found.join(" ") }, aspects);
}

#[test]
fn facts_and_routes_are_known_without_a_history() {
    let written = Written::new("e1 = jar | L1 = <L0 e1 | L0 load p.B -> null | L1 load p.A -> null");
    let (scenario, layout, target) = (&written.scenario, &written.layout(), &written.target);
    let facts: Vec<_> = situations(scenario, layout, target).into_iter().map(names).collect();
    assert_eq!(facts, ["Miss Folder Jar", "AsParent Own Delegated Folder Jar"]);
    assert_eq!(touched(scenario, layout, target, 1), [(1, "p.A".into()), (0, "p.A".into())]);
}

#[rstest]
#[case::folder("L0 load p.A -> L0/e0", "folders")]
#[case::http("e0 = http p.A | L0 load p.A -> L0/e0", "http")]
#[case::missing_entry("e0 = missing | L0 load p.A -> NotFound", "broken-entries")]
#[case::class_path("e0 = jar class-path=e0 | L0 load p.A -> NotFound", "manifest-class-path")]
#[case::multi_release("e0 = jar multi-release | L0 load p.A -> NotFound", "multi-release")]
#[case::sealed("e0 = jar sealed | L0 load p.A -> NotFound", "sealing")]
#[case::missed_before("L0 = | L0 load p.A -> NotFound | L0 add e0 | L0 load p.A -> L0/e0", "forgets-misses")]
#[case::closed("L0 load p.A -> L0/e0 | L0 close | L0 load p.A -> L0/e0", "usable-after-close")]
#[case::redeployed("rewrite e0 | L0 load p.A -> L0/e0~1", "redeploy")]
#[case::core_class("L0 load java.lang.String -> boot", "jdk-classes")]
#[case::supertype("e0 = p.A(extends=p.B) | L0 load p.A -> NoClassDef", "supertypes")]
#[case::sealed_class("e0 = p.A(permits=p.B) | L0 load p.A -> L0/e0", "sealed-classes")]
#[case::module("L0 module p.A -> L0/e0", "modules")]
#[case::non_ascii("L0 load é -> NotFound", "unicode-files")]
fn a_fact_needs_its_capability(#[case] history: &str, #[case] capability: &str) {
    let mut written = Written::new(history);
    let last = written.scenario.steps.len() - 1;
    assert_eq!(super::verdict(&replayed(&written), last), "");
    written.target.capabilities -= serde_json::from_value::<Capability>(capability.into()).unwrap();
    assert_eq!(super::verdict(&replayed(&written), last), "?NotDeclared");
}
