//! Of two faults at once, both are reported, and a baseline of either does not hide the other.

mod support;

use std::collections::HashMap;

use loadercheck::Report;
use support::composed::{COMPOSABLE, Fault, check};

/// Whether one of the findings that are not accepted fails on a loader that has only `fault`.
fn reports(report: &Report, fault: Fault) -> bool {
    let open = report.rules.iter().flat_map(|rule| rule.findings()).filter(|found| found.accepted.is_none());
    let witnesses =
        open.flat_map(|found| found.variants.iter().map(|variant| &variant.content).chain([&found.content]));
    let is_flaky = matches!(fault, Fault::SometimesLosesPercent | Fault::SometimesLosesResources);
    let mut runs = witnesses.map(|witness| vec![witness.clone(); if is_flaky { 200 } else { 1 }]);
    runs.any(|runs| check(&[fault]).fail_fast(true).replay(runs).unwrap().exit_code() == 1)
}

/// What goes wrong with each of `pairs`.
fn complaints(pairs: impl Iterator<Item = [Fault; 2]>, cases: u64) -> Vec<String> {
    let (folder, mut baselines, mut complaints) = (tempfile::tempdir().unwrap(), HashMap::new(), Vec::new());
    for pair in pairs {
        let both = check(&pair).cases(cases).run().unwrap();
        for [old, new] in [pair, [pair[1], pair[0]]] {
            let baseline = baselines.entry(old).or_insert_with(|| {
                let path = folder.path().join(format!("{old:?}.toml"));
                assert_eq!(
                    check(&[old]).cases(cases).baseline(&path).write_baseline(true).run().unwrap().exit_code(),
                    0
                );
                path
            });
            let later = check(&pair).cases(cases).seed(2).baseline(&*baseline).run().unwrap();
            for (report, what) in [(&both, "beside"), (&later, "with a baseline of")] {
                if report.exit_code() != 1 || !reports(report, new) {
                    complaints.push(format!("{new:?} is not reported {what} {old:?}"));
                }
            }
        }
    }
    complaints
}

fn all_pairs() -> impl Iterator<Item = [Fault; 2]> {
    (0..COMPOSABLE.len()).flat_map(|second| (0..second).map(move |first| [COMPOSABLE[first], COMPOSABLE[second]]))
}

#[rstest::rstest]
#[case::one_rule([Fault::LosesNonAscii, Fault::LosesNested])]
#[case::should_and_must([Fault::LosesZip64, Fault::LosesInterfaces])]
#[case::flaky_and_steady([Fault::SometimesLosesPercent, Fault::LosesDefaultPackage])]
#[case::stateful_and_flaky([Fault::RemembersClosed, Fault::SometimesLosesResources])]
#[case::stateful_and_flaky_class([Fault::RemembersClosed, Fault::SometimesLosesPercent])]
#[case::stateful_and_steady([Fault::RemembersClosed, Fault::LosesNested])]
#[case::two_crashes([Fault::PanicsOnCycles, Fault::PanicsOnHash])]
fn neither_fault_hides_the_other(#[case] pair: [Fault; 2]) {
    assert_eq!(complaints([pair].into_iter(), 1248), [""; 0]);
}

/// In two halves, which run side by side.
#[rstest::rstest]
#[ignore = "takes minutes"]
fn no_fault_hides_any_other(#[values(0, 1)] half: usize) {
    assert!(all_pairs().count() > 200);
    assert_eq!(complaints(all_pairs().skip(half).step_by(2), 2080), [""; 0]);
}
