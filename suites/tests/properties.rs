//! Properties of the generator, its strategies and the shrinker, and of the reference loader on what they make.

use std::collections::HashSet;
use std::path::Path;

use loadercheck::reference::{ClassLoader, LoadError, Order};
use loadercheck::scenario::{Class, Defect, Entry, EntryKind, Loader, Parent, Route, Scenario, Step};
use loadercheck::strategy::{self, StagedClasspath};
use loadercheck::{Bound, Check, Profile, Source, Subject};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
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
    fn parts_make_valid_scenarios(
        whole in strategy::scenario(strategy::classpath()),
        of_single_entries in strategy::scenario(prop::collection::vec(strategy::entry(), 0..3)),
    ) {
        prop_assert!(whole.is_valid() && of_single_entries.is_valid());
    }

    #[test]
    fn a_class_file_has_a_format_error_only_if_its_class_has_such_a_defect((class, bytes) in strategy::class_file()) {
        prop_assume!(!class.name.starts_with("java."));
        let error = ClassLoader::builder().build().define_class(&class.name, bytes).err();
        let is_malformed = matches!(error, Some(LoadError::ClassFormat(_)));
        let is_planted = !matches!(class.defect, None | Some(Defect::WrongName | Defect::FutureVersion));
        prop_assert_eq!(is_malformed, is_planted, "{:?}", error);
    }

    #[test]
    fn a_staged_entry_has_the_files_that_it_says(entry in strategy::entry()) {
        let staged = StagedClasspath::new(&[Entry { manifest: <_>::default(), ..entry }])?;
        let loader = ClassLoader::builder().path([&staged.locations()[0].path]).build();
        for (name, bytes) in staged.files(0) {
            let copies = loader.resources(&name);
            prop_assert_eq!(copies.last().unwrap().read()?, bytes);
        }
    }

    #[test]
    fn a_class_is_found_under_its_own_name_only(held in strategy::class_name(), asked in strategy::requested_name()) {
        prop_assume!(!held.starts_with("java.") && !asked.starts_with("java."));
        let staged = StagedClasspath::new(&[Entry::new(EntryKind::Jar, [Class::new(held.clone())])])?;
        let loader = ClassLoader::builder().path([&staged.locations()[0].path]).build();
        prop_assert_eq!(loader.load_class(&asked).is_ok(), asked == held);
        prop_assert!(loader.load_class(&held).is_ok());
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

/// The value that `strategy` shrinks to among those that are `wanted`.
fn smallest<S: Strategy>(strategy: S, wanted: impl Fn(&S::Value) -> bool) -> S::Value {
    let result = TestRunner::new(seeded(500)).run(&strategy, |value| {
        prop_assert!(!wanted(&value));
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = result else { panic!("no such value was generated") };
    smallest
}

#[test]
fn names_and_classes_shrink() {
    assert_eq!(&*smallest(strategy::class_name(), |name| &**name != "p.B" && name.len() > 2), "p.A");
    assert!(!smallest(strategy::resource_name(), |name| !name.is_ascii()).is_ascii());
    assert!(smallest(strategy::requested_name(), |name| name.starts_with('[')).starts_with('['));
    let (class, bytes) = smallest(strategy::class_file(), |(_, bytes)| bytes.is_empty());
    assert_eq!((class, bytes), (Class { defect: Some(Defect::Empty), ..Class::new("p.A") }, Vec::new()));
}

#[test]
fn entries_shrink_and_keep_what_a_map_has_set() {
    let stored = strategy::entry().prop_map(|entry| Entry { kind: EntryKind::Jar, stored: true, ..entry });
    let expected = Entry { stored: true, ..Entry::new(EntryKind::Jar, [Class::new("p.A")]) };
    assert_eq!(smallest(stored, |entry| !entry.classes.is_empty()), expected);
    let names_another = |entries: &Vec<Entry>| entries.iter().any(|entry| !entry.manifest.class_path.is_empty());
    let entries = smallest(strategy::classpath(), names_another);
    assert!(entries.len() <= 2 && entries.iter().all(|entry| entry.classes.is_empty()), "{entries:?}");
}

#[test]
fn loaders_and_steps_shrink_within_their_setting() {
    let is_child_on_last = |loader: &Loader| loader.parent.index().is_some() && loader.path.contains(&2);
    let loaders = smallest(strategy::loaders(3), |loaders| loaders.iter().any(is_child_on_last));
    assert_eq!(loaders, [Loader::new(Parent::Null, []), Loader::new(Parent::Loader(0), [2])]);

    let entries = vec![Entry::new(EntryKind::Jar, [Class::new("only.Here")]); 3];
    let wanted = Step::load_by(Route::ForName, 1, "only.Here");
    let steps = smallest(strategy::steps(&loaders, &entries), |steps| steps.contains(&wanted));
    assert_eq!(steps, [wanted]);
}

#[test]
fn the_reference_loader_passes_scenarios_of_a_chosen_shape() {
    let zip64 = |entry| Entry { kind: EntryKind::Jar, zip64: true, prefixed: true, ..entry };
    let scenarios = strategy::scenario(prop::collection::vec(strategy::entry().prop_map(zip64), 2));
    let mut runner = TestRunner::new(seeded(0));
    let scenarios = (0..100).map(|_| scenarios.new_tree(&mut runner).unwrap().current()).collect();
    let check = Check::new(Subject::reference(Order::ChildFirst)).profile(Profile::child_first()).strict(true);
    let report = check.replay(scenarios).unwrap();
    assert!(report.exit_code() == 0 && report.rule("classpath/zip64-jars").unwrap().held > 50, "{report}");
}

#[test]
fn invalid_entries_are_not_staged() {
    let error = StagedClasspath::new(&[Entry::new(EntryKind::Folder, [Class::new("../A")])]).unwrap_err();
    assert!(error.to_string().contains("not a binary class name"), "{error}");
}

#[test]
fn proptest_shrinks_to_the_minimum() {
    let loads_a_subclass = |scenario: &Scenario| {
        let has_subclass = |&entry: &usize| scenario.entries[entry].classes.iter().any(|class| class.extends.is_some());
        scenario.steps.iter().any(
            |step| matches!(step, Step::Load { loader, .. } if scenario.loaders[*loader].path.iter().any(has_subclass)),
        )
    };
    let smallest = smallest(any::<Scenario>(), loads_a_subclass);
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
    let input = |seed: u8| -> Vec<u8> { (0..=255).map(|index: u8| index.wrapping_mul(seed | 1) ^ seed).collect() };
    let panic = std::panic::catch_unwind(|| (0..=255).for_each(|seed| loadercheck::fuzz::subject(&input(seed), check)))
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
#[case(Profile::new([Source::Own]), "delegation/hidden-stays-hidden")]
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
