//! What a rule's result means for its run, and the grouping of results that every file format shares.

use super::data::{Counterexample, Report, RuleResult, Status};

/// Finer than [`Status`], which does not say whether a finding fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Failed,
    /// A broken `should`, in a run that is not strict.
    Warning,
    Accepted,
    Passed,
    NotExercised,
    Skipped,
}

impl From<Status> for Standing {
    fn from(status: Status) -> Self {
        match status {
            Status::Failed => Self::Failed,
            Status::Passed => Self::Passed,
            Status::NotExercised => Self::NotExercised,
            Status::Skipped => Self::Skipped,
        }
    }
}

impl Standing {
    pub const ALL: [Self; 6] =
        [Self::Failed, Self::Warning, Self::Accepted, Self::Passed, Self::NotExercised, Self::Skipped];

    pub fn of(report: &Report, result: &RuleResult) -> Self {
        result.counterexample.as_ref().map_or(result.status.into(), |found| Self::of_finding(report, result, found))
    }

    pub fn of_finding(report: &Report, result: &RuleResult, found: &Counterexample) -> Self {
        match found.accepted {
            Some(_) => Self::Accepted,
            None if report.fails_on(result) => Self::Failed,
            None => Self::Warning,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Warning => "warning",
            Self::Accepted => "accepted",
            Self::Passed => "passed",
            Self::NotExercised => "not exercised",
            Self::Skipped => "skipped",
        }
    }

    /// How many of `results` stand like this.
    pub fn count<'a>(self, report: &Report, results: impl IntoIterator<Item = &'a RuleResult>) -> usize {
        results.into_iter().filter(|result| Self::of(report, result) == self).count()
    }
}

/// Such as "12 passed, 1 skipped".
pub fn tally(report: &Report, results: &[RuleResult]) -> String {
    let counts = Standing::ALL.into_iter().map(|standing| (standing.count(report, results), standing.word()));
    counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
}

/// The standing of `result` in words, with its cause.
#[cfg(feature = "cli")]
pub fn explanation(report: &Report, result: &RuleResult) -> String {
    let standing = Standing::of(report, result);
    let cause = match (standing, &result.counterexample) {
        (Standing::Warning, _) => Some("a broken `should`, which --strict would count".to_owned()),
        (Standing::Failed, Some(found)) => Some(format!("expected {}; observed {}", found.expected, found.observed)),
        (_, Some(found)) => found.accepted.clone(),
        (_, None) => result.reason.clone(),
    };
    cause.map_or(standing.word().to_owned(), |cause| format!("{}: {cause}", standing.word()))
}

/// The results of each family. A report from another version may have families that this one lacks.
pub fn families(report: &Report) -> impl Iterator<Item = (&str, &[RuleResult])> {
    fn family(result: &RuleResult) -> &str {
        result.id.split('/').next().unwrap_or_default()
    }
    report.rules.chunk_by(|one, next| family(one) == family(next)).map(|results| (family(&results[0]), results))
}

/// What tells a run from the others in a merged report.
#[cfg(feature = "cli")]
pub fn title(report: &Report) -> String {
    format!("{} on Java {}", report.subject, report.release)
}
