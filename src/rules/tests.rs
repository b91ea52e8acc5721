//! How rules are found, chosen and blamed. `suites/faulty.rs` shows that each catches a loader.

use enumset::{EnumSet, enum_set};
use rstest::rstest;

use super::rule::each_of;
use super::{Level, RULES, Verdict, broken_by, find, missing, select};
use crate::model::{Aspect, Case, Deviation, Expected, Fact, Symptom};
use crate::profile::{Capability, Profile, Target};
use crate::scenario::{Ask, Route};

fn case(aspect: Aspect, facts: EnumSet<Fact>, symptom: Option<Symptom>) -> Case {
    let deviation = |symptom| Deviation {
        symptom,
        expected: Expected::Nothing,
        observed: String::new(),
        observed_definer: None,
        position: 0,
        ask: None,
        touched: Vec::new(),
    };
    Case { step: 0, aspect, facts, deviation: symptom.map(deviation).map(Box::new) }
}

#[rstest]
#[case(Aspect::Url, Fact::Jar | Fact::Own, None, Verdict::Held)]
#[case(Aspect::Url, Fact::Jar | Fact::Own, Some(Symptom::Absent), Verdict::Violated)]
#[case::another_symptom(Aspect::Url, Fact::Jar | Fact::Own, Some(Symptom::Threw), Verdict::NotExercised)]
#[case::another_aspect(Aspect::List, Fact::Jar | Fact::Own, None, Verdict::NotExercised)]
#[case::another_situation(Aspect::Url, Fact::Folder | Fact::Own, None, Verdict::NotExercised)]
#[case::excepted(Aspect::Url, Fact::Jar | Fact::Miss, Some(Symptom::Absent), Verdict::NotExercised)]
fn a_check_speaks_only_of_its_own_cases(
    #[case] aspect: Aspect,
    #[case] facts: EnumSet<Fact>,
    #[case] symptom: Option<Symptom>,
    #[case] verdict: Verdict,
) {
    let check = each_of(enum_set!(Aspect::Url)).when(enum_set!(Fact::Jar | Fact::Http));
    let check = check.unless(enum_set!(Fact::Miss)).broken_by(enum_set!(Symptom::Absent));
    assert_eq!(check.verdict(&case(aspect, facts, symptom)), verdict);
}

#[rstest]
#[case::the_rarest_circumstance(Fact::Jar | Fact::Own | Fact::UnusualName, "definition/any-legal-name")]
#[case::a_should_before_a_must(Fact::Jar | Fact::Own | Fact::Zip64 | Fact::Repeat, "classpath/zip64-jars")]
#[case::the_general_rules_last(Fact::Jar | Fact::Own, "classpath/reads-jars")]
fn a_failure_is_blamed_on(#[case] facts: EnumSet<Fact>, #[case] rule: &str) {
    assert_eq!(broken_by(&case(Aspect::Class, facts, Some(Symptom::Absent))).next().unwrap().id, rule);
    assert_eq!(broken_by(&case(Aspect::Class, facts, None)).count(), 0);
}

#[rstest]
#[case(Route::Direct, Fact::AsParent, "identity/siblings-distinct")]
#[case(Route::Child, Fact::AsParent, "delegation/through-child-agrees")]
#[case(Route::Resolve, Fact::ResolveFlag, "delegation/resolve-flag-agrees")]
fn a_failure_that_needs_a_route_is_blamed_on_it(#[case] route: Route, #[case] fact: Fact, #[case] rule: &str) {
    let mut case = case(Aspect::Class, fact | Fact::Twin, Some(Symptom::WrongDefiner));
    case.deviation.as_mut().unwrap().ask = Some(Ask { route, ..Ask::new(0, "p.A") });
    assert_eq!(broken_by(&case).next().unwrap().id, rule);
}

#[test]
fn no_failure_is_without_a_rule() {
    for aspect in EnumSet::<Aspect>::all() {
        assert!(RULES.iter().any(|rule| rule.check.aspects.contains(aspect)), "{aspect:?}");
    }
}

#[test]
fn rules_are_found_by_id_and_chosen_by_pattern() {
    let ids = |patterns: &[&str]| {
        let chosen = select(&patterns.iter().map(|&each| each.to_owned()).collect::<Vec<_>>())?;
        Ok::<_, String>(chosen.iter().map(|rule| rule.id).collect::<Vec<_>>())
    };
    assert_eq!(ids(&[]).unwrap().len(), RULES.len());
    assert_eq!(ids(&["Caching"]), ids(&["caching/*"]));
    assert_eq!(ids(&[" */zip64*", "caching/defined-once"]).unwrap(), ["caching/defined-once", "classpath/zip64-jars"]);
    assert!(ids(&["caching", "cahcing/defined-once"]).unwrap_err().contains("did you mean caching/defined-once?"));
    let rule = find("Classpath/Zip64-Jars").unwrap();
    assert_eq!((rule.family(), rule.level, rule.level.to_string()), ("classpath", Level::Should, "should".into()));
}

#[test]
fn a_rule_misses_what_the_profile_denies() {
    let (rule, profile) = (find("classpath/multi-release").unwrap(), Profile::parent_first());
    assert!(missing(rule, &Target::new(profile.clone())).is_empty());
    assert_eq!(missing(rule, &Target::new(profile.without(Capability::MultiRelease))), Capability::MultiRelease);
}
