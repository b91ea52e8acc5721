//! Properties of the generator and the shrinker.

use std::collections::HashSet;
use std::path::Path;

use loadercheck::reference::Order;
use loadercheck::scenario::{EntryKind, Parent, Scenario, Step};
use loadercheck::{Bound, Check, Profile, Source, Subject};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use rstest::rstest;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100_000,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn generated_scenarios_are_valid_and_survive_saving(scenario in any::<Scenario>()) {
        prop_assert_eq!(Scenario::from_toml(Path::new("s"), &scenario.to_toml()).unwrap(), scenario);
    }

    #[test]
    fn parsers_take_any_change_to_a_valid_input(pick in any::<prop::sample::Index>(), at in any::<prop::sample::Index>(), byte: u8) {
        static SEEDS: std::sync::LazyLock<Vec<(&str, Vec<u8>)>> = std::sync::LazyLock::new(loadercheck::fuzz::seeds);
        let (target, mut bytes) = pick.get(&SEEDS).clone();
        let position = at.index(bytes.len().max(1));
        bytes.get_mut(position).into_iter().for_each(|old| *old = byte);
        match target {
            "class_file" => _ = loadercheck::fuzz::class_file(&bytes),
            "jar" => _ = loadercheck::fuzz::jar(&bytes),
            "manifest" => _ = loadercheck::fuzz::manifest(&bytes),
            "scenario" => loadercheck::fuzz::scenario(&bytes),
            "profile" => loadercheck::fuzz::profile(&bytes),
            _ => loadercheck::fuzz::reply(&bytes),
        }
    }
}

#[test]
fn proptest_shrinks_to_the_minimum() {
    let loads_a_subclass = |scenario: &Scenario| {
        let has_subclass = |&entry: &usize| scenario.entries[entry].classes.iter().any(|class| class.extends.is_some());
        scenario.steps.iter().any(
            |step| matches!(step, Step::Load { loader, .. } if scenario.loaders[*loader].path.iter().any(has_subclass)),
        )
    };
    let result = TestRunner::new(seeded(200)).run(&any::<Scenario>(), |scenario| {
        prop_assert!(!loads_a_subclass(&scenario));
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = result else { panic!("no scenario has a subclass") };
    assert_eq!(
        (smallest.loaders.len(), smallest.entries.len(), smallest.class_count(), smallest.steps.len()),
        (1, 1, 1, 1)
    );
}

#[test]
fn a_fuzzer_is_shown_a_finding() {
    let check = || {
        Check::new(loadercheck::subject!(loadercheck::Reference(Order::ParentFirst)))
            .profile(Profile::child_first())
            .out(env!("CARGO_TARGET_TMPDIR"))
    };
    let panic = std::panic::catch_unwind(|| (0..=255).for_each(|byte| loadercheck::fuzz::subject(&[0, byte], check)))
        .unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("FAILED delegation/declared-order"));
}

/// Counts the classes of symmetric scenarios a second way: by the least of all their renamings.
#[test]
fn enumeration_has_each_scenario_once() {
    let mut forms = HashSet::new();
    let swap = |set: usize| (set & 1) << 1 | set >> 1;
    for (child, first, second, a, b) in
        (0..2 * 4 * 4 * 4 * 4).map(|n| (n & 1, n >> 1 & 3, n >> 3 & 3, n >> 5 & 3, n >> 7))
    {
        let renamed = |loaders: usize, names: usize| {
            let sets = [first, second].map(|set| if names == 1 { swap(set) } else { set });
            (child, sets[loaders], sets[1 - loaders], [a, b].map(|load| load ^ (loaders << 1 | names)))
        };
        forms.insert((0..2 - child).flat_map(|loaders| [renamed(loaders, 0), renamed(loaders, 1)]).min());
    }
    let all: Vec<_> = Bound { loaders: 2, names: 2, loads: 2 }
        .scenarios(Parent::Null, EntryKind::Folder)
        .filter(|each| each.loaders.len() == 2)
        .collect();
    assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (forms.len(), forms.len()));
}

/// No scenario with fewer loaders, classes or loads than a shrunk one breaks its rule.
#[rstest]
#[case(Profile::child_first(), "delegation/declared-order")]
#[case(Profile::new([Source::Own]), "delegation/miss-is-not-found")]
#[case(Profile::new([Source::Parent]), "delegation/miss-is-not-found")]
fn shrunk_counterexamples_are_the_smallest(#[case] profile: Profile, #[case] rule: &str, #[values(1, 2, 3)] seed: u64) {
    let profile =
        profile.without(loadercheck::Capability::ApplicationLoader).without(loadercheck::Capability::JdkClasses);
    let check = Check::new(Subject::reference(Order::ParentFirst)).profile(profile).only([rule]).jobs(1);
    let report = check.clone().seed(seed).cases(96).run().unwrap();
    let found = report.rule(rule).unwrap().counterexample.as_ref().unwrap();
    let size = |scenario: &Scenario| scenario.loaders.len() + scenario.class_count() + scenario.steps.len();
    let bounds = (1..=2).map(|loads| Bound { loaders: 3, names: 2, loads });
    let smaller: Vec<_> = bounds
        .flat_map(|bound| bound.scenarios(Parent::Null, EntryKind::Folder))
        .filter(|each| size(each) < size(&found.content))
        .collect();
    assert!(!smaller.is_empty());
    assert_eq!(check.replay(smaller).unwrap().rule(rule).unwrap().violated, 0, "{report}");
}
