//! Reads reports back and joins them.

use std::path::Path;

use super::data::{Counterexample, Report, RuleResult, Status};
use crate::input::{FileError, read_limited};
use crate::rules::RULES;

const MAX_REPORT_BYTES: u64 = 64 << 20;
/// Low enough that no sum of counts overflows.
const MAX_COUNT: u64 = 1 << 40;
const MAX_RULES: usize = 1_000;
const MAX_PARTS: usize = 256;
const MAX_EVENTS: usize = 1_000;

impl Report {
    /// Reads a `--json` file.
    ///
    /// # Errors
    /// If it cannot be read or is not a report.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let fault = |line, cause: String| FileError { path: path.to_owned(), line, cause };
        let text = read_limited(path, MAX_REPORT_BYTES)?;
        let parsed = serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}'));
        let report =
            parsed.map_err(|error| fault(Some(error.line()), format!("this is not a loadercheck report: {error}")))?;
        if report.version != Self::VERSION {
            return Err(fault(
                None,
                format!("report version {} is not {}, the one this loadercheck reads", report.version, Self::VERSION),
            ));
        }
        let flaw = report.parts.iter().chain([&report]).find_map(Self::flaw);
        flaw.map_or(Ok(report), |cause| Err(fault(None, cause)))
    }

    /// What no run could have written, and merging or showing could not cope with.
    fn flaw(&self) -> Option<String> {
        let findings = || self.rules.iter().flat_map(RuleResult::findings);
        let mut counts = (self.rules.iter().flat_map(|rule| [rule.exercised, rule.held, rule.violated]))
            .chain([self.scenarios, self.operations, self.definitions, self.seconds as u64])
            .chain(findings().flat_map(|found| [found.loaders, found.classes, found.steps]).map(|count| count as u64));
        if self.parts.iter().any(|part| !part.parts.is_empty()) {
            Some("a part of this report has parts of its own".into())
        } else if self.rules.len() > MAX_RULES || self.parts.len() > MAX_PARTS {
            Some(format!("a report has at most {MAX_RULES} rules and {MAX_PARTS} parts"))
        } else if counts.any(|count| count > MAX_COUNT) || self.seconds < 0.0 {
            Some(format!("a count or a time is not between 0 and {MAX_COUNT}"))
        } else if findings().any(|found| found.events.len().max(found.route.len()) > MAX_EVENTS) {
            Some(format!("a finding has more than {MAX_EVENTS} events or loaders on its route"))
        } else {
            let (_, cause) = findings().find_map(|found| found.content.validate().err())?;
            Some(format!("a finding's scenario is not valid: {cause}"))
        }
    }

    /// Joins shards into one run. Different subjects or releases are also kept apart, as `parts`.
    pub fn merge(reports: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for report in
            reports.into_iter().flat_map(|report| if report.parts.is_empty() { vec![report] } else { report.parts })
        {
            match parts.iter_mut().find(|part| {
                (&part.subject, part.release, &part.profile) == (&report.subject, report.release, &report.profile)
            }) {
                Some(part) => part.absorb(&report),
                None => parts.push(report),
            }
        }
        let mut whole = parts.first()?.clone();
        parts[1..].iter().for_each(|part| whole.absorb(part));
        if parts.len() > 1 {
            let mut names: Vec<_> = parts.iter().map(|part| part.subject.as_str()).collect();
            names.dedup();
            whole.subject = names.join(", ");
            whole.parts = parts;
        }
        Some(whole)
    }

    fn absorb(&mut self, other: &Self) {
        self.scenarios += other.scenarios;
        self.operations += other.operations;
        self.definitions += other.definitions;
        self.seconds += other.seconds;
        self.strict |= other.strict;
        for (ours, theirs) in [(&mut self.notes, &other.notes), (&mut self.stale, &other.stale)] {
            ours.extend(theirs.iter().filter(|each| !ours.contains(each)).cloned().collect::<Vec<_>>());
        }
        for theirs in &other.rules {
            match self.rules.iter_mut().find(|ours| ours.id == theirs.id) {
                Some(ours) => *ours = joined(ours, theirs),
                None => self.rules.push(theirs.clone()),
            }
        }
        self.rules.sort_by_key(|result| RULES.iter().position(|rule| rule.id == result.id));
    }
}

fn joined(ours: &RuleResult, theirs: &RuleResult) -> RuleResult {
    let mut found: Vec<Counterexample> = ours.findings().chain(theirs.findings()).cloned().collect();
    found.sort_by_key(|each| (each.symptom as u8, each.accepted.is_some(), each.loaders + each.classes + each.steps));
    found.dedup_by_key(|each| each.symptom);
    let skipped = ours.reason.clone().filter(|_| ours.status == Status::Skipped && theirs.status == Status::Skipped);
    RuleResult::new(&ours.id, ours.level, ours.held + theirs.held, ours.violated + theirs.violated, skipped, found)
}
