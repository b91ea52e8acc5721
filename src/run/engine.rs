//! Takes one run from the start of its subject to its report: search, triage, and search on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::baseline;
use super::check::Check;
use super::infer::infer;
use super::lab::LOSSES;
use super::ledger::Ledger;
use super::probe::{Footing, abilities, check_siblings};
use super::search::{Harvest, Round};
use super::session::{Pace, Session};
use super::store::Store;
use super::supply::{Listed, Shard, Supply};
use super::suspects::{Signature, Suspect};
use super::tally::Tally;
use super::triage::Triage;
use crate::error::{Error, Result};
use crate::model::{Aspect, Fact};
use crate::profile::Target;
use crate::report::Report;
use crate::scenario::Scenario;

/// A run with no time limit of its own gives up once starting the subject again has cost this much.
const LOSS_BUDGET: Duration = Duration::from_secs(15);

pub struct Engine<'a> {
    check: &'a Check,
    pub target: Target,
    pub footing: Footing,
    sessions: Vec<Session>,
    pace: Arc<Pace>,
    triage: Triage,
    /// The losses that have been shrunk, and are now steered around.
    avoided: Vec<Signature>,
    tally: Tally,
    ledger: Ledger<'a>,
    started: Instant,
}

impl<'a> Engine<'a> {
    pub fn start(check: &'a Check) -> Result<Self> {
        let (started, mut ledger) = (Instant::now(), Ledger::new(check)?);
        let accepted = match &check.baseline {
            None if check.write_baseline => return Err(Error::Usage("say which file to write with --baseline".into())),
            Some(path) if path.exists() => baseline::read(path)?,
            Some(path) if !check.write_baseline => {
                let advice = "write it with --write-baseline, or LOADERCHECK_WRITE_BASELINE=1 cargo test";
                return Err(Error::Usage(format!("there is no baseline {}: {advice}", path.display())));
            }
            _ => Vec::new(),
        };
        let pace = Pace::new(check.timeout);
        let mut sessions = (0..check.jobs).map(|_| Session::new(&check.subject, &pace)).collect::<Result<Vec<_>>>()?;
        let (first, others) = sessions.split_first_mut().expect("there is at least one job");
        let (target, footing) = std::thread::scope(|scope| {
            // If one of these fails, it fails again when it is first used.
            others.iter_mut().for_each(|session| _ = scope.spawn(|| session.start(false).is_ok()));
            let (abilities, footing) = abilities(first, &check.subject)?;
            check.progress.started.store(true, Relaxed);
            let profile = check.profile.clone().map_or_else(|| infer(first, &abilities, footing), Ok)?;
            check_siblings(first, footing, &profile)?;
            Ok::<_, Error>((abilities.declaring(profile), footing))
        })?;
        if check.profile.is_none() {
            ledger.note(&format!("No policy or profile was given. Inferred: {}.", target.profile));
        }
        let mut engine = Self {
            check,
            target,
            footing,
            sessions,
            pace,
            triage: Triage::default(),
            avoided: Vec::new(),
            tally: Tally::default(),
            ledger,
            started,
        };
        for entry in accepted {
            let harvest = engine.harvest_one(&entry.witness)?;
            // A witness that could not run here has not passed.
            let [held, violated] = harvest.tally.of(entry.rule).map(|count| count > 0);
            let stale = held && !violated && !entry.witness.has_unforced_race();
            engine.ledger.accepting = Some((Some(entry.rule), entry.reason.clone()));
            engine.examine(harvest.suspects.into_sorted().into_iter().filter(|_| violated))?;
            engine.ledger.accepting = None;
            engine.ledger.settle(entry, stale);
        }
        Ok(engine)
    }

    /// The families whose scenarios are worth generating.
    pub fn families(&self) -> Vec<&'static str> {
        self.check.focus.clone().unwrap_or_else(|| self.ledger.selected.iter().map(|rule| rule.family()).collect())
    }

    /// Runs what earlier runs saved. It is not counted, so that counts depend on the seed alone.
    pub fn replay_saved(&mut self, as_old_news: bool) -> Result<()> {
        for saved in self.ledger.store.iter().map(Store::saved).collect::<Result<Vec<_>>>()?.concat() {
            let harvest = self.harvest_one(&saved.scenario)?;
            self.ledger.accepting =
                (as_old_news && saved.unshrunk.is_none()).then(|| (None, "An earlier campaign reported it.".into()));
            let reproduced = !harvest.suspects.is_empty();
            self.examine(harvest.suspects.into_sorted())?;
            self.ledger.accepting = None;
            saved.unshrunk.iter().filter(|_| reproduced && !self.is_done()).for_each(|path| Store::discard(path));
        }
        Ok(())
    }

    fn harvest_one(&mut self, scenario: &Scenario) -> Result<Harvest> {
        let runs = if scenario.has_unforced_race() { super::lab::RETRIES } else { 1 };
        self.harvest(&Listed::new(std::iter::repeat_n(scenario.clone(), runs), runs, Shard::WHOLE))
    }

    /// Runs a supply on one worker, up to the first loss, and examines nothing.
    pub fn harvest(&mut self, supply: &dyn Supply) -> Result<Harvest> {
        let round = Round {
            target: &self.target,
            supply,
            leftovers: &Mutex::default(),
            known: &[],
            avoided: &[],
            eager: false,
            deadline: None,
            progress: &<_>::default(),
        };
        round.run(&mut self.sessions[..1])
    }

    fn is_done(&self) -> bool {
        self.check.fail_fast && self.ledger.fails_the_run()
    }

    /// With `eager`, each new failure is examined at once, and not when the supply ends.
    pub fn explore(&mut self, supply: &dyn Supply, eager: bool, deadline: Option<Instant>) -> Result<()> {
        let (leftovers, mut lost_time) = (Mutex::default(), Duration::ZERO);
        while !self.is_done() {
            let (known, avoided, progress) = (&self.triage.known, &self.avoided, &*self.check.progress);
            let (wasted, was_lost_before) = (self.pace.wasted_millis.load(Relaxed), !avoided.is_empty());
            let round = Round {
                target: &self.target,
                supply,
                leftovers: &leftovers,
                known,
                avoided,
                eager,
                deadline,
                progress,
            };
            let harvest = round.run(&mut self.sessions)?;
            if harvest.lost && was_lost_before {
                lost_time += Duration::from_millis(self.pace.wasted_millis.load(Relaxed) - wasted);
            }
            self.tally.add(&harvest.tally);
            self.examine(harvest.suspects.into_sorted())?;
            if !harvest.cut_short {
                break;
            }
            if lost_time > LOSS_BUDGET && deadline.is_none() {
                self.ledger.note("The search ended early, because the subject kept hanging or dying.");
                break;
            }
        }
        Ok(())
    }

    fn examine(&mut self, suspects: impl IntoIterator<Item = Suspect>) -> Result<()> {
        let mut suspects: Vec<_> = suspects.into_iter().collect();
        suspects.sort_by_key(|suspect| LOSSES.contains(suspect.signature.aspect));
        for suspect in suspects {
            let aspect = suspect.signature.aspect;
            if self.is_done() || self.triage.is_known(&suspect.signature) {
                continue;
            }
            // Each of these has one rule, and shrinking a second one would cost a process a step.
            if LOSSES.contains(aspect) && self.ledger.has_finding(aspect) {
                self.triage.known.push(suspect.signature);
                // Unshrunk, it has facts that do not matter; a flaw in a file is the likeliest to.
                let flaw = (suspect.signature.facts & Fact::FLAWS).iter().next();
                self.avoid(Signature { facts: flaw.map_or(suspect.signature.facts, Into::into), ..suspect.signature });
                continue;
            }
            let unshrunk =
                self.ledger.store.as_ref().map(|store| store.save_unshrunk(&suspect.witness.scenario)).transpose()?;
            let is_java = self.check.subject.launcher.is_java();
            if let Some(finding) = self.triage.examine(&mut self.sessions[0], &self.target, is_java, &suspect)? {
                self.avoid(finding.signature);
                self.ledger.enter(finding, &self.target)?;
                self.check.progress.findings.store(self.ledger.open_findings() as u64, Relaxed);
            }
            if aspect == Aspect::Termination && !self.ledger.has_finding(aspect) && self.pace.hangs.swap(false, Relaxed)
            {
                self.ledger.note("A step once went unanswered for the whole timeout, and never did again.");
            }
            unshrunk.iter().for_each(|path| Store::discard(path));
        }
        Ok(())
    }

    fn avoid(&mut self, loss: Signature) {
        // What came before a step is not among the facts that can be foreseen.
        let facts = loss.facts - (Fact::AfterUnrelated | Fact::AfterFailure | Fact::OtherClosed);
        let unforeseeable = facts.is_subset(Fact::Folder | Fact::Jar | Fact::Own) && loss.aspect != Aspect::Deadlock;
        if LOSSES.contains(loss.aspect) {
            self.avoided.push(Signature { facts: if unforeseeable { enumset::EnumSet::all() } else { facts }, ..loss });
        }
    }

    pub fn finish(self) -> Result<Report> {
        drop(self.sessions);
        self.ledger.report(&self.target, &self.tally, self.started.elapsed())
    }
}
