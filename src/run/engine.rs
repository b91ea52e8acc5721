//! Takes one run from the start of its subject to its report: search, triage, and search on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::baseline::{self, Entry};
use super::check::Check;
use super::ledger::Ledger;
use super::search::{Outcome, Round, Sample};
use super::store::{Saved, Store};
use super::supply::{Listed, Shard, Supply};
use super::tally::Tally;
use super::trials::SubjectTrials;
use crate::error::{Error, Result};
use crate::generate::mentioned;
use crate::judge::Judge;
use crate::probe::{self, PlainSetup};
use crate::profile::Target;
use crate::report::Report;
use crate::rules::{RULES, Rule};
use crate::scenario::Scenario;
use crate::session::{Pace, Session};
use crate::subject::dictionary::Dictionary;
use crate::triage::{Fingerprint, Triage, Violation};

/// A run with no time limit of its own gives up once starting the subject again has cost this much.
const LOSS_BUDGET: Duration = Duration::from_secs(15);
/// How often a saved scenario is run, if only chance decides its race.
pub const RACE_RUNS: usize = 40;

pub struct Engine<'a> {
    check: &'a Check,
    pub target: Target,
    judge: Judge,
    pub plain_setup: PlainSetup,
    dictionary: Dictionary,
    sessions: Vec<Session>,
    pace: Arc<Pace>,
    triage: Triage,
    tally: Tally,
    pub ledger: Ledger<'a>,
    started: Instant,
}

/// What became of a finding of an earlier run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recalled {
    StillFails,
    Passes,
    /// It cannot run here, fails in another way, or fails too seldom to tell.
    Unknown,
}

impl<'a> Engine<'a> {
    pub fn start(check: &'a Check) -> Result<Self> {
        let (started, mut ledger) = (Instant::now(), Ledger::new(check)?);
        let accepted = baseline::open(check)?;
        let pace = Pace::new(check.timeout);
        let mut sessions = (0..check.jobs).map(|_| Session::new(&check.subject, &pace)).collect::<Result<Vec<_>>>()?;
        let (first, others) = sessions.split_first_mut().expect("there is at least one job");
        let (probed, jars) = std::thread::scope(|scope| {
            // If one of these fails, it fails again when it is first used.
            others.iter_mut().for_each(|session| _ = scope.spawn(|| session.start(false).is_ok()));
            let jars = scope.spawn(|| check.read_jars());
            let started = || check.progress.started.store(true, Relaxed);
            (
                probe::probe(first, &check.subject, check.profile.as_ref(), started),
                jars.join().expect("reading does not panic"),
            )
        });
        let mut probed = probed?;
        if let Some(jars) = jars? {
            super::jars::introduce(jars, &mut sessions, &mut probed.target, probed.plain_setup.root)?;
        }
        // A JaCoCo that measures nothing is refused now, and not at the end of a long campaign.
        check.subject.jvm.iter().try_for_each(|jvm| jvm.unreached().map(drop))?;
        if check.profile.is_none() {
            ledger.note(format!("No policy or profile was given. Inferred: {}. What the loader does on purpose besides is a finding until a profile says so.", probed.target.profile));
        }
        ledger.limits = probed.limits;
        let (target, plain_setup, triage, tally) =
            (probed.target, probed.plain_setup, Triage::default(), Tally::default());
        let judge = check.judge(&target);
        let mut engine = Self {
            check,
            target,
            judge,
            plain_setup,
            dictionary: probed.dictionary,
            sessions,
            pace,
            triage,
            tally,
            ledger,
            started,
        };
        for entry in accepted {
            let stale = match entry.lacks {
                Some(capability) => engine.ledger.limits.has_ruled_out(capability),
                None => {
                    let Entry { rule, reason, witness, shows, .. } = &entry;
                    engine.recall(witness, Some(rule), *shows, Some(reason))? == Recalled::Passes
                }
            };
            engine.ledger.settle(entry, stale);
        }
        Ok(engine)
    }

    /// The families whose scenarios are worth generating.
    pub fn families(&self) -> Vec<&'static str> {
        let selected = || self.ledger.selected.iter().map(|rule| rule.family()).collect();
        let families: Vec<_> = self.check.focus.clone().unwrap_or_else(selected);
        // Nothing tells which scenarios a user's rule needs.
        if self.check.properties.iter().any(|rule| families.contains(&rule.family())) {
            return RULES.iter().map(|rule| rule.family()).collect();
        }
        families
    }

    /// Runs the witness of an earlier finding. With a `reason`, that finding is accepted.
    pub fn recall(
        &mut self,
        witness: &Scenario,
        rule: Option<&Rule>,
        fingerprint: Option<Fingerprint>,
        reason: Option<&str>,
    ) -> Result<Recalled> {
        if !self.target.can_stage(witness) {
            return Ok(Recalled::Unknown);
        }
        if let Some((fingerprint, reason)) = fingerprint.filter(|print| print.is_rare()).zip(reason) {
            self.ledger.accept_rare(fingerprint, reason);
            return Ok(Recalled::Unknown);
        }
        let mut trials = SubjectTrials { session: &mut self.sessions[0], judge: &self.judge };
        if self.triage.recall(&mut trials, witness, rule, fingerprint)?.is_some() {
            self.enter_findings(reason)?;
            return Ok(Recalled::StillFails);
        }
        let outcome = self.run_aside(&Listed::new(std::iter::once(witness.clone()), 1, Shard::WHOLE))?;
        let was_judged = rule.is_none_or(|rule| outcome.tally.of(rule)[0] > 0);
        let passes = was_judged && outcome.into_samples().is_empty() && !witness.has_unforced_race();
        Ok(if passes { Recalled::Passes } else { Recalled::Unknown })
    }

    /// Runs and examines scenarios that earlier runs saved. They are not counted, so that counts depend on the seed alone.
    pub fn replay_all(&mut self, saved: &[Saved]) -> Result<()> {
        for Saved { scenario, path, is_unshrunk, .. } in saved {
            if !self.target.can_stage(scenario) {
                self.ledger
                    .note("A saved finding names real jars that this run was not given, and was not replayed.".into());
                continue;
            }
            let runs = if scenario.has_unforced_race() { RACE_RUNS } else { 1 };
            let supply = Listed::new(std::iter::repeat_n(scenario.clone(), runs), runs, Shard::WHOLE);
            let failed = self.examine_uncounted(&supply)?;
            if *is_unshrunk && failed && !self.is_done() {
                Store::discard(path);
            }
        }
        Ok(())
    }

    /// Runs and examines the names that the subject's code mentions. Every shard does, so they are not counted either.
    pub fn try_dictionary(&mut self) -> Result<()> {
        let PlainSetup { root, kind } = self.plain_setup;
        for scenario in mentioned(&self.dictionary, &self.target, root, kind) {
            if !self.is_done() {
                self.examine_uncounted(&Listed::new(std::iter::once(scenario), 1, Shard::WHOLE))?;
            }
        }
        Ok(())
    }

    /// Whether anything failed.
    fn examine_uncounted(&mut self, supply: &dyn Supply) -> Result<bool> {
        let mut samples = self.run_aside(supply)?.into_samples();
        samples.iter_mut().for_each(|sample| sample.occurrences.clear());
        let failed = !samples.is_empty();
        self.examine_all(samples)?;
        Ok(failed)
    }

    /// Runs a supply on one worker, up to the first loss, and neither counts nor examines it.
    pub fn run_aside(&mut self, supply: &dyn Supply) -> Result<Outcome> {
        let (leftovers, progress) = (&Mutex::default(), &<_>::default());
        let round =
            Round { judge: &self.judge, supply, leftovers, avoided: &[], eager: None, deadline: None, progress };
        round.run(&mut self.sessions[..1])
    }

    fn is_done(&self) -> bool {
        self.check.fail_fast && self.ledger.fails_the_run()
    }

    /// With `eager`, each new failure is examined at once, and not when the supply ends.
    pub fn explore(&mut self, supply: &dyn Supply, eager: bool, deadline: Option<Instant>) -> Result<()> {
        let (leftovers, mut lost_time) = (Mutex::default(), Duration::ZERO);
        self.examine_all(Vec::new())?;
        while !self.is_done() {
            let (wasted, findings) = (self.pace.wasted_millis.load(Relaxed), self.triage.findings.len());
            let round = Round {
                judge: &self.judge,
                supply,
                leftovers: &leftovers,
                avoided: &self.triage.fatal_triggers(),
                eager: eager.then_some(&self.triage),
                deadline,
                progress: &self.check.progress,
            };
            let outcome = round.run(&mut self.sessions)?;
            let (lost, cut_short) = (outcome.lost, outcome.cut_short);
            self.tally.add(&outcome.tally);
            self.examine_all(outcome.into_samples())?;
            if lost && self.triage.findings.len() == findings {
                lost_time += Duration::from_millis(self.pace.wasted_millis.load(Relaxed) - wasted);
            }
            if !cut_short {
                break;
            }
            if lost_time > LOSS_BUDGET && deadline.is_none() {
                self.ledger
                    .incomplete
                    .push("The search ended early, because the subject kept hanging or dying.".into());
                break;
            }
        }
        Ok(())
    }

    /// First the violations that have no known trigger, from the simplest. Then the rest from the richest,
    /// which samples the most traits with the fewest trials.
    fn examine_all(&mut self, samples: Vec<Sample>) -> Result<()> {
        let mut known = Vec::new();
        for sample in samples {
            if self.triage.knows(&sample.violation.kind) { known.push(sample) } else { self.examine_sample(&sample)? }
        }
        known.iter().rev().try_for_each(|sample| self.examine_sample(sample))?;
        while let Some(violation) = self.triage.next_queued().filter(|_| !self.is_done()) {
            self.examine(&violation, &[])?;
        }
        self.ledger.end_round();
        Ok(())
    }

    fn examine_sample(&mut self, sample: &Sample) -> Result<()> {
        if self.is_done() {
            self.ledger.count(sample, None);
            return Ok(());
        }
        let earlier: Vec<_> = sample.before.iter().flat_map(|batch| batch.iter()).collect();
        match self.examine(&sample.violation, &earlier)? {
            Some(finding) => self.ledger.count(sample, Some(finding)),
            None => self.tally.withdraw(&sample.violation.case, sample.occurrences.len() as u64),
        }
        Ok(())
    }

    fn examine(&mut self, violation: &Violation, earlier: &[&Scenario]) -> Result<Option<usize>> {
        // Should the run be killed now, the next one starts here.
        let unshrunk = if self.triage.knows(&violation.kind) { None } else { self.ledger.save_unshrunk(violation) };
        let mut trials = SubjectTrials { session: &mut self.sessions[0], judge: &self.judge };
        let finding = self.triage.examine(&mut trials, violation, earlier)?;
        self.enter_findings(None)?;
        unshrunk.iter().for_each(|path| Store::discard(path));
        Ok(finding)
    }

    fn enter_findings(&mut self, accepted: Option<&str>) -> Result<()> {
        for finding in &self.triage.findings[self.ledger.len()..] {
            let mut trials = SubjectTrials { session: &mut self.sessions[0], judge: &self.judge };
            let (mut stock, mut evidence) = (None, None);
            if let Some(jvm) = &self.check.subject.jvm {
                let observed = &finding.witness.deviation().observed;
                let missing =
                    observed.split("NoClassDefFoundError: ").nth(1).and_then(|rest| rest.split([' ', ',', ')']).next());
                if let Some(class) = missing.filter(|class| jvm.lacks(class)) {
                    let class = class.replace('/', ".");
                    return Err(Error::Start(format!(
                        "the loader's own code needs {class}: add its jar to --classpath"
                    )));
                }
                (evidence, stock) = (trials.evidence(finding)?, trials.stock(&finding.witness)?);
            }
            self.ledger.enter(finding, &self.target, stock, evidence, accepted)?;
            self.check.progress.findings.store(self.ledger.open_findings() as u64, Relaxed);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Report> {
        drop(self.sessions);
        self.ledger.report(&self.triage.findings, &self.target, &self.tally, self.started.elapsed())
    }
}
