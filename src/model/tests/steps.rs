//! The steps that do more than ask for a class.

use rstest::rstest;

use super::assert_notes;

#[rstest]
#[case::added_entry("L0 = | L0 load p.A -> NotFound | L0 add e0 | L0 load p.A -> L0/e0")]
#[case::added_last("L0 add e1 | L0 load p.A -> L0/e0")]
#[case::added_to_the_parent("L0 = | L1 = <L0 e1 | L1 load p.A -> L1/e1 | L0 add e0 | L1 load p.A -> L1/e1")]
#[case::added_in_between(
    "profile = self parent | L1 = <L0 | L1 load p.A -> L0/e0 | L1 add e1 | L1 load p.A -> L1/e1 => ?ChangedAnswer"
)]
#[case::pinned_by_the_vm(
    "profile = self parent | L1 = <L0 | L1 for-name p.A -> L0/e0 | L1 add e1 | L1 for-name p.A -> L0/e0"
)]
#[case::not_pinned_in_a_facade(
    "profile = self parent | L1 = <L0 | L1 for-name p.A -> X0/e0 | L1 add e1
     L1 for-name p.A -> X0/e0 => ?ChangedAnswer"
)]
#[case::adding_refused("L0 add e1 -> refused => Class:Threw")]
#[case::adding_once_closed("L0 close | L0 add e1 -> refused => ?ClosedLoader")]
#[case::outlives_its_file(
    "L0 load p.A -> L0/e0 | rewrite e0 | L0 load p.A -> L0/e0 | L0 load p.B -> NPE => ?ChangedEntry"
)]
#[case::other_entry_changed("L0 load p.B -> NotFound | rewrite e1 | L0 load p.A -> L0/e0")]
#[case::new_loader(
    "e0 = p.A p.B(late) | L1 = e0 | L0 load p.B -> NotFound | rewrite e0 | rewrite e0 | L1 load p.A -> L1/e0~2
     L1 load p.B -> L1/e0~2"
)]
#[case::deleted_and_back("L1 = e0 | delete e0 | L0 load p.A -> NotFound | rewrite e0 | L1 load p.A -> L1/e0~1")]
#[case::file_did_not_move("rewrite e0 -> unsupported => - | L0 load p.A -> null => -")]
#[case::unsupported_step("L0 for-name p.A -> unsupported => - | L0 load p.A -> L0/e0")]
#[case::closed("L0 load p.A -> L0/e0 | L0 close | L0 load p.A -> L0/e0 | L0 load p.B -> NPE => ?ClosedLoader")]
#[case::closed_parent("profile = self parent | L1 = <L0 e1 | L0 close | L1 load p.A -> NPE => ?ClosedLoader")]
#[case::closed_parent_of_the_suite(
    "profile = self parent | L0 = suite | L1 = <L0 e1 | L0 close | L1 load p.A -> L1/e1"
)]
#[case::closed_child("L1 = <L0 | L1 close | L0 load p.A -> L0/e0")]
fn a_change_shows_where_it_must(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::kind_of_entry("profile = -jars | e1 = jar | L0 load p.A -> NotFound => ?NotDeclared")]
#[case::format_checks(
    "profile = -format-checks | e0 = p.A(defect=empty) p.B | L0 load p.B -> L0/e0
     L0 load p.A -> L0 => ?NotDeclared"
)]
#[case::deleted_entry(
    "profile = -broken-entries | L1 = | delete e0 | L1 load p.B -> NotFound | L1 add e0 -> refused => ?NotDeclared"
)]
#[case::other_refusal("profile = -broken-entries | L0 load p.A -> refused => Class:Threw")]
#[case::refusal_of_a_missing_entry("delete e0 | L0 load p.A -> refused => Class:Threw")]
fn what_is_not_declared_is_not_judged(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::defined("L0 load p.A -> L0/e0 | L0 find-loaded p.A -> L0/e0 | L0 find-loaded p.A -> null => Record:Null")]
#[case::initiated("L1 = <L0 | L1 for-name p.A -> L0/e0 | L1 find-loaded p.A -> null => Record:Null")]
#[case::passed_on("L1 = <L0 | L1 load p.A -> L0/e0 | L1 find-loaded p.A -> null | L1 find-loaded p.A -> L0/e0")]
#[case::never_given("L1 = <L0 | L0 load p.A -> L0/e0 | L1 find-loaded p.A -> L0/e0 => Record:Phantom")]
#[case::another_name("L0 load p.A -> L0/e0 | L0 find-loaded p.A -> p.B=L0/e0 => Record:WrongName")]
#[case::loaded_ahead(
    "e0 = p.A p.B | L0 load p.B -> L0/e0 | L0 find-loaded p.A -> L0/e0 => ?RecordedUnasked | L0 load p.A -> L0/e0"
)]
#[case::not_ahead_off_a_jvm("profile = -jvm | L0 find-loaded p.A -> null")]
#[case::not_ours(
    "profile = -jvm | L0 find-loaded p/A -> null => ?RecordedUnasked
     L0 find-loaded app.OnPath -> null => ?RecordedUnasked | L0 find-loaded java.p.A -> null => ?RecordedUnasked"
)]
#[case::facade("L0 load p.A -> X0/e0 | L0 find-loaded p.A -> null => ?Facade | L0 define p.B -> L0 => ?Facade")]
#[case::facade_beside_own_classes(
    "e0 = p.A p.B | L0 load p.A -> L0/e0 | L0 load p.B -> X0/e0 | L0 find-loaded p.C -> null => ?Facade"
)]
#[case::maybe_a_facade("L0 define p.B -> L0 => ?Facade")]
#[case::the_suites_classes_do_not_tell(
    "L0 = suite e0 | L1 = <L0 | L1 load p.A -> L0/e0 | L1 find-loaded p.B -> null => ?Facade"
)]
#[case::twice(
    "profile = -jvm | L0 define p.B -> L0 | L0 load p.B -> L0 | L0 define p.B -> Linkage
     L0 define p.B -> L0 => Definition:Accepted | L0 load p.B -> L0 => ?EarlierDoubt"
)]
#[case::java("L0 define java.p.A -> Security")]
#[case::behind_its_back("L0 load p.A -> L0/e0 | L0 define p.B -> L0 | L0 load p.B -> NotFound => ?Injected")]
#[case::over_its_own_file("profile = -jvm | L0 define p.A -> Linkage => ?RecordedUnasked")]
#[case::over_an_answer(
    "profile = -jvm | L1 = <L0 | L1 load p.A -> L0/e0 | L1 define p.A -> Linkage => ?RecordedUnasked"
)]
#[case::once_closed("profile = -jvm | L0 close | L0 define p.B -> NPE => ?ClosedLoader")]
#[case::beside_a_seal("profile = -jvm | e0 = jar sealed p.A | L0 define p.B -> L0 => ?SealOfUnknownPackage")]
fn records_and_definitions_follow_the_vm(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::counts_are_left_to_laws("e0 = p.A(count) | L0 run p.A -> L0/e0, 7")]
#[case::count_threw("e0 = p.A(count) | L0 run p.A -> L0/e0, NPE => Resolution:Threw")]
#[case::no_code("L0 run p.A -> L0/e0")]
#[case::not_run("e0 = p.A(count) | L0 run p.A -> L0/e0 => ?CodeNotRun")]
#[case::not_loaded("e0 = p.A(count) | L0 run p.A -> NotFound => Class:Absent")]
#[case::wrong_class_ran("e0 = p.A(count) | L0 = e0 e1 | L0 run p.A -> L0/e1, NPE => Class:WrongCopy")]
#[case::once_any_is_closed("e0 = p.A(count) | L1 = | L1 close | L0 run p.A -> L0/e0, NPE => ?ClosedLoader")]
#[case::reference(
    "e0 = p.A(refer=p.B) p.B | L0 run p.A -> L0/e0, p.B=L0/e0 | L0 run p.A -> L0/e0, NoClassDef => Resolution:Threw"
)]
#[case::through_the_definer("e0 = p.A(refer=p.B) | e1 = p.B | L1 = <L0 e1 | L1 run p.A -> L0/e0, NoClassDef")]
#[case::failure_sticks(
    "e0 = p.A(refer=p.B) | e1 = p.B | L0 run p.A -> L0/e0, NoClassDef | L0 add e1 | L0 run p.A -> L0/e0, NoClassDef"
)]
#[case::exception_does_not_stick(
    "L0 = suite !p.B | L1 = <L0 e0 | e0 = p.A(refer=p.B) | L1 run p.A -> L1/e0, IllegalState
     L1 run p.A -> L1/e0, IllegalState"
)]
#[case::either_may_stick("e0 = p.A(refer=java.p.B) java.p.B | L0 run p.A -> L0/e0, Security => ?TwoErrors")]
#[case::private_class(
    "e0 = p.A(refer=p.B) q.A(refer=p.B) p.B(package-private) | L0 run p.A -> L0/e0, p.B=L0/e0
     L0 run q.A -> L0/e0, Access"
)]
#[case::public_class("e0 = q.A(refer=p.B) p.B | L0 run q.A -> L0/e0, p.B=L0/e0")]
#[case::private_method(
    "e0 = p.A(call=p.B) q.A(call=p.B) p.B(offer=p.T) | L0 run p.A -> L0/e0, null | L0 run q.A -> L0/e0, Access
     L0 run q.A -> L0/e0, null => Resolution:Accepted"
)]
#[case::call_threw("e0 = p.A(call=p.B) p.B(offer=p.T) | L0 run p.A -> L0/e0, Access => Resolution:Threw")]
#[case::no_such_method("e0 = p.A(call=p.B) p.B | L0 run p.A -> L0/e0, NPE => ?CodeNotRun")]
#[case::offer_has_no_run("e0 = p.A(offer=p.T) | L0 run p.A -> L0/e0 => ?CodeNotRun")]
#[case::casts(
    "e0 = p.A(extends=p.B) p.B(extends=p.C) p.C | L0 cast p.A L0 p.C -> L0/e0, L0/e0, yes
     L0 cast p.C L0 p.A -> L0/e0, L0/e0, no | L0 cast p.A L0 p.A -> L0/e0, L0/e0, no => Cast:Wrong"
)]
#[case::cast_between_loaders("L1 = e0 | L0 cast p.A L1 p.A -> L0/e0, L1/e0, yes => Cast:Wrong")]
#[case::cast_to_the_jdk(
    "L0 cast java.lang.String L0 java.lang.String -> boot, boot, yes
     L0 cast p.A L0 java.lang.Object -> L0/e0, boot, yes => ?UnknownClass"
)]
fn code_runs_as_the_jvms_says(#[case] history: &str) {
    assert_notes(history);
}

/// `p.A` in the child passes a `p.T` to `p.B` in the parent, and each loader has a `p.T`.
#[rstest]
#[case::both_have_their_own("L0 load p.T -> L0/e0 | L1 load p.T -> L1/e1 | L1 run p.A -> L1/e1, Linkage")]
#[case::second_is_refused_in_the_child("L0 load p.T -> L0/e0 | L1 run p.A -> L1/e1, null | L1 load p.T -> Linkage")]
#[case::second_is_refused_in_the_parent(
    "L1 run p.A -> L1/e1, null | L1 run p.A -> L1/e1, null | L1 load p.T -> L1/e1 | L0 load p.T -> Linkage"
)]
#[case::others_are_free("L2 = e0 | L0 load p.T -> L0/e0 | L1 run p.A -> L1/e1, null | L2 load p.T -> L2/e0")]
#[case::one_loader("L1 = e1 e0 | L1 load p.T -> L1/e1 | L1 run p.A -> L1/e1, null")]
#[case::delegated_before("e1 = p.A(pass=p.B+p.T) | L1 load p.T -> L0/e0 | L1 run p.A -> L1/e1, null => ?Constraint")]
#[case::delegated_after("e1 = p.A(pass=p.B+p.T) | L1 run p.A -> L1/e1, null | L1 load p.T -> L0/e0 => ?Constraint")]
#[case::three_loaders("L2 = <L0 e1 | L1 run p.A -> L1/e1, null | L2 run p.A -> L2/e1, null => ?Constraint")]
#[case::no_such_type("e0 = p.B(offer=p.T) | e1 = p.A(pass=p.B+p.T) | L1 run p.A -> L1/e1, null => ?Constraint")]
#[case::type_of_the_application(
    "e0 = p.B(offer=app.OnPath) app.OnPath | e1 = p.A(pass=p.B+app.OnPath)
     L1 run p.A -> L1/e1, null => ?Constraint"
)]
#[case::another_type("e0 = p.B(offer=p.U) | L1 run p.A -> L1/e1, NPE => ?CodeNotRun")]
#[case::facade("L1 run p.A -> X1/e1, null => ?Facade")]
fn loader_constraints_hold(#[case] history: &str) {
    let loaders = "profile = self parent | L1 = <L0 e1 | e0 = p.B(offer=p.T) p.T | e1 = p.A(pass=p.B+p.T) p.T";
    assert_notes(&format!("{loaders} | {history}"));
}

#[rstest]
#[case::right("e0 = jar attributes sealed p.A | L0 inspect p.A -> L0/e0, e0 e0")]
#[case::within_a_jar("e0 = jar p.A | L0 inspect p.A -> L0/e0, jar:e0!/ e0 => CodeSource:Wrong")]
#[case::as_an_adapter_spells_it(
    "profile = -java-api | e0 = jar p.A | L0 = e0 e1 | L0 inspect p.A -> L0/e0, jar:e0!/ e0
     L0 inspect p.A -> L0/e0, e1 e0 => CodeSource:Wrong"
)]
#[case::signers(
    "e0 = jar signer=one p.A | L0 inspect p.A -> L0/e0, e0 e0 +One | L0 inspect p.A -> L0/e0, e0 e0 +Other => Signers:Wrong
     L0 inspect p.A -> L0/e0, e0 e0 +unsigned => Signers:Wrong | L0 inspect p.A -> L0/e0, e0 e0 +half-signed => Signers:Wrong"
)]
#[case::no_signers("L0 inspect p.A -> L0/e0, e0 e0 +unsigned | L0 inspect p.A -> L0/e0, e0 e0 +One => Signers:Wrong")]
#[case::signers_not_declared("profile = -signers | L0 inspect p.A -> L0/e0, e0 e0 +One")]
#[case::package_lookup(
    "L0 inspect p.A -> L0/e0, e0 e0 +package | L0 inspect p.A -> L0/e0, e0 e0 +known-before
     L0 inspect p.A -> L0/e0, e0 e0 +not-found => PackageLookup:Wrong
     L0 inspect p.A -> L0/e0, e0 e0 +unlisted => PackageLookup:Wrong"
)]
#[case::package_before_its_class(
    "e0 = q.A p.A | L0 load q.A -> L0/e0 | L0 inspect p.A -> L0/e0, e0 e0 +known-before => PackageLookup:Wrong"
)]
#[case::package_of_the_subjects_own("e0 = org.A | L0 inspect org.A -> L0/e0, e0 e0 +known-before")]
#[case::escaped("e0 = file-name=é p.A | L0 inspect p.A -> L0/e0, e0 e0")]
#[case::other_source(
    "L0 = e0 e1 | L0 inspect p.A -> L0/e0, e1 e0 => CodeSource:Wrong
     L0 inspect p.A -> L0/e0, none e0 => CodeSource:Wrong"
)]
#[case::other_attributes("e0 = jar attributes p.A | L0 = e0 e1 | L0 inspect p.A -> L0/e0, e0 e1 => Package:Wrong")]
#[case::other_seal("e1 = jar sealed | L0 inspect p.A -> L0/e0, e0 e1 => Package:Wrong")]
#[case::first_class_decides(
    "e0 = jar attributes p.A | e1 = p.B | L0 = e0 e1 | L0 load p.A -> L0/e0 | L0 inspect p.B -> L0/e1, e1 e0
     L0 inspect p.B -> L0/e1, e1 e1 => Package:Wrong"
)]
#[case::not_after_a_race(
    "e0 = jar attributes p.A | e1 = p.B | L0 = e0 e1 | race L0 load p.A, L0 load p.B -> L0/e0, L0/e1
     L0 inspect p.B -> L0/e1, e1 e1"
)]
#[case::not_after_a_doubt(
    "e0 = jar attributes p.A | e1 = p.B | L0 = e0 e1 | L0 load p.A -> NotFound => Class:Absent
     L0 inspect p.B -> L0/e1, e1 e1"
)]
#[case::not_declared(
    "profile = -package-attributes -code-source | e1 = jar attributes | L0 inspect p.A -> L0/e0, none e1"
)]
#[case::of_the_suites_class("L0 = suite e0 | L1 = <L0 | L1 inspect p.A -> L0/e0, none e0")]
#[case::of_a_copy("profile = parent-copy | L0 = suite e0 | L1 = <L0 e1 | L1 inspect p.A -> L1/e0, none e0")]
fn a_class_tells_its_origin(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::race("race L0 load p.A, L0 for-name p.A -> L0/e0, L0/e0")]
#[case::lost_race("race L0 load p.A pause, L0 load p.A -> Linkage, L0/e0 => Class:Threw")]
#[case::pause_reached("race L0 load p.A pause, L0 load p.A -> L0/e0, L0/e0 +paused")]
#[case::pause_not_reached("L0 load p.B -> NotFound | race L0 load p.A pause, L0 load p.A -> L0/e0, L0/e0 => -")]
#[case::deadlock("race L0 load p.A, L0 load p.A -> L0/e0, L0/e0 +stuck => Deadlock:Wrong")]
#[case::race_into_a_cycle(
    "e0 = p.A(extends=p.A) | race L0 load p.A, L0 load p.A -> null, null +stuck => ?RaceMayStall"
)]
#[case::serial_and_no_tree(
    "profile = -parallel | L1 = suite p.A>L0 | race L1 load p.A, L0 load p.A -> null, null +stuck => ?RaceMayStall"
)]
#[case::parallel_and_no_tree(
    "L1 = suite p.A>L0 | race L1 load p.A, L0 load p.A -> L0/e0, L0/e0 +stuck => Deadlock:Wrong"
)]
#[case::serial_in_a_tree("profile = -parallel | race L0 load p.A, L0 load p.A -> L0/e0, L0/e0")]
#[case::race_with_a_seal(
    "e0 = jar sealed p.A(extends=p.B) p.B | race L0 load p.A, L0 load p.B -> null, null => ?RaceOrder"
)]
#[case::race_by_module("race L0 load p.A, L0 module p.A -> L0/e0, null => ?RaceOrder")]
#[case::monitor("L0 load p.A monitor-held -> L0/e0 | L0 load p.A monitor-held -> L0/e0 +stuck => Monitor:Wrong")]
#[case::monitor_of_a_serial_loader("profile = -parallel | L0 load p.A monitor-held -> L0/e0 +stuck")]
#[case::monitor_of_the_suite("L1 = suite <L0 | L1 load p.A monitor-held -> L0/e0 +stuck")]
#[case::interrupt(
    "L0 load p.A interrupted -> L0/e0 +interrupt-lost => InterruptFlag:Wrong
     L0 resource r interrupted -> none +interrupt-lost => InterruptFlag:Wrong | L0 load p.A interrupted -> L0/e0"
)]
#[case::context_loader(
    "L0 load p.A -> L0/e0 +context-changed => ContextLoader:Wrong | L0 run p.A -> L0/e0 +context-changed"
)]
#[case::context_loader_off_a_jvm("profile = -jvm | L0 load p.A -> L0/e0 +context-changed +initialised")]
#[case::initialiser("L0 load p.A -> L0/e0 +initialised => Laziness:Wrong")]
#[case::all_closed("L0 load p.A -> L0/e0 | L0 resource r -> none | release")]
#[case::left_open("L0 load p.A -> L0/e0 | rewrite e0 | release -> e0 => Descriptors:Wrong")]
#[case::nothing_built("L1 = suite | L1 load p.A -> NotFound => - | release -> e0 => -")]
#[case::jar_cache_before("L0 resource r -> none | rewrite e1 | release -> e0 => ?JarCache")]
#[case::jar_cache_after(
    "L1 = | L0 load p.A -> L0/e0 | rewrite e0 | L1 resource r -> none | release -> e0 => ?JarCache"
)]
#[case::jar_cache_once_closed(
    "L1 = <L0 | L1 close | L1 resource p/A.class -> e0 => ?ResourceAfterChange ?ClosedLoader
     release -> e0 => ?JarCache"
)]
#[case::no_jar_cache("L1 = <L0 | L1 resource p/A.class -> e0 | release -> e0 => Descriptors:Wrong")]
#[case::close("L1 = | L0 close -> +closed | L1 close -> +close-threw => Closing:Wrong")]
#[case::close_not_declared("profile = -close | L0 close -> +close-threw => -")]
#[case::freed("L0 collect -> freed")]
#[case::held("L0 collect -> held => Collection:Wrong")]
#[case::the_suites_is_held("L0 = suite | L0 collect -> held => -")]
#[case::hang("L0 load p.A -> hang => Termination:Wrong")]
#[case::crash("L0 load p.A -> L0/e0 | L0 load p.B -> crash => Survival:Wrong")]
#[case::hang_in_a_ring("L0 = suite p.A>L1 | L1 = <L0 | L1 load p.A -> hang => -")]
fn threads_and_lifetimes_are_judged(#[case] history: &str) {
    assert_notes(history);
}
