//! Triage on scripted trials: no subject runs, and each fault is a condition on a step.

use std::collections::HashSet;
use std::sync::Arc;

use enumset::EnumSet;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use rstest::rstest;

use super::{Finding, Fingerprint, Isolation, Kind, Recurrence, Triage, Trials, Violation, group};
use crate::error::Result;
use crate::generate::{BLOCK, Generator};
use crate::history::History;
use crate::model::{Layout, situations};
use crate::profile::{Profile, Target};
use crate::rules::{Aspect, Case, Deviation, Expected, Fact, Level, Symptom};
use crate::scenario::{Class, Entry, EntryKind, Loader, Parent, Pause, Scenario, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Fault {
    DefaultPackage,
    Dollar,
    Plus,
    Interface,
    Zip64,
    Folder,
    ThrowsOnMiss,
    CrashesOnFinal,
    /// One time in three, in a jar behind a script.
    Flaky,
    /// For a name in `z`, once a loader has been closed.
    Stateful,
    /// In the first run of all, and where an earlier step has loaded a sound class of that name.
    RemembersNames,
    /// Only in the first run of all.
    Once,
    /// When a thread is held on entering `definePackage`.
    Race,
    /// In every other run of a race, and at that pause if it is the only step.
    LoneRace,
    /// A silence that ends if it is waited out.
    Slow,
}

use Fault as F;

const COMPOSABLE: &[Fault] =
    &[F::DefaultPackage, F::Dollar, F::Interface, F::Zip64, F::ThrowsOnMiss, F::CrashesOnFinal, F::Flaky, F::Stateful];

struct Script {
    faults: Vec<Fault>,
    target: Target,
    chance: fastrand::Rng,
    /// Of the shared subject.
    has_run: bool,
    runs: usize,
}

impl Script {
    fn new(faults: &[Fault]) -> Self {
        let (target, chance) = (Target::new(Profile::parent_first()), fastrand::Rng::with_seed(1));
        Self { faults: faults.to_vec(), target, chance, has_run: false, runs: 0 }
    }

    fn strikes(
        &mut self,
        fault: Fault,
        scenario: &Scenario,
        step: usize,
        facts: EnumSet<Fact>,
        isolation: Isolation,
    ) -> bool {
        let Some(ask) = scenario.steps[step].asks().first().cloned() else { return false };
        let path = scenario.loaders[ask.loader].path.iter().map(|&entry| &scenario.entries[entry]);
        let mut copies = path.flat_map(|entry| entry.classes.iter().map(move |class| (entry, class)));
        let Some((entry, class)) = copies.find(|(_, class)| class.name == ask.name) else {
            return fault == F::ThrowsOnMiss && facts.contains(Fact::Miss);
        };
        let closed = self.has_run && isolation == Isolation::Shared
            || scenario.steps[..step].iter().any(|earlier| matches!(earlier, Step::Dispose { .. }));
        let was_defined = |name: &str| {
            let earlier = scenario.steps[..step].iter().flat_map(Step::asks).filter(|ask| *ask.name == *name);
            let mut entries = earlier.flat_map(|ask| &scenario.loaders[ask.loader].path);
            entries.any(|&entry| scenario.entries[entry].classes.contains(&Class::new(name)))
        };
        facts.contains(Fact::Own)
            && match fault {
                F::DefaultPackage => !class.name.contains('.'),
                F::Dollar => class.name.contains('$'),
                F::Plus => class.name.contains('+'),
                F::RemembersNames => self.runs == 0 || class.defect.is_some() && was_defined(&class.name),
                F::Interface => class.interface,
                F::Zip64 => entry.zip64,
                F::Folder => entry.kind == EntryKind::Folder,
                F::ThrowsOnMiss => false,
                F::CrashesOnFinal => class.is_final,
                F::Flaky => entry.prefixed && self.chance.u8(..3) == 0,
                F::Stateful => class.name.starts_with("z.") && closed,
                F::Once => self.runs == 0,
                F::Race => ask.pause == Some(Pause::Package) || self.runs == 0,
                F::LoneRace => match ask.pause {
                    Some(pause) => pause == Pause::Package && scenario.steps.len() == 1,
                    None => matches!(scenario.steps[step], Step::Race { .. }) && self.runs.is_multiple_of(2),
                },
                F::Slow => isolation != Isolation::Fresh,
            }
    }

    fn once(&mut self, scenario: &Arc<Scenario>, isolation: Isolation) -> Vec<Violation> {
        let mut violations = Vec::new();
        for (step, facts) in situations(scenario, &Layout::new(&scenario.entries), &self.target).into_iter().enumerate()
        {
            let faults = self.faults.clone();
            let Some(fault) = faults.into_iter().find(|&fault| self.strikes(fault, scenario, step, facts, isolation))
            else {
                continue;
            };
            let (aspect, symptom) = match fault {
                F::ThrowsOnMiss => (Aspect::Class, Symptom::Threw),
                F::CrashesOnFinal => (Aspect::Survival, Symptom::Wrong),
                F::Slow => (Aspect::Termination, Symptom::Wrong),
                _ => (Aspect::Class, Symptom::Absent),
            };
            let deviation = Deviation {
                symptom,
                expected: Expected::Nothing,
                observed: format!("{fault:?}"),
                observed_definer: None,
                position: 0,
                ask: scenario.steps[step].asks().first().cloned(),
                touched: Vec::new(),
                laws: Vec::new(),
                predicted: true,
            };
            let case = Case { step, aspect, facts, deviation: Some(Box::new(deviation)) };
            let kind = Kind::of(scenario, &History::default(), &case).unwrap();
            let is_fatal = kind.failure.is_fatal();
            violations.push(Violation {
                provisional: fault == F::Slow,
                ..Violation::new(scenario, &History::default(), &case, kind)
            });
            if is_fatal {
                break;
            }
        }
        self.has_run |= isolation == Isolation::Shared;
        self.runs += 1;
        violations
    }
}

impl Trials for Script {
    fn run(&mut self, scenario: &Arc<Scenario>, isolation: Isolation, times: usize) -> Result<Vec<Vec<Violation>>> {
        Ok((0..times).map(|_| self.once(scenario, isolation)).collect())
    }

    fn admits(&self, _: &Scenario) -> bool {
        true
    }

    fn has(&self, _: crate::profile::Capability) -> bool {
        true
    }
}

/// One loader with all of `classes` in one entry, and a load of each.
fn loading(entry: Entry, classes: impl IntoIterator<Item = Class>) -> Scenario {
    let entry = Entry { classes: classes.into_iter().collect(), ..entry };
    let steps = entry.classes.iter().map(|class| Step::load(0, class.name.clone())).collect();
    Scenario::new(vec![Loader::new(Parent::Application, [0])], vec![entry], steps)
}

fn jar() -> Entry {
    Entry::new(EntryKind::Jar, [])
}

/// Generated scenarios, and then one for the trigger of each composable fault.
fn scenarios(seed: u64) -> Vec<Scenario> {
    let generator = Generator::new(&Target::new(Profile::parent_first()), seed);
    let mut all: Vec<_> =
        [2, 4, 11].into_iter().flat_map(|block| generator.scenarios(block * BLOCK..block * BLOCK + 3)).collect();
    all.retain(|scenario| !scenario.has_unforced_race());
    let (interface, last) =
        (Class { interface: true, ..Class::new("p.B") }, Class { is_final: true, ..Class::new("p.C") });
    all.push(loading(jar(), [Class::new("A"), Class::new("p.A$B"), interface, Class::new("z.A"), last]));
    all.push(loading(Entry::default(), [Class::new("p.A")]));
    all.push(loading(Entry { zip64: true, ..jar() }, [Class::new("p.A")]));
    all.extend(vec![loading(Entry { prefixed: true, ..jar() }, [Class::new("p.A")]); 24]);
    all.push(Scenario { steps: vec![Step::load(0, "p.Z")], ..loading(jar(), []) });
    all
}

/// Searches as a run does, and gives the finding of each violation.
fn search(triage: &mut Triage, script: &mut Script, scenarios: &[Scenario]) -> Vec<(Violation, Option<usize>)> {
    let violations: Vec<_> =
        scenarios.iter().flat_map(|each| script.once(&Arc::new(each.clone()), Isolation::Shared)).collect();
    let ends = violations.into_iter().map(|each| (each.clone(), triage.examine(script, &each, &[]).unwrap())).collect();
    while let Some(met) = triage.next_queued() {
        triage.examine(script, &met, &[]).unwrap();
    }
    ends
}

fn findings(faults: &[Fault], scenarios: &[Scenario]) -> Vec<Finding> {
    let mut triage = Triage::default();
    search(&mut triage, &mut Script::new(faults), scenarios);
    triage.findings
}

/// The script says in `observed` which fault struck.
fn culprit(violation: &Violation) -> &str {
    &violation.deviation().observed
}

/// The faults that lead a cause.
fn causes(findings: &[Finding]) -> HashSet<String> {
    let causes = group(&findings.iter().collect::<Vec<_>>(), |head, other| {
        findings[head].rule.level >= findings[other].rule.level
    });
    causes.iter().map(|cause| culprit(&findings[cause[0]].witness).to_owned()).collect()
}

fn fails(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.rule.level == Level::Must)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn a_further_fault_takes_away_neither_a_failure_nor_a_cause(
        faults in subsequence(COMPOSABLE, 2..=4).prop_shuffle(),
        seed in 0..1_000_u64,
    ) {
        let (before, after) = (findings(&faults[1..], &scenarios(seed)), findings(&faults, &scenarios(seed)));
        prop_assert!(fails(&after) || !fails(&before));
        prop_assert!(causes(&after).is_superset(&causes(&before)), "{:?} became {:?}", causes(&before), causes(&after));
        prop_assert_eq!(causes(&after).len(), faults.len());
    }

    #[test]
    fn every_violation_ends_in_a_finding(faults in subsequence(COMPOSABLE, 1..=4).prop_shuffle(), seed in 0..1_000_u64) {
        let mut triage = Triage::default();
        let ends = search(&mut triage, &mut Script::new(&faults), &scenarios(seed));
        prop_assert!(!ends.is_empty() && ends.iter().all(|(_, finding)| finding.is_some_and(|each| each < triage.findings.len())));
    }

    #[test]
    fn an_earlier_finding_covers_no_other_fault(pair in subsequence(COMPOSABLE, 2).prop_shuffle(), seed in 0..1_000_u64) {
        let (mut triage, mut script) = (Triage::default(), Script::new(&pair));
        for old in findings(&pair[..1], &scenarios(seed)) {
            triage.recall(&mut script, &old.witness.scenario, Some(old.rule), Some(Fingerprint::of(&old))).unwrap();
        }
        let accepted = triage.findings.len();
        search(&mut triage, &mut script, &scenarios(seed + 1));
        let newer = format!("{:?}", pair[1]);
        prop_assert!(accepted > 0 && causes(&triage.findings[accepted..]).contains(&newer));
    }
}

#[rstest]
#[case(F::DefaultPackage, "definition/default-package", Recurrence::Always, 1)]
#[case(F::Zip64, "classpath/zip64-jars", Recurrence::Always, 1)]
#[case(F::Folder, "classpath/reads-folders", Recurrence::Always, 1)]
#[case(F::ThrowsOnMiss, "delegation/miss-is-not-found", Recurrence::Always, 1)]
#[case(F::CrashesOnFinal, "lifecycle/never-crashes", Recurrence::Always, 1)]
#[case(F::Flaky, "classpath/prefixed-jars", Recurrence::Sometimes, 1)]
#[case(F::Stateful, "delegation/finds-own-classes", Recurrence::Always, 2)]
fn one_fault_shrinks_to_one_finding(
    #[case] fault: Fault,
    #[case] rule: &str,
    #[case] recurrence: Recurrence,
    #[case] steps: usize,
) {
    let found = findings(&[fault], &scenarios(1));
    let summary: Vec<_> =
        found.iter().map(|each| (each.rule.id, each.recurrence, each.witness.scenario.steps.len())).collect();
    assert_eq!(summary, [(rule, recurrence, steps)]);
}

/// Turning the jar into a folder would keep the step failing, for the other reason.
#[test]
fn shrinking_does_not_slip_into_another_fault() {
    let found = findings(&[F::Folder, F::Dollar], &[loading(jar(), [Class::new("p.A$B")])]);
    assert_eq!(causes(&found), ["Folder", "Dollar"].map(String::from).into());
}

/// Dropping the class makes a miss.
#[test]
fn a_failure_that_is_met_on_the_way_is_examined_too() {
    let found = findings(&[F::ThrowsOnMiss, F::Dollar], &[loading(jar(), [Class::new("p.A$B")])]);
    assert_eq!(causes(&found), ["ThrowsOnMiss", "Dollar"].map(String::from).into());
}

#[test]
fn what_never_shows_again_is_charged_to_what_it_plainly_breaks() {
    let found = findings(&[F::Once], &[loading(Entry { zip64: true, ..jar() }, [Class::new("p.A")])]);
    assert_eq!((found.len(), found[0].rule.level, found[0].recurrence), (1, Level::Must, Recurrence::Rarely));
    assert_eq!(found[0].rate.map(|rate| rate.failed), Some(0));
}

#[test]
fn a_race_that_chance_lost_is_forced() {
    let race = Step::Race { threads: vec![crate::scenario::Ask::new(0, "p.A"); 2] };
    let found = findings(&[F::Race], &[Scenario { steps: vec![race], ..loading(jar(), [Class::new("p.A")]) }]);
    assert_eq!((found.len(), found[0].recurrence, found[0].rate), (1, Recurrence::Always, None));
    assert!(!found[0].witness.scenario.has_unforced_race());
}

#[test]
fn a_silence_that_ends_when_it_is_waited_out_is_no_violation() {
    let mut triage = Triage::default();
    let ends = search(&mut triage, &mut Script::new(&[F::Slow]), &[loading(jar(), [Class::new("p.A")])]);
    assert_eq!((ends.len(), ends[0].1, triage.findings.len()), (1, None, 0));
}

/// A race that fails by chance among other steps may be forced once it stands alone.
#[test]
fn a_race_is_forced_after_shrinking_too() {
    let race = Step::Race { threads: vec![crate::scenario::Ask::new(0, "p.A"); 2] };
    let scenario = loading(jar(), [Class::new("p.A"), Class::new("p.B")]);
    let found = findings(&[F::LoneRace], &[Scenario { steps: vec![Step::load(0, "p.B"), race], ..scenario }]);
    assert_eq!(found.iter().map(|each| each.recurrence).collect::<Vec<_>>(), [Recurrence::Always]);
}

#[test]
fn each_other_odd_name_that_fails_is_a_finding_too() {
    let count = |faults: &[Fault]| findings(faults, &[loading(jar(), [Class::new("p.A$B")])]).len();
    assert_eq!((count(&[F::Dollar]), count(&[F::Dollar, F::Plus])), (1, 2));
}

#[test]
fn a_known_trigger_is_told_from_others() {
    let (mut triage, mut script) = (Triage::default(), Script::new(&[F::Dollar, F::DefaultPackage]));
    search(&mut triage, &mut script, &[loading(jar(), [Class::new("p.A$B")])]);
    let both = Arc::new(loading(jar(), [Class::new("p.A$B"), Class::new("A")]));
    let known = script.once(&both, Isolation::Shared).into_iter().map(|seen| triage.knows(&seen.kind));
    assert_eq!(known.collect::<Vec<_>>(), [true, false]);
}

/// Its traits have all been sampled, but only together with the trigger that it lacks.
#[test]
fn a_violation_without_the_trigger_is_no_duplicate() {
    let zip64 = Entry { zip64: true, ..jar() };
    let scenarios = [loading(zip64, [Class::new("p.A")]), loading(jar(), [Class::new("p.A")])];
    let mut triage = Triage::default();
    search(&mut triage, &mut Script::new(&[F::Zip64]), &scenarios[..1]);
    let ends = search(&mut triage, &mut Script::new(&[F::Once]), &scenarios[1..]);
    assert_eq!(ends[0].1, Some(1));
}

#[test]
fn only_the_entry_of_a_rare_failure_covers_one() {
    let scenario = [loading(Entry { zip64: true, ..jar() }, [Class::new("p.A")])];
    let [rare, steady] = [F::Once, F::Zip64].map(|fault| findings(&[fault], &scenario).remove(0));
    let covers = |entry: &Finding, finding: &Finding| Fingerprint::of(entry).covers_rare(finding);
    assert_eq!([covers(&rare, &rare), covers(&rare, &steady), covers(&steady, &steady)], [true, false, false]);
}

/// The first release stored no fingerprints, so its entries go by their rule.
#[rstest]
#[case::last_step(["p.A", "A"], "definition/default-package", true)]
#[case::earlier_step(["A", "p.A"], "definition/default-package", true)]
#[case::other_rule(["p.A", "A"], "classpath/zip64-jars", false)]
fn a_witness_without_a_fingerprint_must_break_its_rule(
    #[case] names: [&str; 2],
    #[case] rule: &str,
    #[case] shows: bool,
) {
    let (witness, rule) = (loading(jar(), names.map(Class::new)), crate::rules::find(rule).unwrap());
    let recalled = Triage::default().recall(&mut Script::new(&[F::DefaultPackage]), &witness, Some(rule), None);
    assert_eq!(recalled.unwrap().is_some(), shows);
}

/// The scenario itself, run twice, never gets as far as defining the class.
#[test]
fn state_is_traced_to_a_loader_that_defined_the_same_name() {
    let broken = Class { defect: Some(crate::scenario::Defect::Empty), ..Class::new("p.A") };
    let found = findings(&[F::RemembersNames], &[loading(jar(), [broken])]);
    assert_eq!((found[0].recurrence, found[0].witness.scenario.steps.len()), (Recurrence::Always, 2));
}
