//! Signed and damaged jars, races into guarded packages, and the rarer ways of asking.

use rstest::rstest;

use super::{assert_notes, replayed};
use crate::model::notation::Written;
use crate::rules::broken_by;

#[rstest]
#[case::one_signer("L0 = e0 e1 | L0 load p.A -> L0/e0 | L0 load p.B -> L0/e1")]
#[case::two_signers("L0 = e0 e2 | L0 load p.A -> L0/e0 | L0 load p.C -> Security")]
#[case::signed_and_not("L0 = e0 e3 | L0 load p.D -> L0/e3 | L0 load p.A -> L0/e0 => Class:Accepted")]
#[case::tampered("L0 = e1 | L0 load q.T -> Security")]
#[case::tampered_and_not_found("L0 = e1 | L0 load q.T -> NotFound")]
#[case::tampered_and_loaded("L0 = e1 | L0 load q.T -> L0/e1 => Class:Phantom")]
#[case::tampered_with_another_copy("L0 = e1 e3 | L0 load q.T -> L0/e3 => ?DamagedFile")]
#[case::default_package("L0 = e3 | L0 load A -> L0/e3 => ?SealOfUnknownPackage")]
fn a_package_has_one_signer(#[case] history: &str) {
    let signed = "e0 = jar signer=one p.A | e1 = jar signer=one p.B q.T(damage=tampered) | e2 = jar signer=other p.C";
    assert_notes(&format!("{signed} | e3 = p.D q.T A | {history}"));
}

#[rstest]
#[case::uninflatable("e0 = jar p.A(damage=uninflatable) p.B | L0 load p.A -> NotFound | L0 load p.B -> L0/e0")]
#[case::another_exception("e0 = jar p.A(damage=uninflatable) | L0 load p.A -> NPE => Class:Threw")]
#[case::a_later_copy("e0 = jar p.A(damage=uninflatable) | L0 = e0 e1 | L0 load p.A -> L0/e1 => ?DamagedFile")]
#[case::the_childs_copy("e0 = jar p.A(damage=uninflatable) | L1 = <L0 e1 | L1 load p.A -> L1/e1 => ?DamagedFile")]
#[case::a_seal("e0 = jar sealed p.A(damage=uninflatable) | L0 load p.A -> Security => ?DamagedFile")]
#[case::malformed_manifest(
    "e0 = jar form=malformed p.A p.B p.C | L0 load p.A -> L0/e0 => ?MalformedManifest
     L0 load p.B -> NotFound => ?MalformedManifest | L0 load p.C -> NPE => ?MalformedManifest Class:Threw"
)]
#[case::malformed_and_more("e0 = jar form=malformed p.A(defect=empty) | L0 load p.A -> Format => ?MalformedManifest")]
fn damage_within_a_jar_is_a_miss(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::first_wins("race L0 load p.A, L0 load p.B -> L0/e0, Security")]
#[case::second_wins("race L0 load p.A, L0 load p.B -> Security, L0/e1")]
#[case::both_win("race L0 load p.A, L0 load p.B -> L0/e0, L0/e1 => Class:Accepted")]
#[case::both_lose("race L0 load p.A, L0 load p.B -> Security, Security => Class:Threw")]
#[case::last_of_three("race L0 load p.B, L0 load p.C, L0 load p.A -> Security, Security, L0/e0")]
#[case::seal_and_signer("e2 = jar signer=one | race L0 load p.A, L0 load p.B -> Security, Security => ?RaceOrder")]
#[case::too_many(
    "race L0 load p.A, L0 load p.A, L0 load p.A, L0 load p.A, L0 load p.B -> null, null, null, null, null => ?RaceOrder"
)]
fn a_race_into_a_sealed_package_has_some_order(#[case] history: &str) {
    assert_notes(&format!("e0 = jar sealed p.A | e1 = p.B p.C | L0 = e0 e1 | {history}"));
}

#[rstest]
#[case::failing_initialiser(
    "e0 = p.A(fail) | L0 run p.A -> L0/e0, Initialiser | L0 run p.A -> L0/e0, NoClassDef
     L0 run p.A -> L0/e0, Initialiser => Resolution:WrongError"
)]
#[case::of_a_superclass("e0 = p.A(fail) p.B(count,extends=p.A) | L0 run p.B -> L0/e0, 1 => ?InheritedFailure")]
#[case::reentry("L0 = suite | L1 = <L0 e0 | L1 reentrant p.A -> L1/e0")]
#[case::reentry_of_a_miss("L0 = suite | L1 = <L0 e0 | L1 reentrant p.B -> NotFound => ?ReentryFails")]
#[case::no_reentry("L0 reentrant p.A -> L0/e0 => ?ReentryFails")]
#[case::cause(
    "e0 = p.A(extends=p.B) | L0 load p.A -> NoClassDef | L0 load p.A -> NoClassDef +without-cause => Cause:Wrong"
)]
#[case::no_cause_due(
    "e0 = p.A(extends=p.B,defect=wrong-name) p.C(defect=wrong-name) | L0 load p.A -> NoClassDef +without-cause
     L0 load p.C -> NoClassDef +without-cause"
)]
#[case::a_newer_jdks_class("profile = java=8 | L0 load java.net.http.HttpClient -> NotFound => ?UnknownClass")]
#[case::of_this_jdk("profile = java=11 | L0 load java.net.http.HttpClient -> platform")]
#[case::no_object_to_override(
    "profile = -jdk-classes | e0 = p.A(defect=overrides-final) | L0 load p.A -> L0/e0 => ?NotDeclared"
)]
#[case::no_cause_is_due("e0 = p.A(extends=p.B,implements=p.C) p.C | L0 load p.A -> NoClassDef +without-cause")]
fn rarer_requests_are_judged(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case("e0 = jar comments p.A | L0 load p.A -> NotFound", "classpath/jar-comments")]
#[case("e0 = jar duplicates p.A | L0 load p.A -> NotFound", "classpath/duplicate-files")]
#[case("e0 = link=entry p.A | L0 load p.A -> NotFound", "classpath/symbolic-links")]
#[case("e0 = jar form=last p.A | L0 load p.A -> NotFound", "classpath/manifest-forms")]
#[case("e0 = jar form=malformed p.A | L0 load p.A -> NPE", "classpath/malformed-manifest")]
#[case("e0 = jar p.A(damage=uninflatable) | L0 load p.A -> NPE", "classpath/damaged-files")]
#[case("e0 = jar signer=one p.A | L0 load p.A -> NotFound", "classpath/signed-jars")]
#[case("e0 = @r(empty) | L0 resource r -> none", "resources/empty-files")]
#[case("e0 = p.A(defect=no-superclass) | L0 load p.A -> L0/e0", "definition/well-formed")]
#[case("e0 = p.A(defect=overrides-final) | L0 load p.A -> L0/e0", "linkage/final-superclass")]
#[case("e0 = p.A(defect=module-flag) | L0 load p.A -> Format", "definition/well-formed")]
#[case("e0 = p.A(defect=final-interface) | L0 load p.A -> L0/e0", "definition/illegal-flags")]
#[case("e0 = p.A(defect=illegal-field-flags) | L0 load p.A -> L0/e0", "definition/illegal-flags")]
#[case("e0 = p.A(defect=illegal-class-name) | L0 load p.A -> L0/e0", "definition/bad-constant-pool")]
#[case("profile = -jdk-classes | e0 = java.p.A | L0 load java.p.A -> L0/e0", "definition/java-package-refused")]
#[case("profile = p.=self | L1 = <L0 | L1 load p.A -> L0/e0", "delegation/hidden-stays-hidden")]
#[case("profile = self | e0 = @r | L1 = <L0 | L1 resource r -> e0", "delegation/hidden-stays-hidden")]
#[case(
    "e0 = p.B(extends=p.A) | L0 = suite e0 | L1 = <L0 e1 | L1 load p.B -> L0/e0",
    "delegation/supertypes-through-definer"
)]
#[case("context L0 | L0 load p.B -> NPE", "delegation/context-irrelevant")]
#[case("L0 load a:b -> NPE", "delegation/odd-names-miss")]
#[case("L0 growing p.B -> NPE", "concurrency/path-may-grow")]
#[case("e0 = jar crowded p.A | L0 load p.A -> NotFound", "classpath/zip64-jars")]
#[case("L0 locked p.B -> null", "concurrency/caller-may-lock")]
#[case("L0 = suite | L1 = <L0 e0 | L1 reentrant p.A -> Circularity", "concurrency/reentrant")]
#[case(
    "e0 = jar sealed p.A | e1 = p.B | L0 = e0 e1 | race L0 load p.A, L0 load p.B -> L0/e0, L0/e1",
    "concurrency/guards-hold-in-races"
)]
fn the_circumstance_names_the_rule(#[case] history: &str, #[case] rule: &str) {
    let cases = replayed(&Written::new(history)).cases;
    assert_eq!(cases.iter().find_map(|case| broken_by(case).next()).map(|rule| rule.id), Some(rule));
}
