//! The parts of triage that need no trials, on short written histories.

use std::sync::Arc;

use rstest::rstest;

use super::trial::Isolation;
use super::{Finding, Kind, Recurrence, Traits, Violation, blame, group, reproduce};
use crate::history::Answer;
use crate::judge::Judge;
use crate::model::notation::Written;
use crate::report::{Rate, describe};

/// The first violation of the last step that has one.
fn violation(history: &str) -> Violation {
    let Written { scenario, staged, target, history: seen, .. } = Written::new(history);
    let (cases, scenario) = (Judge::new(&target).cases(&scenario, &staged, &seen), Arc::new(scenario));
    let all =
        cases.iter().filter_map(|case| Some(Violation::new(&scenario, &seen, case, Kind::of(&scenario, &seen, case)?)));
    all.min_by_key(|each| std::cmp::Reverse(each.case.step)).unwrap_or_else(|| panic!("{history} is sound"))
}

/// As a minimum is once it has shown in a jar too.
fn trigger(history: &str) -> Kind {
    let mut kind = violation(history).kind;
    kind.traits.drop_folder();
    kind
}

fn words(traits: &Traits) -> String {
    let details = traits.details.iter().map(|(attribute, _)| format!("+{attribute:?}"));
    traits.facts.iter().map(|fact| format!("{fact:?}")).chain(details).collect::<Vec<_>>().join(" ")
}

#[rstest]
#[case("L0 load p.A -> NotFound", "Own +Container")]
#[case("L0 load p.B -> null", "Miss +Container")]
#[case("e0 = A | L0 load A -> NotFound", "Own DefaultPackage +Container")]
#[case("e0 = p.A$é | L0 load p.A$é -> NotFound", "Own +Character +Character +Container")]
#[case("e0 = p.éü | L0 load p.éü -> NotFound", "Own +Character +Container")]
#[case("e0 = p.𝐀 | L0 load p.𝐀 -> NotFound", "Own +Character +Character +Container")]
#[case("e0 = p.Long | L0 load p.Long -> NotFound", "Own +Spelling +Container")]
#[case("e0 = org.x.A | L0 load org.x.A -> NotFound", "Own +Package +NestedPackage +Container")]
#[case("L0 load p..B -> null", "OddName +Spelling +Container")]
#[case("e0 = p.A(final,package-private) | L0 load p.A -> NotFound", "Own +Final +PackagePrivate +Container")]
#[case(
    "e0 = p.A(implements=p.B) p.B(interface) | L0 load p.A -> NotFound",
    "Own Inherits +Interface +Implements +Container"
)]
#[case("e0 = p.A p.B(final) | L0 load p.A -> NotFound", "Own +Container")]
#[case("e0 = p.A(defect=empty) | L0 load p.A -> NotFound", "Own +Defect +Container")]
#[case("e0 = p.A(version=46,count) | L0 load p.A -> NotFound", "Own +Version +Code +Container")]
#[case("e0 = @r.txt(padding=9000) @s.txt | L0 resource r.txt -> none", "Own +Size +Size +Container")]
#[case("e0 = @r.txt(padding=9000) @s.txt | L0 resource s.txt -> none", "Own +Container")]
#[case("e0 = p.A(final) | L0 resource p/A.class -> none", "Own ClassFileResource +Final +Container")]
#[case("e0 = jar file-name=a+b.jar p.A | L0 load p.A -> NotFound", "Own +Container +FileName")]
#[case("e0 = jar file-name=lib p.A | L0 load p.A -> NotFound", "Own +Container +FileName")]
#[case("e0 = jar junk | L0 = e0 e1 | L0 load p.A -> NotFound", "Own +Container +Damage")]
#[case(
    "e0 = jar attributes form=last p.A | L0 load p.A -> NotFound",
    "Own ManifestForm +Container +Manifest +Manifest"
)]
#[case("e0 = jar sealed p.A | L0 load p.A -> NotFound", "Own Sealed +Container +Manifest")]
#[case("e0 = jar sealed attributes @r.txt | L0 use r.txt manifest -> e0; at", "+Action +Container")]
#[case("e0 = | e1 = p.A(final) | L0 add e1 | L0 load p.A -> NotFound", "Own AddedEntry +Final +Container")]
#[case("L0 = | L0 load p.A -> refused", "Own Miss +PathShape")]
#[case("L0 = e0 e0 | L0 load p.A -> refused", "Own +Container +PathShape +PathShape")]
#[case("L0 = e0 e1 e2 | L0 load p.A -> refused", "Own SeveralCopies +Container +PathShape +PathShape")]
#[case("race L0 load p.A, L0 load p.A -> L0/e0, Linkage", "Own RaceForOne +Action +Container")]
#[case("L0 load p.A -> L0/e0 +context-changed", "+Container")]
fn a_step_has_the_traits_of_what_it_reaches(#[case] history: &str, #[case] traits: &str) {
    let sorted = |text: &str| {
        let mut words: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
        words.sort();
        words
    };
    assert_eq!(sorted(&words(&violation(history).kind.traits)), sorted(traits));
}

#[rstest]
#[case::any_step("L0 load p.A -> crash", None)]
#[case::a_miss("L0 load p.B -> crash", Some("Miss"))]
#[case::a_defect("e0 = p.A(defect=empty) | L0 load p.A -> crash", Some("Own +Defect"))]
#[case::the_past_is_not_foreseen("L0 load p.B -> NotFound | L0 load p.C -> crash", Some("Miss"))]
#[case::nor_is_the_context_loader("context L0 | L0 load p.C -> crash", Some("Miss"))]
fn a_search_goes_around_what_it_can_foresee(#[case] history: &str, #[case] traits: Option<&str>) {
    assert_eq!(trigger(history).traits.foreseeable().as_ref().map(words).as_deref(), traits);
}

const LOST: &str = "L0 load p.A -> NotFound";
const LOST_FINAL: &str = "e0 = p.A(final) | L0 load p.A -> NotFound";

#[rstest]
#[case::more_besides(LOST_FINAL, "e0 = p.A(final,count) | L0 load p.A -> NPE", true)]
#[case::nothing_more(LOST_FINAL, "e0 = p.A(final) | L0 load p.A -> NPE", false)]
#[case::not_all_of_it(LOST_FINAL, "e0 = p.A(count) | L0 load p.A -> NPE", false)]
#[case::a_common_trigger(LOST, LOST_FINAL, false)]
#[case::a_route("L0 for-name p.A -> NotFound", "e0 = p.A(final) | L0 for-name p.A -> NPE", true)]
#[case::a_race("race L0 load p.A, L0 load p.A -> L0/e0, Linkage", "e0 = p.A(final) | L0 load p.A -> NPE", false)]
#[case::another_sort(LOST_FINAL, "e0 = p.A(final,count) | L0 resource p/A.class -> none", false)]
fn a_minimum_may_need_a_known_trigger(#[case] known: &str, #[case] minimum: &str, #[case] is_needed: bool) {
    assert_eq!(trigger(known).is_needed_by(&trigger(minimum)), is_needed);
}

/// A history that starts with `?` stands for a flaky finding.
fn finding(history: &str) -> Finding {
    let rate = history.starts_with('?').then_some(Rate { failed: 5, runs: 100 });
    let history = history.trim_start_matches('?');
    let (witness, trigger) = (violation(history), trigger(history));
    let recurrence = if rate.is_some() { Recurrence::Sometimes } else { Recurrence::Always };
    Finding { rule: blame::rule(&witness, &trigger), witness, trigger, recurrence, rate, consequences: Vec::new() }
}

macro_rules! lost {
    ($name:literal) => {
        concat!("e0 = ", $name, " | L0 load ", $name, " -> NotFound")
    };
}

macro_rules! defective {
    ($defect:literal, $answer:literal) => {
        concat!("e0 = p.A(defect=", $defect, ") | L0 load p.A -> ", $answer)
    };
}

#[rstest]
#[case::unrelated(&[lost!("A"), "e0 = jar zip64 p.A | L0 load p.A -> NotFound"], "0 | 1")]
#[case::two_characters(&[lost!("p.A$B"), lost!("p.é")], "1 | 0")]
#[case::many_characters(&[lost!("p.A$B"), lost!("p.A+B"), lost!("p.A#B")], "2 0 1")]
#[case::one_character_anywhere(&[lost!("p.A$B"), "e0 = p.A$B | L0 for-name p.A$B -> NotFound"], "0 1")]
#[case::two_defects(&[defective!("empty", "NotFound"), defective!("bad-magic", "NotFound")], "0 | 1")]
#[case::a_rare_defect_of_one_rule(&[defective!("illegal-flags", "L0/e0"), defective!("final-interface", "L0/e0")], "0 1")]
#[case::a_common_defect_leads(
    &[defective!("no-code", "NotFound"), defective!("empty-code", "NotFound"), defective!("extra-bytes", "NotFound")],
    "2 0 1"
)]
#[case::the_commonest_rule_leads(
    &[defective!("bad-magic", "NotFound"), defective!("truncated", "NotFound"), defective!("extra-bytes", "NotFound"), defective!("empty", "NotFound")],
    "3 0 1 2"
)]
#[case::a_container_for_all_that_is_in_it(
    &["e0 = jar zip64 p.A | L0 load p.A -> NotFound", "e0 = jar zip64 @r.txt | L0 resource r.txt -> none"],
    "0 1"
)]
#[case::a_parent_for_classes_and_resources(
    &["L0 = suite e0 | L1 = <L0 | L1 load p.A -> NotFound", "e0 = @r.txt | L0 = suite e0 | L1 = <L0 | L1 resource r.txt -> none"],
    "0 1"
)]
#[case::a_parent_for_resources_alone(
    &["e0 = @r.txt | L0 = suite e0 | L1 = <L0 | L1 resource r.txt -> none", "e0 = @r.txt | e1 = @r.txt | L0 = suite e0 | L1 = <L0 e1 | L1 resource r.txt -> e1, e0, e0 e1"],
    "0 | 1"
)]
#[case::a_plain_trigger_explains_nothing(&[LOST, "e0 = @r.txt | L0 resource r.txt -> none"], "0 | 1")]
#[case::a_jar_and_one_file_name_in_it(
    &["e0 = jar file-name=a+b.jar p.A | L0 load p.A -> NotFound", "e0 = jar file-name=a+b.jar @r.txt | L0 resource r.txt -> NPE"],
    "0 1"
)]
#[case::any_size_that_is_large(
    &["e0 = p.A(padding=70000) | L0 load p.A -> Format", "e0 = @r.txt(padding=2000) | L0 resource r.txt -> junk"],
    "0 1"
)]
#[case::a_deadlock_on_the_monitor(
    &["race L0 load p.A, L0 load p.A -> L0/e0, L0/e0 +stuck", "L0 load p.A monitor-held -> L0/e0 +stuck"],
    "0 1"
)]
#[case::the_smaller_leads(
    &["e0 = jar zip64 p.A p.B p.C | L0 load p.A -> NotFound", "e0 = jar zip64 p.A | L0 load p.B -> NotFound | L0 load p.A -> NotFound"],
    "1 0"
)]
#[case::one_oddity_and_one_symptom(
    &["e0 = p.A$B | L0 for-name p.A$B -> NPE", "e0 = p.A$B | L0 child p.A$B -> NPE | L0 child p.A$B -> NPE"],
    "0 1"
)]
#[case::wrong_names_in_any_circumstance(
    &["e0 = jar zip64 p.A | L0 load p.A -> p.B=L0/e0", "e0 = p.A(final) | L0 load p.A -> p.B=L0/e0"],
    "1 0"
)]
#[case::a_detail_alone_is_special(&[lost!("p.A$B"), "e0 = @p/A$B.txt | L0 resource p/A$B.txt -> junk"], "0 1")]
#[case::crashes_that_need_one_detail(
    &["e0 = p.A(final) | L0 load p.A -> crash", "e0 = p.A(final,count) | L0 load p.A -> crash"],
    "0 1"
)]
#[case::two_routes(&["L0 child p.B -> null", "L0 resolve p.B -> null"], "0 1")]
#[case::wrong_names(&[defective!("wrong-name", "p.B=L0"), "L0 load p.a -> p.A=L0/e0"], "1 0")]
#[case::chance_on_two_routes(&["?L0 load p.A -> NotFound", "?L0 for-name p.A -> NPE"], "0 1")]
#[case::chance_and_certainty(&["?L0 load p.A -> NotFound", LOST_FINAL], "1 | 0")]
#[case::chance_on_two_sorts(&["?L0 load p.A -> NotFound", "?e0 = @r.txt | L0 resource r.txt -> none"], "0 | 1")]
#[case::two_crashes(&["L0 load p.B -> crash", "e0 = p.A(final) | L0 load p.A -> crash"], "0 | 1")]
#[case::one_exception_in_two_uses(
    &["e0 = @r.txt | L0 use r.txt text -> e0; unreadable", "e0 = @r.txt | L0 use r.txt uri -> e0; unreadable"],
    "1 0"
)]
#[case::two_exceptions_in_two_uses(
    &["e0 = @r.txt | L0 use r.txt text -> e0; NPE", "e0 = @r.txt | L0 use r.txt uri -> e0; unreadable"],
    "1 | 0"
)]
#[case::a_lookups_exception_in_a_use(&["L0 resource r.txt -> none, none, NPE", "e0 = @r.txt | L0 use r.txt text -> e0; NPE"], "0 1")]
#[case::a_loads_exception_in_a_use(&["L0 load p.B -> NPE", "e0 = @r.txt | L0 use r.txt text -> e0; NPE"], "0 | 1")]
#[case::three_ways_with_wrong_bytes(
    &["e0 = @r.txt | L0 use r.txt text -> e0; junk", "e0 = @r.txt | L0 use r.txt uri -> e0; junk", "e0 = @r.txt | L0 use r.txt jar-connection -> e0; junk"],
    "1 | 0 | 2"
)]
fn findings_that_look_like_one_fault_share_a_cause(#[case] histories: &[&str], #[case] causes: &str) {
    let findings: Vec<_> = histories.iter().map(|history| finding(history)).collect();
    let grouped = group(&Vec::from_iter(&findings), |_, _| true);
    let triggers: Vec<_> =
        findings.iter().map(|each| (each.trigger.failure.aspect, words(&each.trigger.traits))).collect();
    let members = |cause: &Vec<usize>| cause.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    assert_eq!(grouped.iter().map(members).collect::<Vec<_>>().join(" | "), causes, "{triggers:?}");
}

#[test]
fn a_finding_goes_only_beneath_one_that_may_lead_it() {
    let findings = [finding("L0 child p.B -> null"), finding("L0 resolve p.B -> null")];
    assert_eq!(group(&Vec::from_iter(&findings), |_, _| false), [[0], [1]]);
}

#[rstest]
#[case::a_jar("e0 = jar zip64 p.A | L0 load p.A -> NotFound", "classpath/zip64-jars", "delegation/finds-own-classes")]
#[case::a_refusal("L0 = | L0 load p.A -> refused", "classpath/limits-declared", "delegation/miss-is-not-found")]
#[case::a_resource("e0 = @r.txt(empty) | L0 resource r.txt -> none", "resources/empty-files", "resources/served")]
fn only_a_minimum_is_charged_to_its_circumstance(#[case] history: &str, #[case] shrunk: &str, #[case] unshrunk: &str) {
    assert_eq!((finding(history).rule.id, blame::plain_rule(&violation(history)).id), (shrunk, unshrunk));
}

/// Each line is a plainer scenario that triage tries, and whether the minimum itself would count as its answer.
#[test]
fn a_minimum_is_asked_plainer_questions() {
    let mut text = String::new();
    for history in [
        "e0 = p.A(extends=p.B,final) p.B | L0 for-name p.A -> NotFound",
        "e0 = p.A(final) | e1 = p.A(count) | L1 = <L0 e1 | L1 load p.A -> L1/e1",
        "e0 = p.A p.B | L0 inspect p.B -> L0/e0, e0 e0 | L0 load p.A -> NotFound",
        "e0 = p.A p.B | race L0 load p.A, L0 load p.B -> L0/e0, NotFound",
        "L0 = suite !p.A | L1 = <L0 e0 | L1 load p.A -> L1/e0",
        "e0 = jar multi-release p.A(final) p.A(final,release=9) | L0 load p.A -> NotFound",
        "e0 = p.A | e1 = p.B | L0 = e0 e1 | L0 resource p/A.class -> none",
        "e0 = p.A(extends=p.B) | L0 load p.A -> NoClassDef +without-cause",
        "L0 cast p.A L0 p.A -> L0/e0, L0/e0, no",
        "L0 load p/B -> NPE",
        "e0 = @r.txt | e1 = @r.txt | L0 = e0 e1 | L0 resource r.txt -> e0, e0, e0",
        "e0 = @r.txt | e1 = | L0 = e0 e1 | L0 use r.txt text -> e0; junk",
        "L0 load p.A -> L0/e0 +context-changed",
    ] {
        let minimum = violation(history);
        text += &format!("{history}\n");
        for question in blame::questions(&minimum) {
            let scenario = &question.scenario;
            let steps = scenario.steps.iter().map(|step| describe::step(scenario, step));
            let parts: Vec<_> = describe::files(scenario).into_iter().chain(steps).collect();
            let counts = question.is_answered_by(&minimum);
            text += &format!("    {} loader(s); {}; {counts}\n", scenario.loaders.len(), parts.join("; "));
        }
    }
    insta::with_settings!({ snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("questions", text);
    });
}

#[rstest]
#[case(96, 12)]
#[case(5, 231)]
#[case(0, 384)]
fn a_rarer_failure_gets_more_attempts(#[case] failed: u32, #[case] attempts: usize) {
    assert_eq!(reproduce::patiently(Rate { failed, runs: 192 }, Isolation::Shared).attempts, attempts);
}

#[test]
fn the_thread_that_lost_a_race_is_the_one_that_is_shown() {
    let lost = violation("race L0 load p.A, L0 load p.A -> L0/e0, L0/e0'");
    assert_eq!((lost.deviation().position, lost.deviation().laws.is_empty()), (1, false));
}

#[rstest]
#[case("too old", "too old", 1)]
#[case("too old", "too new", 2)]
#[case("", "", 2)]
fn one_foreign_exception_with_one_message_is_one_cause(
    #[case] first: &str,
    #[case] second: &str,
    #[case] causes: usize,
) {
    let saying = |history: &str, message: &str| {
        let mut finding = finding(history);
        let Answer::Threw(thrown) = &mut finding.witness.observation.loads[0] else { unreachable!() };
        thrown.message = message.into();
        finding
    };
    let findings =
        [saying(defective!("empty", "NPE"), first), saying("e0 = p.A(version=46) | L0 load p.A -> NPE", second)];
    assert_eq!(group(&Vec::from_iter(&findings), |_, _| true).len(), causes);
}
