//! Runs a supply of scenarios on all workers, and collects counts and suspects.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use parking_lot::Mutex;

use super::session::Session;
use super::supply::{Batch, Supply};
use super::suspects::{Signature, Suspect, Suspects, Witness};
use super::tally::Tally;
use crate::error::Result;
use crate::model::{Layout, situations};
use crate::profile::Target;
use crate::scenario::Scenario;
use crate::subject::protocol::Mode;

/// How many earlier batches a suspect keeps, in case they caused it.
const REMEMBERED_BATCHES: usize = 4;

/// How far a run has come. Another thread may read it at any time.
#[derive(Debug, Default)]
pub struct Progress {
    /// The subject has started, and has shown what it can do.
    pub started: AtomicBool,
    /// Scenarios run.
    pub scenarios: AtomicU64,
    /// Findings made.
    pub findings: AtomicU64,
    /// For a campaign: scenarios in the corpus.
    pub corpus: AtomicU64,
    /// For a campaign: scenarios that reached something new.
    pub discoveries: AtomicU64,
}

/// One stretch of a search. It ends early when the subject is lost, so that the cause can be
/// found and avoided.
pub struct Round<'a> {
    pub target: &'a Target,
    pub supply: &'a dyn Supply,
    /// What an earlier round took from the supply and did not run.
    pub leftovers: &'a Mutex<Vec<Batch>>,
    /// Failures that need no second look.
    pub known: &'a [Signature],
    /// Failures that cost a process: steps that would meet them are left out.
    pub avoided: &'a [Signature],
    /// Also end at the first failure that is not known.
    pub eager: bool,
    pub deadline: Option<Instant>,
    pub progress: &'a Progress,
}

#[derive(Default)]
pub struct Harvest {
    pub tally: Tally,
    pub suspects: Suspects,
    /// The round ended before its supply or time did.
    pub cut_short: bool,
    pub lost: bool,
}

impl Round<'_> {
    pub fn run(&self, sessions: &mut [Session]) -> Result<Harvest> {
        let (harvest, stop) = (Mutex::new(Harvest::default()), AtomicBool::new(false));
        std::thread::scope(|scope| {
            let work = |session| self.work(session, &harvest, &stop).inspect_err(|_| stop.store(true, Relaxed));
            let workers: Vec<_> = sessions.iter_mut().map(|session| scope.spawn(move || work(session))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        Ok(Harvest { cut_short: stop.into_inner(), ..harvest.into_inner() })
    }

    fn work(&self, session: &mut Session, harvest: &Mutex<Harvest>, stop: &AtomicBool) -> Result<()> {
        let (mut tally, mut recent) = (Tally::default(), VecDeque::<Arc<[Scenario]>>::new());
        let judge = crate::judge::Judge::new(self.target);
        while !stop.load(Relaxed) && self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let leftover = self.leftovers.lock().pop();
            let Some((first, mut scenarios)) = leftover.or_else(|| self.supply.next()) else { break };
            scenarios
                .iter_mut()
                .filter(|_| !self.avoided.is_empty())
                .for_each(|scenario| self.steer_around_losses(scenario));
            let scenarios: Arc<[Scenario]> = scenarios.into();
            let mut layout: Option<(usize, Layout<'_>)> = None;
            let ran = session.run(&scenarios, Mode::Shared, |position, executed| {
                let (scenario, index) = (&scenarios[position], first + position as u64);
                layout.take_if(|(indexed, _)| !Arc::ptr_eq(&scenarios[*indexed].entries, &scenario.entries));
                let (_, layout) = layout.get_or_insert_with(|| (position, Layout::new(&scenario.entries)));
                let judgement = judge.judge(scenario, layout, &executed.staged, &executed.history);
                tally.count(&executed.history, &judgement);
                let cases = judgement.cases;
                self.supply.learn(scenario, &cases, &executed.history);
                let failures = cases.iter().filter_map(|case| Some((case, Signature::of(case)?)));
                for (case, signature) in failures.filter(|(_, new)| !self.known.iter().any(|known| known.explains(new)))
                {
                    let witness = || Witness::new(scenario, &executed.history, &cases, case);
                    let before = || recent.iter().cloned().chain([scenarios[..position].into()]).collect();
                    harvest.lock().suspects.offer(signature, index, || Suspect {
                        signature,
                        index,
                        witness: witness(),
                        before: before(),
                    });
                    stop.fetch_or(self.eager, Relaxed);
                }
                if executed.lost {
                    harvest.lock().lost = true;
                    stop.store(true, Relaxed);
                }
            })?;
            self.progress.scenarios.fetch_add(ran as u64, Relaxed);
            if ran < scenarios.len() {
                self.leftovers.lock().push((first + ran as u64, scenarios[ran..].to_vec()));
            }
            recent.push_back(Arc::clone(&scenarios));
            recent.drain(..recent.len().saturating_sub(REMEMBERED_BATCHES));
        }
        harvest.lock().tally.add(&tally);
        Ok(())
    }

    /// Leaving a step out changes what later ones meet, so this goes on until none is left.
    fn steer_around_losses(&self, scenario: &mut Scenario) {
        let entries = Arc::clone(&scenario.entries);
        let layout = Layout::new(&entries);
        let deadly = |facts: &_| self.avoided.iter().any(|loss| loss.facts.is_subset(*facts));
        while let Some(step) = situations(scenario, &layout, self.target).iter().position(deadly) {
            scenario.steps.remove(step);
        }
    }
}
