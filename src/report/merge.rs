//! Reads reports back and joins them.

use std::path::Path;

use super::causes::Variant;
use super::data::{Counterexample, Counts, Report, RuleResult, Status};
use super::shards;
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
        flaw.map_or(Ok(report.with_causes()), |cause| Err(fault(None, cause)))
    }

    /// What no run could have written, and merging or showing could not cope with.
    fn flaw(&self) -> Option<String> {
        let findings = || self.rules.iter().flat_map(RuleResult::findings);
        let mut counts = (self
            .rules
            .iter()
            .flat_map(|rule| [rule.exercised, rule.held, rule.violated, rule.explained]))
        .chain(self.violations.parts().map(|(count, _)| count))
        .chain(findings().map(|found| found.violations))
        .chain(self.unjudged.values().copied())
        .chain([self.scenarios, self.operations, self.definitions, self.violations.seen, self.seconds as u64])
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
            let variants = findings().flat_map(|found| &found.variants).map(|variant| &variant.content);
            let (_, cause) =
                findings().map(|found| &found.content).chain(variants).find_map(|each| each.validate().err())?;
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
                Some(part) => part.absorb_shard(report),
                None => parts.push(report),
            }
        }
        parts.iter_mut().for_each(|part| part.shard_faults = shards::faults(&part.shards));
        let parts: Vec<_> = parts.into_iter().map(Self::with_causes).collect();
        let mut whole = parts.first()?.clone();
        parts[1..].iter().for_each(|part| whole.absorb(part));
        if parts.len() > 1 {
            let mut names: Vec<_> = parts.iter().map(|part| part.subject.as_str()).collect();
            names.dedup();
            whole.subject = names.join(", ");
            whole.parts = parts;
        }
        Some(whole.with_causes())
    }

    /// A shard that is already there adds its findings, and none of its counts.
    fn absorb_shard(&mut self, mut other: Self) {
        let is_known = |theirs| self.shards.iter().any(|ours| ours.repeats(theirs));
        if !other.shards.is_empty() && other.shards.iter().all(is_known) {
            (other.scenarios, other.operations, other.definitions, other.seconds) = (0, 0, 0, 0.0);
            other.violations = <_>::default();
            other.unjudged.clear();
            for rule in &mut other.rules {
                (rule.held, rule.violated, rule.explained) = (0, 0, 0);
                rule.counterexample.iter_mut().chain(&mut rule.others).for_each(|found| found.violations = 0);
            }
        }
        self.absorb(&other);
        self.shards.extend(other.shards);
    }

    fn absorb(&mut self, other: &Self) {
        self.scenarios += other.scenarios;
        self.operations += other.operations;
        self.definitions += other.definitions;
        other.unjudged.iter().for_each(|(reason, steps)| *self.unjudged.entry(reason.clone()).or_default() += steps);
        self.seconds += other.seconds;
        self.strict |= other.strict;
        self.unreached = match (self.unreached.take(), &other.unreached) {
            (Some(ours), Some(theirs)) => Some(ours.iter().filter_map(|method| method.also_in(theirs)).collect()),
            (ours, theirs) => ours.or_else(|| theirs.clone()),
        };
        self.violations.add(&other.violations);
        for (ours, theirs) in [
            (&mut self.notes, &other.notes),
            (&mut self.stale, &other.stale),
            (&mut self.incomplete, &other.incomplete),
            (&mut self.shard_faults, &other.shard_faults),
        ] {
            ours.extend(theirs.iter().filter(|each| !ours.contains(each)).cloned().collect::<Vec<_>>());
        }
        for theirs in &other.rules {
            match self.rules.iter_mut().find(|ours| ours.id == theirs.id) {
                Some(ours) => *ours = joined(ours, theirs),
                None => self.rules.push(theirs.clone()),
            }
        }
        // A user's rule goes after the last of ours in its family, or else at the end.
        self.rules.sort_by_cached_key(|result| {
            let last_of_family = RULES.iter().rposition(|rule| result.id.split('/').next() == Some(rule.family()));
            let own_place = RULES.iter().position(|rule| rule.id == result.id);
            (last_of_family.unwrap_or(usize::MAX), own_place.unwrap_or(usize::MAX), result.id.clone())
        });
    }
}

fn joined(ours: &RuleResult, theirs: &RuleResult) -> RuleResult {
    let mut found: Vec<Counterexample> = ours.findings().cloned().collect();
    for other in theirs.findings() {
        let is_alike = |own: &Counterexample| {
            (own.symptom, own.accepted.is_some(), &own.declare)
                == (other.symptom, other.accepted.is_some(), &other.declare)
        };
        let same = ours.findings().position(|own| is_alike(own) && own.content == other.content);
        // Two shards may shrink one cause to different scenarios. Where each has just one such, they are shown as one.
        let are_single = [ours, theirs].iter().all(|side| side.findings().filter(|each| is_alike(each)).count() == 1);
        match same.or_else(|| ours.findings().position(|own| are_single && is_alike(own))) {
            Some(position) => fold(&mut found[position], other, &ours.id),
            None => found.push(other.clone()),
        }
    }
    let skipped = ours.reason.clone().filter(|_| ours.status == Status::Skipped && theirs.status == Status::Skipped);
    let counts = Counts {
        held: ours.held + theirs.held,
        violated: ours.violated + theirs.violated,
        explained: ours.explained + theirs.explained,
        by: &ours.explained_by | &theirs.explained_by,
    };
    RuleResult {
        statement: ours.statement.clone(),
        ground: ours.ground.or(theirs.ground),
        ..RuleResult::new(&ours.id, ours.level, counts, skipped, found)
    }
}

fn fold(own: &mut Counterexample, other: &Counterexample, rule: &str) {
    own.violations += other.violations;
    own.also.extend(other.also.iter().filter(|rule| !own.also.contains(rule)).cloned().collect::<Vec<_>>());
    for variant in std::iter::once(Variant::of(rule, other)).chain(other.variants.iter().cloned()) {
        if variant.content != own.content && own.variants.iter().all(|known| known.content != variant.content) {
            own.variants.push(variant);
        }
    }
}
