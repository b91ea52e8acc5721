//! The result of a run. Its JSON form is the `--json` file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::causes::{Accounts, Cause, Variant};
use super::shards::Share;
use crate::history::{Definer, Event, Stuck};
use crate::rules::{self, Ground, LIMITS_DECLARED, Level, Symptom};
use crate::scenario::{Scenario, is_default};
use crate::subject::Unreached;

/// What a run found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// The subject's name.
    pub subject: String,
    /// The Java release that it ran on.
    pub release: u16,
    /// What it declared, in words.
    pub profile: String,
    /// The seed of the scenarios.
    pub seed: u64,
    /// Whether a broken `should` fails the run.
    pub strict: bool,
    /// Scenarios run, without shrinking.
    pub scenarios: u64,
    /// Steps run in them.
    pub operations: u64,
    /// Classes seen to be defined in them.
    pub definitions: u64,
    /// The steps that the model did not judge, by the name of the reason. The laws still apply to most of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unjudged: BTreeMap<String, u64>,
    /// From start to end; for a merged report, the sum.
    pub seconds: f64,
    /// What is wrong with the subject, the most serious first.
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// What became of each violation.
    #[serde(default)]
    pub violations: Accounts,
    /// Every selected rule.
    pub rules: Vec<RuleResult>,
    /// With JaCoCo: the loader's code that no scenario has run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unreached: Option<Vec<Unreached>>,
    /// For a run on the user's jars: how they get in each other's way, if they do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conflicts: Option<super::Conflicts>,
    /// What else the reader should know.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// The rules of baseline entries whose witnesses now pass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stale: Vec<String>,
    /// Why the run gave up early. It is then never ok.
    #[serde(default, skip_serializing_if = "is_default")]
    pub incomplete: Vec<String>,
    /// The shards that it stands for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shards: Vec<Share>,
    /// For a merge, the shards that are missing or repeated. It is then never ok.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shard_faults: Vec<String>,
    /// Why its findings could not be saved.
    #[serde(skip)]
    pub unsaved: Option<String>,
    /// For a merge of different subjects or releases, the report of each.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Vec<Report>,
}

/// How one rule fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleResult {
    /// The rule.
    pub id: String,
    /// For a rule of the user's, what must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub statement: Option<String>,
    /// How firmly it is demanded.
    pub level: Level,
    /// What it rests on, for this subject.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ground: Option<Ground>,
    /// The outcome.
    pub status: Status,
    /// The scenarios that put it to the test.
    pub exercised: u64,
    /// The scenarios in which it held.
    pub held: u64,
    /// The scenarios in which it did not, and no other rule's cause explains that.
    pub violated: u64,
    /// The scenarios in which another rule's cause broke it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explained: u64,
    /// The rules of those causes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explained_by: BTreeSet<String>,
    /// Why it was skipped or not exercised, or what explains the violations of one that passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// Its finding; one that is not accepted, if there is one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counterexample: Option<Counterexample>,
    /// Further findings, in which it is broken in other ways.
    #[serde(default, skip_serializing_if = "is_default")]
    pub others: Vec<Counterexample>,
}

/// The outcome of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It was put to the test and held.
    Passed,
    /// It has a finding.
    Failed,
    /// It needs a capability that is absent.
    Skipped,
    /// No scenario put it to the test.
    NotExercised,
}

/// How often a failure showed when its scenario was run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    /// Runs that failed.
    pub failed: u32,
    /// All runs.
    pub runs: u32,
}

/// The smallest scenario that breaks a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// Where the scenario is saved, if the run saves any.
    pub scenario: Option<PathBuf>,
    /// Where its reproducer is saved.
    pub repro: Option<PathBuf>,
    /// Its loaders.
    pub loaders: usize,
    /// Its class files.
    pub classes: usize,
    /// Its steps.
    pub steps: usize,
    /// The guilty step, counting from 1; one past the last is the closing of the loaders.
    pub step: usize,
    pub(crate) symptom: Symptom,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub observed: String,
    /// What `URLClassLoader` does in the same place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stock: Option<String>,
    /// The stack trace of what the loader threw, with its causes, or the stack of each thread of a hang.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stack: Option<String>,
    /// The end of what the loader printed in this scenario.
    #[serde(default, skip_serializing_if = "is_default")]
    pub printed: Option<String>,
    /// The loaders that the request should have reached, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) route: Vec<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) expected_definer: Option<Definer>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) observed_definer: Option<Definer>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) events: Vec<Event>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) stuck: Vec<Stuck>,
    /// Set if it does not show on every run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flaky: Option<Rate>,
    /// Why it does not fail the run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted: Option<String>,
    /// The other rules that its cause breaks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also: Vec<String>,
    /// Further findings that look like the same cause.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<Variant>,
    /// The violations of the search that it and its variants account for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub violations: u64,
    /// For something that the loader does not support: the line under `[capabilities]` that declares it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub declare: Option<String>,
    /// The command that runs it again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replay: Option<String>,
    /// The text of its reproducer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reproducer: Option<String>,
    /// The same as a JUnit test, which is saved beside it.
    #[serde(skip)]
    pub(crate) reproducer_test: Option<String>,
    /// The scenario itself.
    pub content: Scenario,
}

impl Counterexample {
    /// With nothing that is optional. `step` counts from 1.
    pub(crate) fn new(content: Scenario, step: usize, symptom: Symptom, expected: String, observed: String) -> Self {
        Self {
            scenario: None,
            repro: None,
            loaders: content.loaders.len(),
            classes: content.class_count(),
            steps: content.steps.len(),
            step,
            symptom,
            expected,
            observed,
            stock: None,
            stack: None,
            printed: None,
            reproducer_test: None,
            route: Vec::new(),
            expected_definer: None,
            observed_definer: None,
            events: Vec::new(),
            stuck: Vec::new(),
            flaky: None,
            accepted: None,
            also: Vec::new(),
            variants: Vec::new(),
            violations: 0,
            declare: None,
            replay: None,
            reproducer: None,
            content,
        }
    }
}

/// The fields of a [`RuleResult`] that its status follows from.
pub struct Counts {
    pub held: u64,
    pub violated: u64,
    pub explained: u64,
    pub by: BTreeSet<String>,
}

impl RuleResult {
    /// What one of the suite's own rules rests on, in words.
    pub(crate) fn grounds(&self) -> Option<String> {
        rules::find(&self.id).ok().map(|rule| rule.grounds(self.ground.unwrap_or(rule.ground)))
    }

    pub(crate) fn new(
        id: &str,
        level: Level,
        Counts { held, violated, explained, by }: Counts,
        skipped: Option<String>,
        mut found: Vec<Counterexample>,
    ) -> Self {
        found.sort_by_key(|each| {
            (each.accepted.is_some(), each.flaky.is_some(), each.loaders + each.classes + each.steps)
        });
        let causes = by.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let (status, exercised, reason) = match skipped {
            _ if !found.is_empty() => (Status::Failed, held + (violated + explained).max(1), None),
            Some(reason) => (Status::Skipped, 0, Some(reason)),
            None if violated > 0 => (Status::NotExercised, 0, Some("it has violations that were not examined".into())),
            None if !by.is_empty() && explained >= held => {
                (Status::NotExercised, 0, Some(format!("hidden by {causes}")))
            }
            None if explained > 0 => (Status::Passed, held, Some(format!("held wherever {causes} did not break it"))),
            None if held > 0 => (Status::Passed, held, None),
            None => (Status::NotExercised, 0, None),
        };
        let mut found = found.into_iter();
        Self {
            id: id.to_owned(),
            statement: None,
            level,
            ground: None,
            status,
            exercised,
            held,
            violated,
            explained,
            explained_by: by,
            reason,
            counterexample: found.next(),
            others: found.collect(),
        }
    }

    /// What must hold. A report from another version may have rules that this one lacks.
    pub(crate) fn statement(&self) -> Option<&str> {
        self.statement.as_deref().or_else(|| Some(rules::find(&self.id).ok()?.statement))
    }

    /// Its finding, unless that is accepted.
    pub fn open_finding(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref().filter(|finding| finding.accepted.is_none())
    }

    /// All its findings.
    pub fn findings(&self) -> impl Iterator<Item = &Counterexample> {
        self.counterexample.iter().chain(&self.others)
    }
}

impl Report {
    pub(crate) const VERSION: u32 = 1;

    /// The runs that it stands for: its parts, or else itself.
    pub fn runs(&self) -> &[Self] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }

    /// The result of the rule `id`.
    pub fn rule(&self, id: &str) -> Option<&RuleResult> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// The rules that have a finding, accepted or not.
    pub fn failed(&self) -> impl Iterator<Item = &RuleResult> {
        self.rules.iter().filter(|rule| rule.status == Status::Failed)
    }

    /// Whether the finding of `rule` makes the exit code 1.
    pub fn fails_on(&self, rule: &RuleResult) -> bool {
        rule.open_finding().is_some() && (self.strict || rule.level == Level::Must)
    }

    /// Why it does not stand for the whole run that was asked for.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = &String> {
        self.incomplete.iter().chain(&self.shard_faults)
    }

    /// 0 if nothing fails the run, 1 if something does, 2 if nothing was exercised or the run is not whole.
    pub fn exit_code(&self) -> u8 {
        // That a subject neither hung nor died, or that it answered the probes, is no result by itself.
        let telling = |rule: &RuleResult| {
            let is_incidental = rule.id.starts_with("lifecycle/never-") || rule.id == LIMITS_DECLARED.id;
            rule.exercised > 0 && (!is_incidental || self.rules.len() <= 2)
        };
        if self.rules.iter().any(|rule| self.fails_on(rule)) || !self.stale.is_empty() {
            1
        } else if self.rules.iter().any(telling)
            && self.gaps().next().is_none()
            && self.parts.iter().all(|part| part.exit_code() != 2)
        {
            0
        } else {
            2
        }
    }
}
