//! The verdict of a whole run, on loaders that are flaky, stateful, limited or half accepted.

mod support;

use std::path::Path;

use loadercheck::{Capability, Check, JavaLoader, Level, Profile, Report, Status, Subject};
use rstest::rstest;
use support::composed::{Fault, check, subject};

const CASES: u64 = 832;
const LIMITS: &str = "classpath/limits-declared";

fn run(check: Check) -> Report {
    let report = check.cases(CASES).run().unwrap();
    let accounts = report.violations;
    let ends = [accounts.findings, accounts.duplicates, accounts.accepted, accounts.unconfirmed, accounts.unselected];
    assert_eq!(accounts.seen, ends.iter().sum::<u64>(), "{report}");
    assert!(report.rules.iter().all(|rule| rule.status == Status::Failed || rule.violated == 0), "{report}");
    report
}

fn causes(report: &Report) -> Vec<&str> {
    report.causes.iter().map(|cause| cause.rule.as_str()).collect()
}

#[test]
fn a_flaky_should_does_not_cover_a_steady_must() {
    let report = run(check(&[Fault::SometimesLosesResources, Fault::LosesDefaultPackage]).strict(false));
    assert_eq!((report.exit_code(), causes(&report)[0]), (1, "definition/default-package"), "{report}");
    assert!(report.causes.is_sorted_by_key(|cause| cause.level != Level::Must) && report.causes.len() > 1, "{report}");
}

#[test]
fn a_class_that_is_lost_once_fails_the_run() {
    let report = run(check(&[Fault::RarelyLosesAClass]).strict(false));
    assert_eq!((report.exit_code(), report.violations.unconfirmed), (1, 1), "{report}");
    assert!(report.to_string().contains("seen once"), "{report}");
}

#[test]
fn a_cause_that_hides_the_selected_rules_counts() {
    let report = run(check(&[Fault::LoadsNothing]).only(["definition/*"]));
    assert_eq!((report.exit_code(), causes(&report)), (1, vec!["delegation/finds-own-classes"]), "{report}");
    let hidden = report.rule("definition/every-version").unwrap();
    assert_eq!(hidden.reason.as_deref(), Some("hidden by delegation/finds-own-classes"));
}

#[test]
fn a_rule_whose_steps_are_left_out_for_a_crash_says_so() {
    let report = run(check(&[Fault::PanicsOnCycles]));
    let reason = report.rule("linkage/circular-supertype").unwrap().reason.as_deref();
    assert_eq!(reason, Some("hidden by lifecycle/never-crashes"), "{report}");
}

#[test]
fn a_cause_outside_the_selection_does_not_count() {
    let report = run(check(&[Fault::LosesDefaultPackage]).only(["identity/*"]));
    assert!(report.exit_code() == 0 && report.violations.unselected > 0, "{report}");
}

#[rstest]
#[case(Fault::IgnoresJars, Capability::Jars)]
#[case(Fault::ServesNoResources, Capability::Resources)]
#[case(Fault::RefusesEmptyPath, Capability::EmptyPath)]
#[case(Fault::RefusesSeveralEntries, Capability::SeveralEntries)]
fn a_limit_is_one_line_until_it_is_declared_or_accepted(#[case] fault: Fault, #[case] capability: Capability) {
    let inferring = || Check::new(subject(&[fault])).jobs(1);
    let report = run(inferring());
    assert_eq!((report.exit_code(), causes(&report)), (0, vec![LIMITS]), "{report}");
    assert!(report.to_string().lines().next().unwrap().ends_with(&format!("{capability} = false")), "{report}");
    assert_eq!(run(inferring().strict(true)).exit_code(), 1);
    let declared = Profile::parent_first().without(capability);
    assert_eq!(causes(&run(check(&[fault]).profile(declared))), [""; 0]);

    let folder = tempfile::tempdir().unwrap();
    let accepting = |check: Check| check.strict(true).baseline(folder.path().join("baseline.toml"));
    run(accepting(inferring()).write_baseline(true));
    assert_eq!(run(accepting(inferring())).exit_code(), 0);
    assert_eq!(run(accepting(Check::new(subject(&[])))).stale, [LIMITS]);
}

#[rstest]
fn a_refused_shape_is_a_should_under_any_profile(
    #[values(Fault::RefusesEmptyPath, Fault::RefusesThreeEntries)] fault: Fault,
) {
    let report = run(check(&[fault]).strict(false));
    assert_eq!((report.exit_code(), causes(&report)), (0, vec![LIMITS]), "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_race_is_found_in_a_loader_that_refuses_an_empty_path() {
    let loader =
        JavaLoader { classpath: Some(support::classes("hostile").into()), ..JavaLoader::new("PickyAndUnlocked") };
    let report =
        run(Check::new(Subject::java(&loader).unwrap()).profile(Profile::parent_first()).only(["concurrency"]));
    assert_eq!((report.exit_code(), causes(&report)), (1, vec!["concurrency/one-name-one-class"]), "{report}");
}

#[rstest]
fn a_baseline_holds_on_other_seeds_and_goes_stale_with_the_fix(
    #[values(Fault::RemembersClosed, Fault::SometimesLosesResources, Fault::PanicsOnCycles, Fault::ThrowsOnMiss)] fault: Fault,
) {
    let folder = tempfile::tempdir().unwrap();
    let accepting = |faults: &[Fault]| check(faults).baseline(folder.path().join("baseline.toml"));
    run(accepting(&[fault]).write_baseline(true));
    for seed in 1..=3 {
        let report = run(accepting(&[fault]).seed(seed));
        assert!(report.exit_code() == 0 && !report.causes.is_empty(), "{report}");
    }
    let fixed = run(accepting(&[]));
    assert!(fixed.exit_code() == 1 && !fixed.stale.is_empty() && fixed.causes.is_empty(), "{fixed}");
}

#[test]
#[ignore = "waits until the run gives up"]
fn a_subject_that_keeps_hanging_is_not_ok_under_a_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let hanging = check(&[Fault::SometimesHangs]).timeout(std::time::Duration::from_millis(200));
    let accepting = hanging.baseline(folder.path().join("baseline.toml"));
    for report in [accepting.clone().write_baseline(true).run().unwrap(), accepting.run().unwrap()] {
        assert!(report.exit_code() != 0 && !report.incomplete.is_empty(), "{report}");
    }
}

#[test]
fn a_flaky_entry_does_not_cover_the_same_failure_once_it_is_steady() {
    let folder = tempfile::tempdir().unwrap();
    let accepting = |fault| check(&[fault]).baseline(folder.path().join("baseline.toml"));
    run(accepting(Fault::SometimesLosesResources).write_baseline(true));
    assert_eq!(run(accepting(Fault::ServesNoResources)).exit_code(), 1);
}

fn campaign(corpus: &Path, faults: &[Fault]) -> u8 {
    check(faults).cases(CASES).fuzz(corpus).unwrap().exit_code()
}

#[test]
fn a_campaign_fails_on_what_is_new_and_on_what_comes_back() {
    let corpus = tempfile::tempdir().unwrap();
    let (old, both) = ([Fault::LosesDefaultPackage], [Fault::LosesDefaultPackage, Fault::LosesInterfaces]);
    let codes = [&old[..], &old, &both, &both, &[], &old, &old].map(|faults| campaign(corpus.path(), faults));
    assert_eq!(codes, [1, 0, 1, 0, 0, 1, 0]);
}

/// The files in `fixtures/version-1` were written by the first release, on the reference loader under `wrong.toml`.
#[test]
fn files_of_the_first_release_keep_their_meaning() {
    let file = |name: &str| support::fixture("version-1").join(name);
    let reference = Subject::reference(loadercheck::reference::Order::ParentFirst);
    let check = Check::new(reference).profile(Profile::read(&file("wrong.toml")).unwrap()).jobs(1);
    assert_eq!(run(check.clone()).exit_code(), 1);
    assert_eq!(run(check.clone().baseline(file("baseline.toml"))).exit_code(), 0);

    let report = Report::read(&file("report.json")).unwrap();
    assert_eq!((report.exit_code(), causes(&report)), (1, vec!["resources/declared-order"]));
    assert_eq!(Report::merge([report.clone(), report]).unwrap().causes.len(), 1);

    let corpus = tempfile::tempdir().unwrap();
    let finding = corpus.path().join("findings/reference/resources-declared-order-00000000");
    std::fs::create_dir_all(&finding).unwrap();
    std::fs::copy(file("finding.toml"), finding.join("scenario.toml")).unwrap();
    assert_eq!(check.cases(CASES).fuzz(corpus.path()).unwrap().exit_code(), 0);
}
