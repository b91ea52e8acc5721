//! The options of a run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::search::Progress;
use super::supply::Shard;
use crate::judge::Judge;
use crate::profile::{Profile, Target};
use crate::rules::{self, Call, Rule, Verdict};
use crate::subject::Subject;

/// The scenarios of a default run: some eight turns through the generator's themes.
pub const DEFAULT_CASES: u64 = 4608;
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(8);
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
    /// The command-line arguments that give the profile and the jars again.
    pub(crate) profile_arguments: Vec<String>,
    pub(crate) jars: Vec<PathBuf>,
    pub(crate) parent_jars: Vec<PathBuf>,
    pub(crate) seed: u64,
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) jobs: usize,
    pub(crate) shard: Shard,
    pub(crate) only: Vec<String>,
    /// The families whose scenarios are generated, if not those of the selected rules.
    pub(crate) focus: Option<Vec<&'static str>>,
    /// The user's own rules.
    pub(crate) properties: Vec<&'static Rule>,
    pub(crate) laws_only: bool,
    pub(crate) strict: bool,
    pub(crate) fail_fast: bool,
    /// It keeps a record of what has been reported.
    pub(crate) campaign: bool,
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
            jars: Vec::new(),
            parent_jars: Vec::new(),
            seed: 1,
            cases: None,
            time: None,
            jobs: std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_DEFAULT_JOBS)),
            shard: Shard::WHOLE,
            only: Vec::new(),
            focus: None,
            properties: Vec::new(),
            laws_only: false,
            strict: false,
            fail_fast: false,
            campaign: false,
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

    /// Checks on these real jars and folders, in place of generated ones. `lib/*` stands for the jars in `lib`.
    /// They are only read, and none of their code runs.
    pub fn jars<P: Into<PathBuf>>(self, path: impl IntoIterator<Item = P>) -> Self {
        Self { jars: path.into_iter().map(Into::into).collect(), ..self }
    }

    /// Like [`Check::jars`], for the path of the subject's parent.
    pub fn parent_jars<P: Into<PathBuf>>(self, path: impl IntoIterator<Item = P>) -> Self {
        Self { parent_jars: path.into_iter().map(Into::into).collect(), ..self }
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

    /// Adds a rule of your own, as a `must`. `law` sees each call on the subject's loaders; [`crate::property`] has
    /// the terms for it. `id` is `family/name`, and `statement` says in a sentence what must hold.
    ///
    /// ```
    /// use loadercheck::property::{expect, only_if};
    /// use loadercheck::{Check, Status, Subject, reference::Order};
    ///
    /// let check = Check::new(Subject::reference(Order::ParentFirst)).cases(64);
    /// let check = check.property("ours/no-default-package", "Every class has a package.", |call| {
    ///     only_if(call.is_search())?;
    ///     expect(call.class()?.name.contains('.'), "ClassNotFoundException")
    /// });
    /// assert_ne!(check.run()?.rule("ours/no-default-package").unwrap().status, Status::NotExercised);
    /// # Ok::<(), loadercheck::Error>(())
    /// ```
    pub fn property(
        mut self,
        id: &'static str,
        statement: &'static str,
        law: impl Fn(Call<'_>) -> Option<Verdict> + Send + Sync + 'static,
    ) -> Self {
        self.properties.push(rules::property(id, statement, Box::leak(Box::new(law))));
        self
    }

    /// Switches the model's predictions off, to show what the laws catch by themselves.
    #[doc(hidden)]
    pub fn laws_only(self) -> Self {
        Self { laws_only: true, ..self }
    }

    /// Ours and the user's, selected or not.
    pub(crate) fn rules(&self) -> Vec<&'static Rule> {
        rules::with_properties(&self.properties)
    }

    pub(crate) fn judge(&self, target: &Target) -> Judge {
        let judge = Judge::new(target).with_properties(&self.properties);
        if self.laws_only { judge.without_predictions() } else { judge }
    }

    /// Lets a broken `should` fail the run too.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Stops at the first finding that fails the run.
    pub fn fail_fast(self, fail_fast: bool) -> Self {
        Self { fail_fast, ..self }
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
}
