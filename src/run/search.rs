//! Runs a supply of scenarios on all workers, and collects counts and a sample of each kind of violation.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::supply::{Batch, Supply};
use super::tally::Tally;
use super::trials::violations;
use crate::error::Result;
use crate::judge::Judge;
use crate::model::{Layout, situations};
use crate::scenario::Scenario;
use crate::session::Session;
use crate::subject::protocol::Mode;
use crate::triage::{Kind, Traits, Triage, Violation};

/// How many earlier batches a sample keeps, in case they caused it.
const REMEMBERED_BATCHES: usize = 4;
/// A round that has violations ends after this many scenarios, which bounds the memory that samples take.
const ROUND_SCENARIOS: u64 = 8_000;

/// How far a run has come. Another thread may read it at any time.
#[derive(Debug, Default)]
pub struct Progress {
    /// The subject has started, and has shown what it can do.
    pub started: AtomicBool,
    /// Scenarios run.
    pub scenarios: AtomicU64,
    /// The scenarios that it will run, where only the run can tell.
    pub(crate) planned: AtomicU64,
    /// Findings made.
    pub findings: AtomicU64,
    /// A line for each of them that has not been shown yet.
    pub(crate) news: Mutex<Vec<String>>,
    /// For a campaign: scenarios in the corpus.
    pub corpus: AtomicU64,
    /// For a campaign: scenarios that reached something new.
    pub discoveries: AtomicU64,
}

/// One stretch of a search. It ends early when the subject is lost, so that the cause can be found and avoided.
pub struct Round<'a> {
    pub judge: &'a Judge,
    pub supply: &'a dyn Supply,
    /// What an earlier round took from the supply and did not run.
    pub leftovers: &'a Mutex<Vec<Batch>>,
    /// The triggers of failures that cost a process: steps that have one are left out.
    pub avoided: &'a [Traits],
    /// If given, the round also ends at the first violation that it does not know.
    pub eager: Option<&'a Triage>,
    pub deadline: Option<Instant>,
    pub progress: &'a Progress,
}

/// All the violations of one kind.
pub struct Sample {
    /// The one in the earliest scenario, so that it does not depend on the order of arrival.
    pub violation: Violation,
    /// That scenario's place in the run.
    pub index: u64,
    /// What its process ran just before, oldest first.
    pub before: Arc<[Arc<[Scenario]>]>,
    /// The place of the scenario of each.
    pub occurrences: Vec<u64>,
}

#[derive(Default)]
pub struct Outcome {
    pub tally: Tally,
    samples: HashMap<Kind, Sample>,
    /// The round ended before its supply or time did.
    pub cut_short: bool,
    pub lost: bool,
}

impl Outcome {
    /// The simplest first, since they are the likeliest causes of the rest.
    pub fn into_samples(self) -> Vec<Sample> {
        let mut samples: Vec<_> = self.samples.into_values().collect();
        samples.sort_by_key(|Sample { violation: Violation { kind, case, .. }, index, .. }| {
            (kind.traits.len(), *index, case.step, case.aspect as u8, kind.failure.symptom as u8)
        });
        samples
    }

    fn note(&mut self, violation: Violation, index: u64, before: &Arc<[Arc<[Scenario]>]>) {
        let before = Arc::clone(before);
        match self.samples.get_mut(&violation.kind) {
            Some(sample) => {
                sample.occurrences.push(index);
                if index < sample.index {
                    (sample.violation, sample.index, sample.before) = (violation, index, before);
                }
            }
            None => {
                self.samples
                    .insert(violation.kind.clone(), Sample { violation, index, before, occurrences: vec![index] });
            }
        }
    }
}

impl Round<'_> {
    pub fn run(&self, sessions: &mut [Session]) -> Result<Outcome> {
        let (outcome, stop) = (Mutex::new(Outcome::default()), AtomicBool::new(false));
        let last = self.progress.scenarios.load(Relaxed) + ROUND_SCENARIOS;
        std::thread::scope(|scope| {
            let work = |session| self.work(session, &outcome, &stop, last).inspect_err(|_| stop.store(true, Relaxed));
            let workers: Vec<_> = sessions.iter_mut().map(|session| scope.spawn(move || work(session))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        Ok(Outcome { cut_short: stop.into_inner(), ..outcome.into_inner() })
    }

    fn work(&self, session: &mut Session, outcome: &Mutex<Outcome>, stop: &AtomicBool, last: u64) -> Result<()> {
        let (mut tally, mut recent) = (Tally::default(), VecDeque::<Arc<[Scenario]>>::new());
        while !stop.load(Relaxed) && self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let leftover = self.leftovers.lock().pop();
            let Some((first, mut scenarios)) = leftover.or_else(|| self.supply.next()) else { break };
            for scenario in &mut scenarios {
                self.judge.target.fit(scenario);
                self.steer_around_losses(scenario);
            }
            let scenarios: Arc<[Scenario]> = scenarios.into();
            let mut layout: Option<(usize, Layout<'_>)> = None;
            let ran = session.run(&scenarios, Mode::Shared, |position, executed| {
                let (scenario, index) = (&scenarios[position], first + position as u64);
                layout.take_if(|(indexed, _)| !Arc::ptr_eq(&scenarios[*indexed].entries, &scenario.entries));
                let (_, layout) = layout.get_or_insert_with(|| (position, Layout::new(&scenario.entries)));
                let judgement = self.judge.judge(scenario, layout, &executed.staged, &executed.history);
                tally.count(&executed.history, &judgement);
                let cases = judgement.cases;
                self.supply.learn(scenario, &cases, &executed.history);
                if cases.iter().any(|case| case.deviation.is_some()) {
                    let before = recent.iter().cloned().chain([scenarios[..position].into()]).collect();
                    for violation in violations(&Arc::new(scenario.clone()), &executed, &cases) {
                        stop.fetch_or(self.eager.is_some_and(|triage| !triage.knows(&violation.kind)), Relaxed);
                        outcome.lock().note(violation, index, &before);
                    }
                }
                if executed.lost {
                    outcome.lock().lost = true;
                    stop.store(true, Relaxed);
                }
            })?;
            if self.progress.scenarios.fetch_add(ran as u64, Relaxed) >= last && !outcome.lock().samples.is_empty() {
                stop.store(true, Relaxed);
            }
            if ran < scenarios.len() {
                self.leftovers.lock().push((first + ran as u64, scenarios[ran..].to_vec()));
            }
            recent.push_back(Arc::clone(&scenarios));
            recent.drain(..recent.len().saturating_sub(REMEMBERED_BATCHES));
        }
        outcome.lock().tally.add(&tally);
        Ok(())
    }

    /// Leaving a step out changes what later ones meet, so this goes on until none is left.
    fn steer_around_losses(&self, scenario: &mut Scenario) {
        if self.avoided.is_empty() {
            return;
        }
        let entries = Arc::clone(&scenario.entries);
        let layout = Layout::new(&entries);
        let is_fatal = |scenario: &Scenario, step: usize, facts| {
            let mut likely = self.avoided.iter().filter(|trigger| trigger.facts.is_subset(facts));
            likely.any(|trigger| trigger.is_subset(&Traits::of(scenario, step, facts, false)))
        };
        while let Some(step) = (situations(scenario, &layout, &self.judge.target).into_iter().enumerate())
            .position(|(step, facts)| is_fatal(scenario, step, facts))
        {
            scenario.steps.remove(step);
        }
    }
}
