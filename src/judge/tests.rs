//! The laws on short written histories, and how they and the model share the blame.

use enumset::EnumSet;
use rstest::rstest;

use super::{Judge, Judgement};
use crate::generate::Generator;
use crate::history::{Answer, Content, Definer, Digest, ErrorKind, History, Observation, Thrown};
use crate::model::notation::Written;
use crate::model::{Layout, Unjudged};
use crate::profile::{Capability, Profile, Target};
use crate::reference::Order;
use crate::rules::{RULES, broken_by, objectors};
use crate::stage::Stage;
use crate::subject::Subject;
use crate::subject::protocol::Request;

fn judged(history: &str, adjust: fn(Judge) -> Judge) -> (Written, Judgement) {
    let written = Written::new(history);
    let judge = adjust(Judge::new(&written.target));
    let judgement = judge.judge(&written.scenario, &written.layout(), &written.staged, &written.history);
    (written, judgement)
}

fn short(id: &str) -> &str {
    id.split_once('/').unwrap().1
}

/// The step, symptom and laws of each violation.
fn objections(judgement: &Judgement) -> Vec<String> {
    let deviations = judgement.cases.iter().filter_map(|case| Some((case.step + 1, case.deviation.as_deref()?)));
    let line = |(step, deviation): (usize, &crate::rules::Deviation)| {
        let laws: String = deviation.laws.iter().map(|rule| format!(" {}", short(rule.id))).collect();
        format!("{step} {:?}{laws}", deviation.symptom)
    };
    deviations.map(line).collect()
}

/// With the model switched off. The `$` stands for the right answer, and then for the wrong one.
#[rstest]
#[case::child_invisible(
    "L0 = | L1 = <L0 e0 | L0 load p.A -> $",
    "NotFound",
    "L1/e0",
    "1 Phantom child-invisible miss-is-not-found"
)]
#[case::a_childs_broken_file(
    "e0 = p.A(defect=empty) | L0 = | L1 = <L0 e0 | L0 load p.A -> $",
    "NotFound",
    "Format",
    "1 Threw child-invisible miss-is-not-found"
)]
#[case::sibling_invisible(
    "L1 = | L1 load p.A -> $",
    "NotFound",
    "L0/e0",
    "1 Phantom sibling-invisible miss-is-not-found"
)]
#[case::miss_is_not_found("L0 load p.B -> $", "NotFound", "null", "1 Null miss-is-not-found")]
#[case::supertypes_through_definer(
    "e1 = p.A p.B(extends=p.A) | L1 = <L0 e1 | L1 load p.A -> L0/e0 | L1 load p.B -> L1/e1<p.A=$",
    "L0/e0",
    "L1/e1",
    "2 WrongSupertype supertypes-through-definer"
)]
#[case::resolve_flag_agrees(
    "L0 load p.A -> L0/e0 | L0 resolve p.A -> $",
    "L0/e0",
    "NotFound",
    "2 Absent resolve-flag-agrees"
)]
#[case::through_child_agrees(
    "L1 = <L0 e1 | L1 child p.A -> L0/e0 | L1 load p.A -> $",
    "L0/e0",
    "L1/e1",
    "2 WrongDefiner through-child-agrees"
)]
#[case::for_name_agrees(
    "e0 = p.A(defect=empty) | L0 load p.A -> Format | L0 for-name p.A -> $",
    "Format",
    "L0/e0",
    "2 Accepted for-name-agrees"
)]
#[case::resolution_agrees(
    "e0 = p.A(refer=p.B) p.B | L0 load p.B -> L0/e0 | L0 run p.A -> L0/e0, $",
    "p.B=L0/e0",
    "NoClassDef",
    "2 Threw resolution-agrees"
)]
#[case::name_as_asked("L0 load p.A -> $", "L0/e0", "p.B=L0/e0", "1 WrongName name-as-asked")]
#[case::siblings_distinct(
    "L1 = e0 | L0 load p.A -> L0/e0 | L1 load p.A -> $",
    "L1/e0",
    "L0/e0",
    "2 WrongDefiner siblings-distinct"
)]
#[case::one_definer("L1 = <L0 e1 | L1 load p.A -> $", "L0/e0", "L1/e0", "1 WrongDefiner one-definer")]
#[case::own_statics(
    "e0 = p.A(count) | L1 = e0 | L0 run p.A -> L0/e0, 1 | L1 run p.A -> L1/e0, $",
    "1",
    "2",
    "2 TooHigh own-statics"
)]
#[case::array_follows_element(
    "L1 = <L0 | L1 load p.A -> L0/e0 | L1 for-name [Lp.A; -> $",
    "L0",
    "L1",
    "2 WrongDefiner array-follows-element"
)]
#[case::array_within_reach("L1 = e0 | L1 for-name [Lp.A; -> $", "L1", "L0", "1 WrongDefiner array-follows-element")]
#[case::primitive_arrays_bootstrap("L0 for-name [I -> $", "boot", "L0", "1 WrongDefiner primitive-arrays-bootstrap")]
#[case::one_primitive_array(
    "L1 = | L0 for-name [I -> boot | L1 for-name [I -> $",
    "boot",
    "boot'",
    "2 WrongIdentity primitive-arrays-bootstrap"
)]
#[case::repeat_same_class(
    "L0 load p.A -> X0/e0 | L0 load p.A -> $",
    "X0/e0",
    "X1/e0",
    "2 WrongIdentity repeat-same-class"
)]
#[case::repeat_after_a_change(
    "L0 = | L0 add e0 | L1 = <L0 | L1 load p.A -> L0/e0 | L1 load p.A -> $",
    "L0/e0",
    "null",
    "3 Null repeat-same-class"
)]
#[case::repeat_by_the_vm(
    "L1 = <L0 | L1 for-name p.A -> L0/e0 | L1 add e1 | L1 for-name p.A -> $",
    "L0/e0",
    "L1/e1",
    "3 WrongDefiner repeat-same-class"
)]
#[case::defined_once("L0 child p.A -> L0/e0 | L0 resolve p.A -> $", "L0/e0", "Linkage", "2 Threw defined-once")]
#[case::initiator_recorded(
    "L1 = <L0 | L1 for-name p.A -> L0/e0 | L1 find-loaded p.A -> $",
    "L0/e0",
    "null",
    "2 Null initiator-recorded"
)]
#[case::definer_recorded(
    "L0 load p.A -> L0/e0 | L0 find-loaded p.A -> $",
    "L0/e0",
    "null",
    "2 Null initiator-recorded"
)]
#[case::outlives_its_file(
    "L0 load p.A -> L0/e0 | delete e0 | L0 load p.A -> $",
    "L0/e0",
    "NotFound",
    "3 Absent repeat-same-class outlives-its-file"
)]
#[case::fails_every_time(
    "e0 = p.A(defect=empty) | L0 load p.A -> Format | L0 load p.A -> $",
    "NoClassDef",
    "NotFound",
    "2 Hidden fails-every-time"
)]
#[case::initialised_once(
    "e0 = p.A(count) | L1 = <L0 | L0 run p.A -> L0/e0, 1 | L1 run p.A -> L0/e0, $",
    "2",
    "1",
    "2 TooLow initialised-once"
)]
#[case::stream_agrees("L1 = <L0 e1 | L1 resource p/A.class -> e1, $, e1 e0", "e1", "e0", "1 WrongCopy stream-agrees")]
#[case::stream_of_a_miss("L0 resource r -> none, $, none", "none", "junk", "1 Phantom stream-agrees")]
#[case::stream_cut_short("L0 resource p/A.class -> e0, $, e0", "e0", "junk", "1 Unreadable stream-agrees")]
#[case::no_stream("L0 resource p/A.class -> e0, $, e0", "e0", "none", "1 Absent stream-agrees")]
#[case::list_in_order(
    "L0 = e0 e1 | L0 resource p/A.class -> e1, e1, $",
    "e1 e0",
    "e0 e1",
    "1 Misordered list-in-order"
)]
#[case::url_opens("L0 resource p/A.class -> e0, e0, $", "e0", "unreadable", "1 Unreadable url-opens")]
#[case::streams_follow_files(
    "L0 load p.A -> L0/e0 | rewrite e0 | L0 resource p/A.class -> e0~1, $, e0~1",
    "e0~1",
    "e0",
    "3 WrongCopy streams-follow-files"
)]
#[case::jdk_files("L0 resource java/lang/Object.class -> junk, junk, $", "junk", "none", "1 Absent jdk-files")]
#[case::url_survives_text("L0 use p/A.class text -> e0; $", "e0", "unreadable", "1 Unreadable url-survives-text")]
#[case::url_is_uri("L0 use p/A.class file -> e0; $", "e0", "unreadable", "1 Unreadable url-is-uri")]
#[case::jar_connection("L0 use p/A.class jar-connection -> e0; $", "e0", "NPE", "1 Threw jar-connection")]
#[case::url_resolves("e0 = @p/r @p/s.txt | L0 use p/r relative -> e0; $", "e0#1", "e0", "1 WrongCopy url-resolves")]
#[case::length("e0 = @r | L0 use r length -> e0; $", "19", "-1", "1 Wrong length-known")]
#[case::available("e0 = @r | e1 = @r | L0 = e0 e1 | L0 use r available -> e0 e1; $", "19", "1", "1 Wrong length-known")]
#[case::pieces("L0 = e0 e1 | L0 use p/A.class pieces -> e0 e1; $", "e0", "junk", "1 Unreadable stream-contract")]
#[case::url_pieces(
    "L0 = e0 e1 | L0 use p/A.class url-pieces -> e0 e1; $",
    "e0 e1",
    "junk",
    "1 Unreadable stream-contract"
)]
#[case::next_only("L0 use p/A.class next-only -> e0; $", "e0", "none", "1 Absent lists-agree")]
#[case::services(
    "e0 = @META-INF/services/java.io.Flushable | L0 = e0 e0 | L0 use META-INF/services/java.io.Flushable services -> e0 e0; $",
    "e0",
    "e0 junk",
    "1 WrongCopy lists-agree"
)]
#[case::module("L1 = <L0 e1 | L1 use p/A.class module -> e0 e1; $", "e1", "e0", "1 WrongCopy module-reads-own")]
#[case::folder("L0 = e0 e1 | L0 use p/A.class folder -> e0 e1; at e0:p/ $", "e1:p/", "e1:p", "1 Absent folders-listed")]
#[case::first_folder("L0 use p/A.class bare-folder -> e0; at e0:p $", "", "null", "1 Absent folders-listed")]
#[case::root("L0 use p/A.class root -> e0; at $", "e0:", "", "1 Absent roots-listed")]
#[case::root_of_a_jar("e0 = jar p.A | L0 use p/A.class root -> e0; at $", "", "e0:", "1 Phantom roots-listed")]
#[case::jar_as_root("e0 = jar p.A | L0 use p/A.class root -> e0; at $", "", "e0:itself", "1 Phantom roots-listed")]
#[case::manifest(
    "e0 = jar attributes p.A | L0 = e0 e1 | L0 use p/A.class manifest -> e0 e1; at $",
    "e0:META-INF/MANIFEST.MF",
    "",
    "1 Absent manifests-listed"
)]
#[case::detour(
    "e0 = jar p.A | L0 = e0 e1 | L0 use p/A.class detour -> e0 e1; $",
    "e1",
    "e0",
    "1 WrongCopy dot-segments"
)]
#[case::as_folder(
    "e0 = jar p.A | L0 = e0 e1 | L0 use p/A.class as-folder -> e0 e1; $",
    "e1",
    "e0 e1",
    "1 WrongCopy files-are-no-folders"
)]
#[case::held_stream(
    "L0 = e0 e1 | L0 use p/A.class hold -> e0 e1 | L0 use p/A.class resume-list -> e0 e1; e0 e1
     L0 use p/A.class resume-stream -> e0 e1; $",
    "e0",
    "NPE",
    "3 Threw held-across-steps"
)]
#[case::closed_keeps_classes(
    "L0 load p.A -> L0/e0 | L0 close | L0 load p.A -> $",
    "L0/e0",
    "IllegalState",
    "3 Threw closed-keeps-classes"
)]
#[case::one_name_one_class(
    "race L0 load p.A, L0 child p.A -> $, L0/e0",
    "L0/e0",
    "Linkage",
    "1 Threw one-name-one-class"
)]
fn a_law_tells_a_right_answer_from_a_wrong_one(
    #[case] history: &str,
    #[case] right: &str,
    #[case] wrong: &str,
    #[case] objection: &str,
) {
    let (_, wrong) = judged(&history.replace('$', wrong), Judge::without_predictions);
    assert_eq!(objections(&wrong), [objection]);
    let (_, right) = judged(&history.replace('$', right), Judge::without_predictions);
    assert_eq!(objections(&right), [""; 0]);
    for law in &wrong.cases[0].deviation.as_ref().unwrap().laws {
        assert!(right.laws_held.contains(law), "{} is not exercised by the right answer", law.id);
    }
}

#[rstest]
#[case::either_order("L1 = <L0 e1 | L2 = <L0 e1 | L1 load p.A -> L1/e1 | L2 load p.A -> L0/e0")]
#[case::a_sibling_that_is_imported("L1 = +L0 | L1 load p.A -> L0/e0")]
#[case::a_redirect_to_a_child("L0 = suite p.A>L2 | L1 = <L0 | L2 = e0 | L1 load p.A -> L2/e0")]
#[case::an_entry_in_a_manifest("e0 = jar class-path=e1 | e1 = p.A | L1 = <L0 e1 | L0 load p.A -> L0/e1")]
#[case::a_class_from_outside("L0 load q.B -> app | L0 load java.p.A -> Security")]
#[case::a_declared_copy(
    "profile = parent-copy | L1 = <L0 | L1 load p.A -> L1/e0 | L1 load app.OnPath -> L1
     L1 load javax.net.SocketFactory -> L1"
)]
#[case::a_parent_that_fails("L0 = suite !p.A | L1 = <L0 | L1 load p.A -> IllegalState")]
#[case::a_childs_class_once_closed("L0 = | L1 = <L0 e0 | L0 close | L0 load p.A -> IllegalState")]
#[case::a_miss_once_closed("L1 = <L0 | L0 close | L1 load p.B -> IllegalState")]
#[case::a_miss_in_a_replaced_jar("L0 load p.B -> NotFound | rewrite e0 | L0 load p.B -> NPE")]
#[case::a_ring("L0 = suite p.B>L1 | L1 = <L0 | L1 load p.B -> NPE")]
#[case::an_added_entry("L1 = <L0 | L1 load p.A -> L0/e0 | L1 add e1 | L1 load p.A -> L1/e1 | L1 child p.A -> L1/e1")]
#[case::an_ancestors_later_definition(
    "L1 = <L0 | L2 = <L1 | L2 load p.A -> L0/e0 | L1 define p.A -> L1 | L2 load p.A -> L1"
)]
#[case::a_definition_that_was_given("L0 define p.B -> L0 | L0 load p.B -> L0")]
#[case::the_module_route(
    "L1 = <L0 e1 | L1 load p.A -> L0/e0 | L1 module p.A -> L1/e1 | L1 load p.A -> L1/e1 | L1 module p.B -> null"
)]
#[case::the_module_route_in_a_race("L1 = <L0 e1 | race L1 load p.A, L1 module p.A -> L0/e0, L1/e1")]
#[case::a_pinned_answer_of_a_facade(
    "L1 = <L0 | L1 for-name p.A -> X0/e0 | L1 add e1 | L1 load p.A -> X1/e1 | L1 for-name p.A -> X0/e0"
)]
#[case::a_siblings_path("L1 = <L0 e1 | L2 = +L1 | L1 load p.A -> L0/e0 | L2 load p.A -> L1/e1 | L1 load p.A -> L1/e1")]
#[case::a_seal("e0 = jar sealed p.A | race L0 load p.A, L0 load p.A -> L0/e0, Security")]
#[case::a_constraint(
    "e0 = p.A(pass=p.B+p.T) p.B(offer=p.T) p.T | L1 = <L0 | L1 run p.A -> L0/e0, null | L1 load p.T -> L0/e0
     L1 for-name p.T -> Linkage"
)]
#[case::a_private_class(
    "e0 = q.A(refer=p.B) p.B(package-private) | L0 load p.B -> L0/e0 | L0 run q.A -> L0/e0, Access"
)]
#[case::a_repaired_failure(
    "e0 = p.A(extends=p.B) | e1 = p.B | L0 load p.A -> NoClassDef | L0 add e1 | L0 load p.A -> L0/e0"
)]
#[case::a_bundled_java_class("e0 = java.p.A | L0 load java.p.A -> Security | L0 load java.p.A -> NotFound")]
#[case::a_class_that_was_passed_on("L1 = <L0 | L1 load p.A -> L0/e0 | L1 find-loaded p.A -> null")]
#[case::a_closed_loaders_parent("L1 = <L0 | L1 load p.A -> L0/e0 | L1 close | L1 load p.A -> IllegalState")]
#[case::not_usable_after_close(
    "profile = -usable-after-close | L0 load p.A -> L0/e0 | L0 close | L0 load p.A -> IllegalState"
)]
#[case::an_array_by_load_class("L0 for-name [I -> boot | L0 load [I -> NotFound")]
#[case::a_race_for_two_names(
    "e0 = p.A p.B | L1 = e0 | race L0 load p.A, L0 load p.B, L1 load p.A -> L0/e0, L0/e0, L1/e0"
)]
#[case::a_stream_of_a_replaced_jar(
    "e0 = jar p.A | L0 load p.A -> L0/e0 | rewrite e0 | L0 resource p/A.class -> e0~1, e0, e0~1"
)]
#[case::the_jdks_jar_cache(
    "L1 = e0 | L0 resource p/A.class -> e0 | rewrite e0 | L1 resource p/A.class -> e0~1, e0, e0~1"
)]
#[case::an_astral_name("e0 = @𝐀 | L0 resource 𝐀 -> unreadable")]
#[case::a_use_of_what_cannot_be_read("e0 = @𝐀 | L0 use 𝐀 text -> unreadable; none")]
#[case::a_use_after_a_change("L0 load p.A -> L0/e0 | rewrite e0 | L0 use p/A.class text -> e0~1; unreadable")]
#[case::no_folders_in_the_jar("e0 = jar no-directories p.A | L0 use p/A.class folder -> e0; at")]
#[case::a_versioned_jars_root("e0 = jar multi-release p.A | L0 use p/A.class root -> e0; at e0:")]
#[case::a_folder_that_may_be_shadowed("profile = parent self-if-absent | L0 use p/A.class folder -> e0; at")]
#[case::the_top_folder("e0 = @r | L0 use r folder -> e0; at")]
#[case::a_versioned_neighbour("e0 = jar @r @s.txt @s.txt(release=9) | L0 use r relative -> e0; e0")]
#[case::a_module_with_no_copy_of_its_own("L1 = <L0 | L1 use p/A.class module -> e0; none")]
#[case::a_padded_provider(
    "e0 = @META-INF/services/java.io.Flushable(padding=99) | L0 use META-INF/services/java.io.Flushable services -> e0; NPE"
)]
#[case::a_stream_that_was_finished(
    "L0 use p/A.class hold -> e0 | L0 use p/A.class resume-stream -> e0; e0 | L0 use p/A.class resume-stream -> e0; NPE"
)]
#[case::a_list_that_has_grown("L0 use p/A.class hold -> e0 | L0 add e1 | L0 use p/A.class resume-list -> e0 e1; e0")]
#[case::the_jdks_files_kept_out("profile = self | L0 resource java/lang/Object.class -> none")]
#[case::a_short_list("L0 = e0 e1 e2 | L0 resource p/A.class -> e0, e0, e1 e2")]
#[case::the_suites_own_loader("L0 = suite | L0 load p.B -> null")]
#[case::what_follows_a_refusal("L0 add e1 -> refused | L0 load p.B -> null")]
fn no_law_objects_to_what_a_sound_loader_may_do(#[case] history: &str) {
    assert_eq!(objections(&judged(history, Judge::without_predictions).1), [""; 0]);
}

#[rstest]
#[case::miss("L0 load p.B -> NotFound", "miss-is-not-found")]
#[case::hit("L0 load p.A -> L0/e0", "name-as-asked")]
#[case::first_run("e0 = p.A(count) | L0 run p.A -> L0/e0, 1", "name-as-asked")]
#[case::held_by_a_child("L0 = | L1 = <L0 e0 | L0 load p.A -> NotFound", "child-invisible miss-is-not-found")]
#[case::repeat("L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0", "name-as-asked repeat-same-class defined-once")]
#[case::one_copy("L0 resource p/A.class -> e0", "stream-agrees url-opens")]
#[case::no_copy("L0 resource r -> none", "stream-agrees")]
fn a_law_is_not_exercised_where_it_cannot_fail(#[case] history: &str, #[case] upheld: &str) {
    let laws: Vec<_> = judged(history, |judge| judge).1.laws_held.iter().map(|rule| short(rule.id)).collect();
    assert_eq!(laws.join(" "), upheld);
}

#[rstest]
#[case::both_object(
    "L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0'",
    "2 WrongIdentity repeat-same-class",
    "repeat-same-class"
)]
#[case::the_right_answer_comes_later(
    "L1 = <L0 e1 | L1 child p.A -> L1/e1 | L1 load p.A -> L0/e0",
    "1 WrongDefiner",
    "through-child-agrees"
)]
#[case::a_wrong_supertype_is_cited(
    "e1 = p.A p.B(extends=p.A) | L0 = suite e0 | L1 = <L0 e1
     L1 load p.A -> L1/e1 | L1 load p.B -> L1/e1<p.A=L0/e0",
    "1 WrongDefiner",
    "declared-order"
)]
#[case::the_url_is_the_wrong_one(
    "L1 = <L0 e1 | L1 resource p/A.class -> e1, e0, e0 e1",
    "1 WrongCopy stream-agrees list-in-order",
    "class-file-agrees"
)]
#[case::the_first_thread_is_the_wrong_one(
    "L1 = <L0 e1 | race L1 load p.A, L1 load p.A -> L1/e1, L0/e0",
    "1 WrongDefiner one-name-one-class",
    "one-name-one-class"
)]
#[case::counts_stay_wrong(
    "e0 = p.A(count) | L0 run p.A -> L0/e0, 2 | L0 run p.A -> L0/e0, 3",
    "1 TooHigh own-statics",
    "own-statics"
)]
#[case::the_model_is_unsure(
    "L0 load [Lp.A; -> NotFound | L0 load p.A -> X0/e0 | L0 load p.A -> X1/e0",
    "3 WrongIdentity repeat-same-class",
    "repeat-same-class"
)]
#[case::a_should_excuses_a_law(
    "L0 load [Lp.A; -> NotFound | L0 load p.A -> L0/e0 | L0 load p.A interrupted -> NotFound",
    "3 Absent repeat-same-class",
    "interrupt-harmless"
)]
fn one_wrong_observation_is_one_case(#[case] history: &str, #[case] objection: &str, #[case] blamed: &str) {
    let (_, judgement) = judged(history, |judge| judge);
    assert_eq!(objections(&judgement), [objection]);
    let case = judgement.cases.iter().find(|case| case.deviation.is_some()).unwrap();
    assert_eq!(short(broken_by(case).next().unwrap().id), blamed);
    assert_eq!(case.deviation.as_ref().unwrap().touched.is_empty(), history.contains("resource"));
}

#[test]
fn a_wrong_profile_hides_no_other_fault() {
    let history = "e1 = p.A p.B | L1 = <L0 e1 | L1 load p.A -> L1/e1
        L1 load [Lp.B; -> NotFound | L1 load p.B -> L1/e1 | L1 load p.B -> Linkage
        L1 resource p/B.class -> e1, none, none";
    let all = ["1 WrongDefiner", "4 Threw repeat-same-class defined-once", "5 Absent", "5 Absent stream-agrees"];
    assert_eq!(objections(&judged(history, |judge| judge).1), all);
}

#[rstest]
#[case::same_class(
    "L0 load p.A -> L0/e0 | L0 load p.A -> L0/e0'",
    "the class of step 1: p.A defined by L0 from e0",
    "another class: p.A defined by L0 from e0"
)]
#[case::no_class(
    "L0 load p.A -> NotFound | L0 child p.A -> L0/e0",
    "no class, as in step 1",
    "p.A defined by L0 from e0"
)]
#[case::subtype(
    "e0 = p.A p.B(extends=p.A) | L0 load p.A -> L0/e0 | L0 load p.B -> L0/e0<p.A=X0",
    "a subtype of the class of step 1: p.A defined by L0 from e0",
    "p.B defined by L0 from e0, extending [p.A defined by a loader outside the scenario]"
)]
#[case::length(
    "e0 = @r | L0 use r length -> e0; -1",
    "the length of each copy",
    "the length -1, while the first has 19 bytes"
)]
#[case::place("L0 use p/A.class folder -> e0; at e0:q/ null", "a URL for \"p/\" in e0", "null, and a list of e0/q/")]
#[case::no_place("e0 = jar @r | L0 use r root -> e0; at e0:", "no URL for \"\" in e0.jar", "a list of e0.jar!/")]
#[case::own_copy(
    "L0 use p/A.class module -> e0; none",
    "the copy in e0",
    "nothing, while getResources gives the copy in e0"
)]
#[case::name("L0 load p.A -> p.B=L0", "a class called p.A, or none", "p.B defined by L0")]
#[case::definer("L1 = <L0 | L1 load p.A -> L1/e0", "no class defined by L1", "p.A defined by L1 from e0")]
#[case::stream(
    "L0 resource p/A.class -> e0, NPE, e0",
    "a stream of what getResource gives",
    "NullPointerException, while getResource gives the copy in e0"
)]
fn an_objection_says_what_was_due_and_what_came(#[case] history: &str, #[case] expected: &str, #[case] observed: &str) {
    let (written, judgement) = judged(history, Judge::without_predictions);
    let deviation = judgement.cases[0].deviation.as_ref().unwrap();
    assert_eq!((&*deviation.expected.words(&written.scenario), &*deviation.observed), (expected, observed));
}

#[test]
fn each_unjudged_step_of_the_subjects_counts_once() {
    let history = "L1 = suite | L1 load [I -> NotFound | L0 load p.A -> L0/e0 | L0 close | L0 resource r -> none
        L0 load [I -> NotFound";
    assert_eq!(judged(history, |judge| judge).1.unjudged, [Unjudged::ResourceAfterChange, Unjudged::ArrayByLoadClass]);
}

#[test]
fn a_miss_exercises_no_rule_about_finding() {
    let (_, judgement) = judged("L0 load p.B -> NotFound", |judge| judge);
    let accepting = RULES.iter().filter(|rule| judgement.cases.iter().any(|case| rule.check.accepts(case)));
    let ids: Vec<_> = accepting.map(|rule| short(rule.id)).collect();
    assert_eq!(ids, ["miss-is-not-found", "context-loader-kept", "never-hangs", "never-crashes"]);
}

/// Gets one thing wrong, in a way that `choices` picks.
fn spoil(seen: &mut Observation, choices: &mut fastrand::Rng) {
    let threw = |kind: ErrorKind| Thrown { class: kind.java_name().into(), message: String::new() };
    let error = threw(choices.choice(EnumSet::<ErrorKind>::all().iter()).unwrap());
    if choices.usize(..20) == 0 {
        *seen = Observation { refused: Some(error), ..Observation::default() };
    } else if let Some(lookup) = &mut seen.lookup {
        let contents = choices.choice([&mut lookup.url, &mut lookup.stream, &mut lookup.list]).unwrap();
        match choices.usize(..5) {
            0 => _ = contents.pop(),
            1 => contents.reverse(),
            2 => contents.extend(contents.first().cloned()),
            3 => *contents = vec![Content::Bytes(Digest::of(b"junk"))],
            _ => *contents = vec![Content::Threw(error)],
        }
    } else if let Some(answer) = choices.choice(seen.loads.iter_mut()) {
        match (choices.usize(..6), answer) {
            (0, Answer::Class(class)) => class.id += 1000,
            (1, Answer::Class(class)) => class.definer = Definer::Loader(0),
            (2, Answer::Class(class)) => class.name = "q.Z".into(),
            (3, answer) => *answer = Answer::Null,
            (_, answer) => *answer = Answer::Threw(error),
        }
    }
}

/// No rule is a catch-all, so this is what shows that nothing falls between them.
#[rstest]
#[case(Order::ParentFirst, Profile::parent_first())]
#[case(Order::ChildFirst, Profile::child_first())]
fn every_deviation_breaks_a_rule_that_speaks_of_it(#[case] order: Order, #[case] profile: Profile) {
    let mut target = Target::new(profile);
    target.capabilities -= Capability::Jvm | Capability::Modules | Capability::Run | Capability::Http;
    let (judge, reference) = (Judge::new(&target), Subject::concurrent(move || crate::Reference(order)).rust.unwrap());
    let (mut stage, mut choices, mut deviations) = (Stage::new().unwrap(), fastrand::Rng::with_seed(1), 0);
    for scenario in Generator::new(&target, 1).scenarios(0..832) {
        let (staged, layout) = (stage.stage(&scenario).unwrap(), Layout::new(&scenario.entries));
        let observations = (reference.run_here)(&Request::new(&scenario, &staged));
        for step in 0..observations.len().min(16) {
            let mut history = History { observations: observations.clone(), ..History::default() };
            spoil(&mut history.observations[step], &mut choices);
            let cases = judge.judge(&scenario, &layout, &staged, &history).cases;
            for case in cases.iter().filter(|case| case.deviation.is_some()) {
                assert!(!objectors(case).is_empty(), "{case:?}\n{}", scenario.to_toml());
                deviations += 1;
            }
        }
    }
    assert!(deviations > 1000, "{deviations}");
}
