//! What a lookup of a resource should give.

use rstest::rstest;

use super::assert_notes;

/// Each of the first three entries holds `r`.
#[rstest]
#[case::own("L0 resource r -> e0 | L0 resource s -> none | L0 resource p/A.class -> e0")]
#[case::parent_first("L1 = <L0 e1 e2 | L1 resource r -> e0 e1 e2")]
#[case::child_first("profile = self parent | L1 = <L0 e1 | L2 = suite <L1 e2 | L2 resource r -> e1 e0 e2")]
#[case::own_if_absent("profile = parent self-if-absent | L1 = <L0 e1 | L1 resource r -> e0")]
#[case::own_if_absent_in_the_parent("profile = self-if-absent parent | L1 = <L0 e1 | L1 resource r -> e1 e0")]
#[case::siblings("profile = self parent siblings | L1 = <L0 e1 | L2 = +L1 e2 | L2 resource r -> e2 e1 e0")]
#[case::sibling_paths("profile = self parent sibling-paths | L1 = <L0 e1 | L2 = +L1 e2 | L2 resource r -> e2 e1")]
#[case::application(
    "L1 = <null | L0 resource app/on-path.txt -> app | L0 resource app/OnPath.class -> app
     L1 resource app/on-path.txt -> none"
)]
#[case::reached_twice(
    "e1 = jar class-path=e0 @r | L0 = e0 e1 | L0 resource r -> e0 e1 | L0 resource r -> e0 e0 e1
     L0 resource r -> e0 e0 e0 e1 => List:Doubled"
)]
#[case::multi_release(
    "e0 = jar multi-release @r @r(release=9) @META-INF/services/p.S @META-INF/services/p.S(release=9)
     L0 resource r -> e0#1 | L0 resource META-INF/services/p.S -> e0#2"
)]
#[case::added("L0 resource r -> e0 | L0 add e1 | L0 resource r -> e0 e1")]
#[case::redeployed("L1 = e0 | L0 load p.A -> L0/e0 | rewrite e0 | L1 resource r -> e0~1")]
#[case::lookalikes("L0 resource javax/p/r -> none | L0 resource javafoo/r -> none | L0 resource \u{ffff} -> none")]
#[case::no_escape(
    "e0 = decoy | L0 resource ../{name}.outside -> none | L0 resource {path}.outside -> junk => Url:Phantom"
)]
fn the_copies_come_in_the_declared_order(#[case] history: &str) {
    assert_notes_with_copies(history);
}

#[rstest]
#[case::absent("L0 resource r -> none => Url:Absent")]
#[case::phantom("L0 resource s -> junk => Url:Phantom")]
#[case::threw("L0 resource r -> NPE => Url:Threw | L0 resource s -> none, none, NPE => List:Threw")]
#[case::unreadable("L0 resource r -> unreadable => Url:Unreadable | L0 resource r -> junk => Url:Unreadable")]
#[case::wrong_copy("L0 resource r -> e1 => Url:WrongCopy")]
#[case::the_applications_copy(
    "profile = self parent | e0 = @app/on-path.txt | L0 resource app/on-path.txt -> app e0 => Url:WrongCopy"
)]
#[case::two_ways("L0 resource r -> e1, e1, none => Url:WrongCopy List:Absent")]
#[case::incomplete("L0 = e0 e1 | L0 resource r -> e0 => List:Incomplete")]
#[case::doubled("L0 resource r -> e0 e0 => List:Doubled")]
#[case::misordered("L0 = e0 e1 | L0 resource r -> e0, e0, e1 e0 => List:Misordered")]
#[case::the_stream_is_left_to_a_law("L0 resource r -> e0, none, e0")]
fn a_wrong_lookup_has_its_symptom(#[case] history: &str) {
    assert_notes_with_copies(history);
}

#[rstest]
#[case::no_resources("profile = -resources | L0 resource r -> none => ?NotDeclared")]
#[case::case("profile = -case-sensitive-files | L0 resource r -> e0 | L0 resource R -> e0 => ?CaseTwin")]
#[case::folders("L0 resource p -> junk => ?OddResourceName | L0 resource p/ -> junk => ?OddResourceName")]
#[case::a_file_and_a_folder("e1 = @p | L0 resource p -> junk => ?OddResourceName")]
#[case::odd_names(
    "L0 resource /r -> none => ?OddResourceName | L0 resource p/../x -> junk => ?OddResourceName
     L0 resource a:b -> none | L0 resource a\u{1} -> junk => Url:Phantom | L0 resource app/ -> junk => ?OddResourceName"
)]
#[case::but_never_an_exception(
    "L0 resource /r -> NPE => ?OddResourceName Url:Threw | L0 resource /r -> none, NPE, none => ?OddResourceName Stream:Threw
     L0 resource p -> none, none, NPE => ?OddResourceName List:Threw | L0 resource p -> unreadable => ?OddResourceName"
)]
#[case::a_damaged_file("e0 = jar p.A(damage=uninflatable) | L0 resource p/A.class -> unreadable => ?DamagedFile")]
#[case::a_use_over_http("e1 = http | L0 use r text -> e0; e0 => ?UseOverHttp")]
#[case::foreign_only_with_a_foreign_copy(
    "e0 = @META-INF/a | L0 resource META-INF/a -> e0 | L0 resource META-INF/a -> none => Url:Absent
     L0 resource META-INF/a -> e0 junk => ?ForeignResource | L0 resource META-INF/MANIFEST.MF -> none => ?ForeignResource"
)]
#[case::changed_folder("L0 load p.A -> L0/e0 | delete e0 | L0 resource r -> none => ?ChangedEntry")]
#[case::escape_over_http("e0 = http | L0 resource ../{name}.outside -> junk => ?OddResourceName")]
#[case::astral("L0 resource 𝐀 -> none => ?AstralName")]
#[case::foreign(
    "L0 resource java/r -> junk => ?ForeignResource | L0 resource META-INF/MANIFEST.MF -> junk => ?ForeignResource"
)]
#[case::closed("L0 close | L0 resource r -> none => ?ResourceAfterChange ?ClosedLoader")]
#[case::changed(
    "e0 = jar p.A @r | L0 load p.A -> L0/e0 | delete e0 | L0 resource r -> none => ?ResourceAfterChange ?ChangedEntry"
)]
#[case::jar_cache(
    "L1 = e0 | L2 = e1 | L0 resource r -> e0 | rewrite e0 | L1 resource r -> e0 => ?JarCache | L2 resource r -> e1"
)]
#[case::remembered_miss(
    "profile = -forgets-misses | L0 add e1 | L0 resource r -> e0 e1 | L0 resource s -> none
     L0 resource r -> e0 => ?NotDeclared"
)]
#[case::short_or_misordered("L1 = <L0 e1 e0 | L1 resource r -> e0, e0, e1 e0 => ?ListShortOrMisordered")]
fn sound_loaders_differ_on(#[case] history: &str) {
    assert_notes_with_copies(history);
}

#[test]
fn a_lattice_of_siblings_is_given_up() {
    let lattice: String = (2..18).map(|at| format!("L{at} = +L{} +L{} | ", at - 1, at - 2)).collect();
    let start = format!("profile = parent self siblings | L1 = | {lattice}");
    assert_notes(&format!("{start} L9 resource r -> none | L17 resource r -> NPE => ?TooDeep"));
    assert_notes(&format!("{start} L9 load p.B -> NotFound | L17 load p.B -> NPE => ?TooDeep"));
}

#[track_caller]
fn assert_notes_with_copies(history: &str) {
    assert_notes(&format!("e0 = p.A @r | e1 = @r | e2 = @r | {history}"));
}
