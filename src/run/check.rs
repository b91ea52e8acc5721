//! The options of a run, and the kinds of run that there are.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::campaign::Campaign;
use super::engine::Engine;
use super::lab::RETRIES;
use super::search::Progress;
use super::supply::{Generated, Listed, Shard};
use crate::error::Result;
use crate::generate::exhaustive::Bound;
use crate::generate::{BLOCK, Generator};
use crate::profile::Profile;
use crate::report::Report;
use crate::scenario::Scenario;
use crate::subject::Subject;

/// The scenarios of a default run: ten turns through the generator's themes.
pub const DEFAULT_CASES: u64 = 4160;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(8);
const MAX_DEFAULT_JOBS: usize = 4;

/// One run of the suite on one subject.
///
/// ```
/// use loadercheck::{Check, Profile, Status, Subject, reference::Order};
///
/// // The loader is parent-first, but is declared child-first.
/// let subject = Subject::reference(Order::ParentFirst);
/// let report = Check::new(subject).profile(Profile::child_first()).cases(64).run()?;
/// assert_eq!(report.rule("delegation/declared-order").unwrap().status, Status::Failed);
/// # Ok::<(), loadercheck::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    pub(crate) subject: Subject,
    pub(crate) profile: Option<Profile>,
    /// The command-line arguments that give the profile again.
    pub(crate) profile_arguments: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) jobs: usize,
    pub(crate) shard: Shard,
    pub(crate) only: Vec<String>,
    /// The families whose scenarios are generated, if not those of the selected rules.
    pub(crate) focus: Option<Vec<&'static str>>,
    pub(crate) strict: bool,
    pub(crate) fail_fast: bool,
    /// With `fail_fast`, only this rule's finding ends the run.
    pub(crate) stop_at: Option<String>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) write_baseline: bool,
    pub(crate) timeout: Duration,
    pub(crate) progress: Arc<Progress>,
}

impl Check {
    /// A default run. With no [`Check::profile`], one is inferred.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            profile: None,
            profile_arguments: Vec::new(),
            seed: 1,
            cases: None,
            time: None,
            jobs: std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_DEFAULT_JOBS)),
            shard: Shard::WHOLE,
            only: Vec::new(),
            focus: None,
            strict: false,
            fail_fast: false,
            stop_at: None,
            out: None,
            baseline: None,
            write_baseline: false,
            timeout: DEFAULT_TIMEOUT,
            progress: Arc::default(),
        }
    }

    /// What the subject declares.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// The same seed gives the same scenarios.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many scenarios to run, over all shards.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases: Some(cases), ..self }
    }

    /// Runs for this long, in place of a number of scenarios.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// How many instances of the subject work at once.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Runs one machine's share.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Checks only the rules that match these patterns, such as `caching/*`.
    pub fn only<S: Into<String>>(self, patterns: impl IntoIterator<Item = S>) -> Self {
        Self { only: patterns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Lets a broken `should` fail the run too.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Stops at the first finding that fails the run.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
    }

    /// Stops at the first finding of `rule`.
    #[doc(hidden)]
    pub fn stop_at(self, rule: &str) -> Self {
        Self { fail_fast: true, stop_at: Some(rule.to_owned()), ..self }
    }

    /// Saves findings under this folder, and replays those that are there first.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Accepts the findings in this file.
    pub fn baseline(self, file: impl Into<PathBuf>) -> Self {
        Self { baseline: Some(file.into()), ..self }
    }

    /// Accepts every finding, and writes them all to the baseline file.
    pub fn write_baseline(self, write_baseline: bool) -> Self {
        Self { write_baseline, ..self }
    }

    /// How long a step may go unanswered, not counting time in which the machine held it up.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The counters that the run keeps up to date.
    pub fn progress(&self) -> Arc<Progress> {
        Arc::clone(&self.progress)
    }

    /// Runs generated scenarios.
    ///
    /// # Errors
    /// If the subject cannot be checked. Its faults are in the report, not errors.
    pub fn run(&self) -> Result<Report> {
        let mut engine = Engine::start(self)?;
        engine.replay_saved(false)?;
        let cases = self.cases.unwrap_or(if self.time.is_some() { u64::MAX } else { DEFAULT_CASES });
        let supply = Generated::new(Generator::new(&engine.target, self.seed), engine.families(), cases, self.shard);
        engine.explore(&supply, self.fail_fast, self.deadline())?;
        engine.finish()
    }

    /// Runs the given scenarios, and shrinks those that fail.
    ///
    /// # Errors
    /// If the subject cannot be checked, or a scenario is not valid.
    pub fn replay(&self, scenarios: Vec<Scenario>) -> Result<Report> {
        if let Some((_, cause)) = scenarios.iter().find_map(|scenario| scenario.validate().err()) {
            return Err(crate::Error::Usage(format!("the scenario is not valid: {cause}")));
        }
        let check = self.clone().jobs(1);
        let mut engine = Engine::start(&check)?;
        let repeat = |scenario: Scenario| {
            let runs = if scenario.has_unforced_race() { RETRIES * 10 } else { 1 };
            std::iter::repeat_n(scenario, runs)
        };
        engine.explore(&Listed::new(scenarios.into_iter().flat_map(repeat), 1, Shard::WHOLE), self.fail_fast, None)?;
        engine.finish()
    }

    /// Runs every scenario within `bound`, so that a clean result is a proof for that scope.
    ///
    /// # Errors
    /// If the subject cannot be checked.
    pub fn exhaust(&self, bound: Bound) -> Result<Report> {
        let mut engine = Engine::start(self)?;
        let scenarios = bound.scenarios(engine.footing.root, engine.footing.kind);
        engine.explore(&Listed::new(scenarios, 4 * BLOCK as usize, self.shard), self.fail_fast, None)?;
        engine.finish()
    }

    /// Runs a campaign that keeps what it learns in `corpus`, and reports only what is new.
    ///
    /// # Errors
    /// If the subject cannot be checked, or the corpus cannot be read or written.
    pub fn fuzz(&self, corpus: impl Into<PathBuf>) -> Result<Report> {
        let corpus = corpus.into();
        let check = Self {
            out: Some(self.out.clone().unwrap_or_else(|| corpus.join(super::corpus::FINDINGS))),
            ..self.clone()
        };
        let deadline = self.deadline();
        let mut engine = Engine::start(&check)?;
        engine.replay_saved(true)?;
        let target = engine.target.clone();
        let campaign = Campaign::open(&corpus, &target, &check, engine.families())?;
        engine.explore(&campaign, true, deadline)?;
        campaign.close()?;
        engine.finish()
    }

    /// The profile that the subject's behaviour suggests.
    ///
    /// # Errors
    /// If the subject cannot be started.
    pub fn infer(&self) -> Result<Profile> {
        Ok(Engine::start(&Self { profile: None, ..self.clone() }.jobs(1))?.target.profile)
    }

    fn deadline(&self) -> Option<Instant> {
        self.time.and_then(|time| Instant::now().checked_add(time))
    }
}
