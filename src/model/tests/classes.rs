//! What a request for a class should give.

use rstest::rstest;

use super::assert_notes;

#[rstest]
#[case::own("L0 load p.A -> L0/e0 | L0 load p.B -> NotFound")]
#[case::first_entry("L0 = e1 e0 | L0 load p.A -> L0/e1")]
#[case::parent_first("L1 = <L0 e1 | L1 load p.A -> L0/e0")]
#[case::child_first("profile = self parent | L1 = <L0 e1 | L1 load p.A -> L1/e1")]
#[case::suite_is_parent_first("profile = self parent | L1 = suite <L0 e1 | L1 load p.A -> L0/e0")]
#[case::suite_alone("L0 = suite e0 | L0 load p.A -> L0/e0 => -")]
#[case::parent_sees_no_child("L0 = | L1 = <L0 e0 | L1 load p.A -> L1/e0 | L0 load p.A -> NotFound")]
#[case::exception("profile = p.=self | L1 = <L0 e1 | L1 load p.A -> L1/e1")]
#[case::siblings("profile = self siblings | L1 = | L2 = +L1 +L0 | L2 load p.A -> L0/e0")]
#[case::sibling_paths(
    "profile = parent self sibling-paths | L1 = <L0 e1 | L2 = | L3 = +L2 +L1 | L3 load p.A -> L1/e1
     L3 load p.A -> L1/e1 | L1 load p.A -> L1/e1"
)]
#[case::sibling_has_the_parents(
    "profile = parent sibling-paths | L0 = suite e0 | L1 = <L0 e1 | L2 = +L1 | L1 for-name p.A -> L0/e0
     L2 load p.A -> NotFound => ?ChangedAnswer"
)]
#[case::closed_sibling(
    "profile = parent self sibling-paths | L1 = +L0 | L0 load p.A -> L0/e0 | L0 close
     L1 load p.A -> L0/e0 => ?ClosedLoader"
)]
#[case::parent_copy(
    "profile = parent-copy | L0 = suite e0 | L1 = <L0 | L1 load p.A -> L1/e0 | L1 load p.B -> NotFound"
)]
#[case::parent_copy_of_application("profile = parent-copy | L0 load app.OnPath -> L0 => ?UnknownClass")]
#[case::parent_copy_of_astral("profile = parent-copy | L0 load p.𝐀 -> NotFound => ?AstralName")]
#[case::redirect("L1 = suite p.A>L0 | L1 load p.A -> L0/e0 | L1 load p.B -> NotFound => -")]
#[case::ring("L0 = suite p.A>L1 | L1 = <L0 | L1 load p.A -> NPE => ?TooDeep")]
#[case::failing_parent("L0 = suite !p.A | L1 = <L0 e0 | L1 load p.A -> IllegalState | L1 load p.B -> NotFound")]
#[case::hidden("profile = self | L1 = <L0 | L1 load p.A -> NotFound")]
#[case::hidden_and_broken(
    "profile = self | e0 = p.A(defect=empty) | L1 = <L0 | L1 load p.A -> Format => ?HiddenAndBroken"
)]
#[case::hidden_with_supertype(
    "profile = self | e0 = p.A(extends=p.B) | L1 = <L0 | L1 load p.A -> NoClassDef => ?HiddenAndBroken"
)]
#[case::hidden_and_sealed(
    "profile = self | e0 = jar sealed p.A | L1 = <L0 | L1 load p.A -> Security => ?HiddenAndBroken"
)]
#[case::hidden_and_failing(
    "profile = self | L0 = suite !p.A | L1 = <L0 | L1 load p.B -> NotFound | L1 load p.A -> NPE => ?HiddenAndBroken"
)]
fn a_search_follows_the_declared_order(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::core(
    "L0 load java.lang.String -> boot | L0 load java.lang.Object -> boot | L0 load javax.net.SocketFactory -> boot"
)]
#[case::platform("L0 load java.sql.Date -> platform")]
#[case::platform_on_8("L0 load java.sql.Date -> boot")]
#[case::application("L1 = | L0 load app.OnPath -> app | L1 load app.OnPath -> app")]
#[case::null_parent(
    "L0 = <null | L0 load app.OnPath -> NotFound | L0 load java.lang.String -> boot
     L0 load javax.net.SocketFactory -> boot"
)]
#[case::platform_under_null("L0 = <null | L1 = <L0 | L1 load java.sql.Date -> NotFound => ?JdkClassOutOfReach")]
#[case::null_is_system("profile = null=system | L0 = <null | L0 load app.OnPath -> app")]
#[case::null_is_system_not_for_suite(
    "profile = null=system | L0 = suite <null | L1 = <L0 | L1 load app.OnPath -> NotFound"
)]
#[case::null_is_refused("profile = null=refused | L0 = <null | L0 load p.A -> refused => ?NotDeclared")]
#[case::jdk_source("profile = jdk self | L0 load javax.net.SocketFactory -> boot | L0 load app.OnPath -> NotFound")]
#[case::application_source("profile = application self | L0 = <null | L0 load app.OnPath -> app")]
#[case::java_is_never_own("profile = self parent | e0 = java.lang.String | L0 load java.lang.String -> boot")]
#[case::javax_may_be_own(
    "profile = self parent | e0 = javax.net.SocketFactory
     L0 load javax.net.SocketFactory -> boot => ?JdkClassOutOfReach"
)]
#[case::application_may_be_own("profile = self parent | e0 = app.OnPath | L0 load app.OnPath -> L0/e0")]
#[case::bundled_java("e0 = java.p.A | L0 load java.p.A -> Security | L0 load java.p.A -> NotFound")]
#[case::absent_java("L0 load java.p.A -> Security => Class:Threw")]
#[case::unknown_java("L0 load java.util.Map -> boot => ?UnknownClass")]
#[case::from_the_subjects_classpath("L0 load q.B -> app => ?UnknownClass | L0 for-name [Lq.C; -> app => ?UnknownClass")]
#[case::from_outside_though_on_the_path("L0 load p.A -> app => Class:WrongDefiner")]
#[case::from_outside_and_not_asked_for("L0 load p.A -> q.B=app => Class:WrongName")]
#[case::logging("L0 load java.util.logging.Logger -> boot")]
fn the_jdk_and_the_application_are_shared(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::null("L0 load p.A -> null => Class:Null")]
#[case::absent("L0 load p.A -> NotFound => Class:Absent")]
#[case::phantom("L0 load p.B -> L0 => Class:Phantom")]
#[case::threw("L0 load p.A -> Linkage => Class:Threw | L0 load p.B -> NPE => Class:Threw")]
#[case::accepted("e0 = p.A(defect=empty) | L0 load p.A -> L0/e0 => Class:Accepted")]
#[case::hidden("e0 = p.A(defect=empty) | L0 load p.A -> NotFound => Class:Hidden")]
#[case::wrong_error("e0 = p.A(defect=empty) | L0 load p.A -> Verify => Class:WrongError")]
#[case::wrong_name("L0 load p.B -> p.A=L0/e0 => Class:WrongName")]
#[case::wrong_definer("L1 = <L0 e1 | L1 load p.A -> L1/e1 => Class:WrongDefiner")]
#[case::wrong_definer_of_one_file("L1 = <L0 e0 | L1 load p.A -> L1/e0 => Class:WrongDefiner")]
#[case::redefined("L1 = <L0 e1 | L1 load p.A -> L1/e0 => Class:Redefined")]
#[case::wrong_copy("L0 = e0 e1 | L0 load p.A -> L0/e1 => Class:WrongCopy")]
#[case::no_mark("L0 = e0 e1 | L0 load p.A -> L0")]
#[case::second_class("L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0' => Class:WrongIdentity")]
#[case::wrong_supertype(
    "e1 = p.A p.B(extends=p.A) | L1 = <L0 e1 | L1 load p.B -> L1/e1<p.A=L1/e1 => Class:WrongSupertype"
)]
#[case::right_supertype("e1 = p.A p.B(extends=p.A) | L1 = <L0 e1 | L1 load p.B -> L1/e1<p.A=L0/e0")]
#[case::inner_loaders("L1 = e0 | L0 load p.A -> X0/e0 | L1 load p.A -> X1/e0")]
#[case::one_inner_loader_for_two("L1 = e0 | L0 load p.A -> X0/e0 | L1 load p.A -> X0/e0 => Class:WrongDefiner")]
#[case::inner_loader_of_the_suite("L0 = suite e0 | L1 = <L0 | L1 load p.A -> X0/e0 => Class:WrongDefiner")]
#[case::refusal_ends_it("L0 load p.A -> refused => Class:Threw | L0 load p.A -> null => -")]
#[case::a_wrong_name_is_given_up(
    "L0 load p.A -> null => Class:Null | L0 load p.A -> null => ?EarlierDoubt | L0 load p.B -> NotFound"
)]
#[case::with_all_that_it_leads_to(
    "e0 = p.A(extends=p.B,refer=p.C) p.C(pass=p.D+p.E) | L0 load [[Lp.A; -> null => ?ArrayByLoadClass
     L0 load p.B -> null => ?EarlierDoubt | L0 load p.D -> null => ?EarlierDoubt
     L0 load p.E -> null => ?EarlierDoubt"
)]
fn a_wrong_answer_has_its_symptom(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::format(
    "e0 = p.A(defect=truncated) p.B(defect=bad-magic) p.C(defect=extra-bytes) p.D(defect=illegal-flags)
     L0 load p.A -> Format | L0 load p.B -> Format | L0 load p.C -> Format | L0 load p.D -> Format"
)]
#[case::version(
    "e0 = p.A(defect=future-version) p.B(version=61) p.C(version=62) | L0 load p.A -> Version | L0 load p.B -> L0/e0
     L0 load p.C -> Version"
)]
#[case::misnamed("e0 = p.A(defect=wrong-name) | L0 load p.A -> NoClassDef")]
#[case::either_error("e0 = p.A(defect=truncated,extends=p.B) | L0 load p.A -> Format | L0 load p.A -> NoClassDef")]
#[case::no_fallback("e0 = p.A(defect=empty) | L0 = e0 e1 | L0 load p.A -> Format")]
#[case::old_file("e0 = p.A(version=48) p.A-B(version=49) | L0 load p.A -> L0/e0 | L0 load p.A-B -> L0/e0")]
#[case::old_file_odd_name(
    "e0 = p.A-B(version=48) p.1(version=48) p.é(version=48) | L0 load p.A-B -> Format => ?OldFileOddName
     L0 load p.1 -> Format => ?OldFileOddName | L0 load p.é -> L0/e0 => ?OldFileOddName"
)]
#[case::missing_supertype("e0 = p.A(extends=p.B) | L0 load p.A -> NotFound => Class:Hidden")]
#[case::broken_supertype("e0 = p.A(extends=p.B) p.B(defect=empty) | L0 load p.A -> Format")]
#[case::cycle("e0 = p.A(extends=p.B) p.B(extends=p.A) | L0 load p.A -> Circularity")]
#[case::final_superclass(
    "e0 = p.A(extends=p.B) p.B(final) p.C(extends=java.lang.String) | L0 load p.A -> Incompatible
     L0 load p.A -> Verify | L0 load p.C -> Verify"
)]
#[case::wrong_kind(
    "e0 = p.A(extends=p.I) p.B(implements=p.C) p.C p.I(interface) p.D(extends=java.lang.Runnable)
     L0 load p.A -> Incompatible | L0 load p.B -> Incompatible | L0 load p.D -> Incompatible"
)]
#[case::right_kinds(
    "e0 = p.A(extends=p.C,implements=p.I+java.io.Serializable) p.B(implements=p.I) p.C p.I(interface)
     L0 load p.A -> L0/e0 | L0 load p.B -> L0/e0"
)]
#[case::permitted(
    "e0 = p.S(permits=p.A+q.C) p.A(extends=p.S,package-private) q.C(extends=p.S) | L0 load p.A -> L0/e0
     L0 load q.C -> L0/e0"
)]
#[case::not_permitted(
    "e0 = p.S(permits=q.C) p.B(extends=p.S) q.C(extends=p.S,package-private) | L0 load p.B -> Incompatible
     L0 load q.C -> Incompatible"
)]
#[case::permitted_elsewhere(
    "e0 = p.S(permits=p.A) | e1 = p.A(extends=p.S) | L1 = <L0 e1 | L1 load p.A -> Incompatible"
)]
#[case::private_supertype(
    "e0 = p.S(package-private) p.A(extends=p.S) q.A(extends=p.S) | e1 = p.B(extends=p.S) | L1 = <L0 e1
     L0 load p.A -> L0/e0 | L0 load q.A -> Access | L1 load p.B -> Access"
)]
#[case::left_by_failure(
    "e0 = p.A(extends=p.B) p.B(final) | L0 load p.A -> Verify | L0 load p.B -> L0/e0
     L0 find-loaded p.B -> null => ?LeftByFailure | L0 find-loaded p.A -> null"
)]
#[case::doubt_outlives_a_change(
    "e0 = p.A(extends=p.B) p.B(final) | L0 load p.A -> Verify | L0 add e1 | L0 load p.B -> null => ?EarlierDoubt"
)]
fn a_file_is_defined_as_the_jvms_says(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::broken_entries("e0 = missing p.A | e1 = jar junk p.A | L0 = e0 e1 e2 | L0 load p.A -> L0/e2")]
#[case::class_path("e0 = jar class-path=e2,e3 | e3 = p.A | L0 = e0 e1 | L0 load p.A -> L0/e2")]
#[case::class_path_of_a_deleted_jar(
    "e0 = jar class-path=e2 | e2 = p.A | L0 = e0 e1 | delete e0 | L0 load p.A -> L0/e1"
)]
#[case::multi_release(
    "e0 = jar multi-release p.A p.A(release=9) p.A(release=17) p.A(release=18) | L0 load p.A -> L0/e0#2"
)]
#[case::release_9("e0 = jar multi-release p.A p.A(release=9) | L0 load p.A -> L0/e0#1")]
#[case::not_multi_release("e0 = jar p.A p.A(release=9) | L0 load p.A -> L0/e0")]
#[case::release_8("e0 = jar multi-release p.A p.A(release=8) | L0 load p.A -> L0/e0 => ?ReleaseBefore9")]
#[case::sealed_first(
    "e0 = jar sealed p.A p.C | e1 = p.B | L0 = e0 e1 | L0 load p.A -> L0/e0 | L0 load p.B -> Security
     L0 load p.C -> L0/e0"
)]
#[case::sealed_second("e0 = jar sealed p.A | e1 = p.B | L0 = e0 e1 | L0 load p.B -> L0/e1 | L0 load p.A -> Security")]
#[case::default_package_has_no_seal(
    "e0 = jar sealed A | e1 = B | L0 = e0 e1 | L0 load A -> L0/e0 | L0 load B -> L0/e1"
)]
#[case::split_without_a_seal("e1 = p.B(extends=p.A) p.C | L0 = e0 e1 | L0 load p.B -> L0/e1 | L0 load p.C -> L0/e1")]
#[case::seal_within_one_step(
    "e0 = jar sealed p.A | e1 = p.B(extends=p.A) | L0 = e0 e1 | L0 load p.B -> Security => ?SealOfUnknownPackage"
)]
#[case::seal_of_the_parent(
    "e0 = jar sealed p.A | e1 = p.B | L1 = <L0 e1 | L0 load p.A -> L0/e0
     L1 load p.B -> Security => ?SealOfUnknownPackage"
)]
#[case::seal_after_a_failure(
    "e0 = jar sealed p.A(defect=empty) p.B | L0 load p.A -> Format | L0 load p.B -> L0/e0 => ?SealOfUnknownPackage"
)]
#[case::seal_after_a_doubt(
    "e0 = jar sealed p.A | L0 load java.util.Map -> boot => ?UnknownClass
     L0 load p.A -> L0/e0 => ?SealOfUnknownPackage"
)]
#[case::seal_of_built_in_packages("e0 = jar sealed app.A | L0 load app.A -> L0/e0 => ?SealOfUnknownPackage")]
#[case::seal_of_jdk_packages("e0 = jar sealed javax.net.A | L0 load javax.net.A -> L0/e0 => ?SealOfUnknownPackage")]
#[case::seal_and_leftover(
    "e0 = jar sealed p.A(extends=q.B) q.B(final) | L0 load p.A -> Verify | L0 load q.B -> L0/e0 => ?LeftByFailure"
)]
#[case::astral_name("e0 = p.𝐀 | L0 load p.𝐀 -> L0/e0")]
#[case::astral_name_over_http(
    "e0 = http p.𝐀 p.\u{ffff} | L0 load p.\u{ffff} -> L0/e0 | L0 load p.𝐀 -> NotFound => ?AstralName"
)]
#[case::case_matters("L0 load p.a -> NotFound")]
#[case::case_is_ignored(
    "profile = -case-sensitive-files | L0 load p.A -> L0/e0 | L0 load p.a -> NoClassDef => ?CaseTwin"
)]
fn the_entries_of_a_path_are_read(#[case] history: &str) {
    assert_notes(history);
}

#[rstest]
#[case::every_route(
    "L0 resolve p.A -> L0/e0 | L0 child p.A -> L0/e0 | L0 for-name p.A -> L0/e0 | L0 module p.A -> L0/e0"
)]
#[case::module_never_delegates(
    "L1 = <L0 e1 | L0 load p.A -> L0/e0 | L1 module p.A -> L1/e1 => ?ModuleRoute
     L1 module p.B -> null => ?ModuleRoute"
)]
#[case::module_of_a_facade("L0 module p.A -> X0/e0 => ?Facade")]
#[case::module_once_closed("L0 load p.A -> L0/e0 | L0 close | L0 module p.A -> null => ?ClosedLoader")]
#[case::arrays(
    "L1 = <L0 | L1 for-name [Lp.A; -> L0<p.A=L0/e0 | L0 for-name [Lp.A; -> L0 | L1 for-name [Lp.B; -> NotFound"
)]
#[case::arrays_of_two_classes("L1 = e0 | L0 for-name [Lp.A; -> L0 | L1 for-name [Lp.A; -> L1")]
#[case::primitive_arrays("L0 for-name [I -> boot | L0 for-name [I -> boot' => Class:WrongIdentity")]
#[case::odd_names("L0 load p/A -> NotFound | L0 load p..A -> NoClassDef | L0 load [V -> NPE => Class:Threw")]
#[case::odd_name_by_module("L0 module p/A -> null => ?ModuleRoute")]
#[case::odd_name_of_a_broken_file(
    "e0 = p.A(defect=empty) p.B(version=50) | L0 load p/A -> Format => ?OddNameReachesFile
     L0 load p..B -> Format => ?OddNameReachesFile"
)]
#[case::odd_name_under_java(
    "e0 = java.p.A | L0 load java/p/A -> Security => ?OddNameReachesFile
     L0 load java..B -> Security => ?OddNameReachesFile"
)]
#[case::odd_name_of_a_sealed_file("e0 = jar sealed p.A | L0 load p/A -> Security => ?OddNameReachesFile")]
fn each_route_has_its_own_answer(#[case] history: &str) {
    assert_notes(history);
}
