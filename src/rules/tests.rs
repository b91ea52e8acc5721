//! How rules are found, chosen and blamed. `suites/tests/faulty.rs` shows that each catches a loader.

use enumset::{EnumSet, enum_set};
use rstest::rstest;

use super::oracle::each_of;
use super::{Aspect, Case, Deviation, Expected, Fact, Ground, Level, RULES, Symptom, broken_by, find, missing, select};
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
        laws: Vec::new(),
        predicted: true,
    };
    Case { step: 0, aspect, facts, deviation: symptom.map(deviation).map(Box::new) }
}

#[rstest]
#[case(Aspect::Url, Fact::Jar | Fact::Own, None, (true, false))]
#[case(Aspect::Url, Fact::Jar | Fact::Own, Some(Symptom::Absent), (false, true))]
#[case::another_symptom(Aspect::Url, Fact::Jar | Fact::Own, Some(Symptom::Threw), (false, false))]
#[case::another_aspect(Aspect::List, Fact::Jar | Fact::Own, None, (false, false))]
#[case::another_situation(Aspect::Url, Fact::Folder | Fact::Own, None, (false, false))]
#[case::excepted(Aspect::Url, Fact::Jar | Fact::Miss, Some(Symptom::Absent), (false, false))]
fn an_oracle_speaks_only_of_its_own_cases(
    #[case] aspect: Aspect,
    #[case] facts: EnumSet<Fact>,
    #[case] symptom: Option<Symptom>,
    #[case] accepts_and_rejects: (bool, bool),
) {
    let check = each_of(enum_set!(Aspect::Url)).when(enum_set!(Fact::Jar | Fact::Http));
    let check = check.unless(enum_set!(Fact::Miss)).broken_by(enum_set!(Symptom::Absent));
    let case = case(aspect, facts, symptom);
    assert_eq!((check.accepts(&case), check.rejects(&case)), accepts_and_rejects);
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

/// A case of the aspects that are left out comes from a law, and names its rule.
#[test]
fn no_failure_is_without_a_rule() {
    for aspect in !(Aspect::Statics | Aspect::Stream | Aspect::Use | Aspect::Property) {
        assert_ne!(broken_by(&case(aspect, EnumSet::new(), Some(Symptom::Wrong))).next(), None, "{aspect:?}");
    }
}

#[test]
fn rules_are_found_by_id_and_chosen_by_pattern() {
    let ids = |patterns: &[&str]| {
        let chosen = select(RULES, &patterns.iter().map(|&each| each.to_owned()).collect::<Vec<_>>())?;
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

#[rstest]
#[case(&["a/b", "a/c-2"], true)]
#[case(&["a/b", "a/b"], false)]
#[case(&["a"], false)]
#[case(&["a/"], false)]
#[case(&["A/b"], false)]
#[case(&["a/b/c"], false)]
fn an_id_is_two_plain_words_and_new(#[case] ids: &[&'static str], #[case] is_valid: bool) {
    let rules: Vec<_> = ids.iter().map(|&id| super::Rule { id, ..*RULES[0] }).collect();
    assert_eq!(super::property::validate_ids(&Vec::from_iter(&rules)).is_ok(), is_valid);
}

#[test]
fn no_must_rests_on_the_behaviour_of_the_jdk() {
    let on_the_jdk = RULES.iter().filter(|rule| rule.ground == Ground::Jdk || rule.source.starts_with("Behaviour"));
    assert_eq!(on_the_jdk.filter(|rule| rule.level == Level::Must).count(), 0);
}

#[test]
fn the_jvms_binds_a_vm_and_the_profile_a_java_loader() {
    let (rule, profile) = (find("definition/truncated").unwrap(), Profile::parent_first());
    let grounds = |profile| rule.grounds(rule.ground.for_subject(&Target::new(profile)));
    assert!(grounds(profile.clone()).starts_with("the profile: It passes `class-files`"));
    assert!(grounds(profile.without(Capability::JavaApi)).starts_with("the specification: JVMS"));
}
