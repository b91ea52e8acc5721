//! A report's causes, and its account of the violations that they stand for.

use std::cmp::Reverse;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::data::{Counterexample, Report, RuleResult};
use crate::rules::{Ground, Level};
use crate::scenario::{Scenario, is_default};

/// One thing that is wrong with the subject. Its finding in full is under its rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// The rule that it is charged to.
    pub rule: String,
    /// The other rules that it breaks.
    pub also: Vec<String>,
    /// How firmly its rule is demanded.
    pub level: Level,
    /// What its rule rests on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ground: Option<Ground>,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub observed: String,
    /// The violations of the search that it accounts for.
    pub violations: u64,
    /// Why it does not fail the run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted: Option<String>,
    /// Where its scenario is saved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenario: Option<PathBuf>,
}

/// A further finding that looks like the same cause, with another trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variant {
    /// The rule that it breaks.
    pub rule: String,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub observed: String,
    /// Where its scenario is saved, if the run saves any.
    pub scenario: Option<PathBuf>,
    /// The scenario itself.
    pub content: Scenario,
}

impl Variant {
    pub(crate) fn of(rule: &str, found: &Counterexample) -> Self {
        let Counterexample { expected, observed, scenario, content, .. } = found.clone();
        Self { rule: rule.to_owned(), expected, observed, scenario, content }
    }
}

/// What became of every violation of a search. The other counts add up to `seen`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accounts {
    /// All of them.
    pub seen: u64,
    /// One for each finding that is not accepted.
    pub findings: u64,
    /// Those that have the trigger of such a finding, or follow from one.
    pub duplicates: u64,
    /// Those of accepted findings, and of the JDK's own faults.
    pub accepted: u64,
    /// Those that hardly ever showed again. They count as findings.
    pub unconfirmed: u64,
    /// Those of findings outside the selected rules.
    pub unselected: u64,
    /// Those that were left when the run stopped at its first finding.
    pub unexamined: u64,
}

impl Accounts {
    /// Each count but `seen`, with its word.
    pub(super) fn parts(&self) -> [(u64, &'static str); 6] {
        [
            (self.findings, "shrunk to findings"),
            (self.duplicates, "duplicates"),
            (self.accepted, "accepted"),
            (self.unconfirmed, "unconfirmed"),
            (self.unselected, "of other rules"),
            (self.unexamined, "not examined"),
        ]
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.seen += other.seen;
        self.findings += other.findings;
        self.duplicates += other.duplicates;
        self.accepted += other.accepted;
        self.unconfirmed += other.unconfirmed;
        self.unselected += other.unselected;
        self.unexamined += other.unexamined;
    }
}

impl Report {
    /// The finding of each cause with its rule, the most serious first.
    pub(crate) fn findings(&self) -> Vec<(&RuleResult, &Counterexample)> {
        let mut all: Vec<_> =
            self.rules.iter().flat_map(|result| result.findings().map(move |found| (result, found))).collect();
        all.sort_by_key(|(result, found)| {
            (found.accepted.is_some(), Reverse(result.level), found.declare.is_some(), found.flaky.is_some())
        });
        all
    }

    /// With `causes` worked out from the findings.
    pub(crate) fn with_causes(self) -> Self {
        let cause = |(result, found): (&RuleResult, &Counterexample)| Cause {
            rule: result.id.clone(),
            also: found.also.clone(),
            level: result.level,
            ground: result.ground,
            expected: found.expected.clone(),
            observed: found.observed.clone(),
            violations: found.violations,
            accepted: found.accepted.clone(),
            scenario: found.scenario.clone(),
        };
        Self { causes: self.findings().into_iter().map(cause).collect(), ..self }
    }
}
