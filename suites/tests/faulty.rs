//! Every rule catches a faulty loader in a default run, and its report reads well.

mod support;

use std::path::PathBuf;

use loadercheck::scenario::Scenario;
use loadercheck::{Check, Profile, Report, Status, Subject};
use rstest::rstest;
use support::composed::{self, Fault};
use support::toy_vm::{FLAWS, ToyVm};

/// The release that the snapshots were taken on; others generate other scenarios.
const SNAPSHOT_RELEASE: u16 = 17;

/// The report as a user sees it, without what depends on the build of the JDK or on which thread ends first.
fn stable(report: &Report, rule: &str) -> String {
    let mut text = report.rule(rule).unwrap().to_string();
    if let (Some(timeline), Some(next)) = (text.find("  threads "), text.find("  expected ")) {
        text.replace_range(timeline..next, "");
    }
    let line = |line: &str| match line.split_once("Error: ").or(line.split_once("Exception: ")) {
        Some((start, _)) => line[..start.len() + line[start.len()..].find(':').unwrap()].to_owned(),
        None => line.to_owned(),
    };
    let mut is_evidence = false;
    text.lines()
        .filter(|line| {
            is_evidence = ["  stack ", "  printed "].iter().any(|start| line.starts_with(start))
                || is_evidence && line.starts_with("    ");
            !is_evidence
        })
        .filter(|line| !line.contains("  at ") && !line.starts_with("  replay") && !line.starts_with("  flaky"))
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

/// A default run must fail, and the loader's smallest scenario must be charged to `rule`. That a whole run names no
/// other cause takes longer to show, and is in `long.rs`.
fn assert_caught(name: &str, rule: &str, check: Check, since: u16) {
    let (check, saved) = (check.jobs(1), support::witness(name));
    let mut report = check.clone().fail_fast(saved.exists()).run().unwrap();
    if report.release < since {
        assert!(std::env::var_os("CI").is_none(), "{name} needs Java {since}");
        return eprintln!("{name} was not checked: its fault needs Java {since}");
    }
    assert_eq!(report.exit_code(), 1, "{name} got away:\n{report}");
    // Chance decides which race a search meets first, so the snapshot is of the saved scenario.
    if saved.exists() {
        report = check.replay(vec![Scenario::read(&saved).unwrap()]).unwrap();
    }
    assert_eq!(report.rule(rule).unwrap().status, Status::Failed, "{name} is charged to another rule:\n{report}");
    let result = report.rule(rule).unwrap();
    let found = result.counterexample.as_ref().unwrap();
    assert!(found.flaky.is_none() || found.content.has_unforced_race(), "{result}");
    assert!(found.loaders <= 4 && found.classes <= 4 && found.steps <= 3, "{result}");
    if report.release == SNAPSHOT_RELEASE {
        if std::env::var_os("LOADERCHECK_UPDATE").is_some() {
            std::fs::write(support::witness(name), found.content.to_toml()).unwrap();
        }
        insta::with_settings!({ snapshot_path => "../../fixtures/faulty-reports", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, stable(&report, rule));
        });
    }
}

/// One case for each rule's file, so that a new rule fails here until it has a faulty loader.
#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn rule_catches_its_faulty_loaders(
    #[base_dir = "src/rules"]
    #[files("*/*.rs")]
    file: PathBuf,
) {
    let family = file.parent().unwrap().file_name().unwrap().display();
    let rule = format!("{family}/{}", file.file_stem().unwrap().display()).replace('_', "-");
    let java: Vec<_> = support::faulty().into_iter().filter(|each| each.rule.as_ref() == Some(&rule)).collect();
    if rule == "classpath/limits-declared" {
        let report = composed::check(&[Fault::RefusesEmptyPath]).cases(16).run().unwrap();
        return assert_eq!(report.rule(&rule).unwrap().status, Status::Failed);
    }
    assert!(!java.is_empty() || FLAWS.iter().any(|(_, broken)| *broken == rule), "{rule} has no faulty loader");
    for loader in java.iter().filter(|loader| loader.folder == "faulty" || support::has_modules()) {
        assert_caught(loader.name(), &rule, loader.check(), loader.since);
    }
}

#[test]
fn rules_for_vms_catch_their_faulty_vms() {
    for &(flaw, rule) in FLAWS {
        let check = Check::new(Subject::serial(move || ToyVm::new(flaw))).profile(Profile::parent_first()).strict(true);
        assert_caught(&format!("{flaw:?}"), rule, check, 8);
    }
}

#[rstest]
#[case::no_resources("ServesNoResources")]
#[case::null_on_miss("NullOnMiss")]
#[case::hidden_format_errors("HidesFormatErrors")]
#[case::wrong_entry_order("SortsItsPath")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn one_fault_gives_one_cause(#[case] name: &str) {
    let loader = support::faulty_named(name);
    let report = loader.check().cases(832).jobs(1).run().unwrap();
    assert_eq!(
        report.causes.iter().map(|cause| cause.rule.clone()).collect::<Vec<_>>(),
        [loader.rule.unwrap()],
        "{report}"
    );
}
