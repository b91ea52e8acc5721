//! The disposition of a run's findings: which are accepted, which count, and which violations each accounts for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::baseline::{self, DEFAULT_REASON};
use super::check::Check;
use super::counterexample::{counterexample, of_limit};
use super::search::Sample;
use super::store::Store;
use super::tally::Tally;
use super::trials::Stock;
use crate::error::{Error, Result};
use crate::history::Evidence;
use crate::probe::Limits;
use crate::profile::Target;
use crate::report::{Accounts, Conflicts, Counterexample, Counts, Report, RuleResult, Share, Variant};
use crate::rules::{self, LIMITS_DECLARED, Level, RULES, Rule};
use crate::triage::{Finding, Fingerprint, Recurrence, Violation, group};

/// What the run knows of the finding at the same position in triage.
struct Entry {
    rule: &'static Rule,
    counterexample: Counterexample,
    /// `URLClassLoader` does the same, so no subject is charged.
    is_jdks: bool,
    /// It counts even if it hides no selected rule.
    is_selected: bool,
}

pub struct Ledger<'a> {
    check: &'a Check,
    pub selected: Vec<&'static Rule>,
    pub store: Option<Store>,
    pub limits: Limits,
    /// Why the run cannot be called ok.
    pub incomplete: Vec<String>,
    pub share: Option<Share>,
    pub conflicts: Option<Conflicts>,
    notes: Vec<String>,
    /// Why a finding could not be saved.
    unsaved: Option<String>,
    entries: Vec<Entry>,
    /// Accepted failures that cannot be repeated, with their reasons.
    rare: Vec<(Fingerprint, String)>,
    /// The violations of the search, by their finding; `None` for those that it stopped before examining.
    violations: HashMap<Option<usize>, u64>,
    /// The scenarios in which they broke each rule.
    scenarios: HashMap<(Option<usize>, &'static str), u64>,
    /// The same for this round, by each scenario's place.
    round: HashSet<(Option<usize>, &'static str, u64)>,
    /// The baseline's entries that still stand.
    baseline: Vec<baseline::Entry>,
    stale: Vec<String>,
}

impl<'a> Ledger<'a> {
    pub fn new(check: &'a Check) -> Result<Self> {
        let known = check.rules();
        rules::validate_ids(&known).map_err(Error::Usage)?;
        Ok(Self {
            check,
            selected: rules::select(&known, &check.only).map_err(Error::Usage)?,
            store: check.out.as_ref().map(|out| Store::new(out, &check.subject.name)),
            limits: Limits::default(),
            incomplete: Vec::new(),
            share: None,
            conflicts: None,
            notes: Vec::new(),
            unsaved: None,
            entries: Vec::new(),
            rare: Vec::new(),
            violations: HashMap::default(),
            scenarios: HashMap::default(),
            round: HashSet::default(),
            baseline: Vec::new(),
            stale: Vec::new(),
        })
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn is_selected(&self, rule: &Rule) -> bool {
        self.selected.iter().any(|selected| selected.id == rule.id)
    }

    /// A finding is reported even if it cannot be saved.
    fn saving<T>(&mut self, save: impl FnOnce(&Store) -> Result<T>) -> Option<T> {
        let advice = |error| format!("findings were not saved: {error}; name a folder that can be written with --out");
        save(self.store.as_ref()?).map_err(|error| _ = self.unsaved.get_or_insert(advice(error))).ok()
    }

    pub fn save_unshrunk(&mut self, violation: &Violation) -> Option<PathBuf> {
        self.saving(|store| store.save_unshrunk(&violation.scenario))
    }

    pub fn accept_rare(&mut self, fingerprint: Fingerprint, reason: &str) {
        self.rare.push((fingerprint, reason.to_owned()));
    }

    /// Saves the next finding of triage.
    pub fn enter(
        &mut self,
        finding: &Finding,
        target: &Target,
        stock: Option<Stock>,
        evidence: Option<Evidence>,
        accepted: Option<&str>,
    ) -> Result<()> {
        let (check, rule) = (self.check, finding.rule);
        let is_jdks = stock.as_ref().is_some_and(|stock| stock.is_wrong)
            && check.subject.jvm.as_ref().is_some_and(|jvm| jvm.class != "java.net.URLClassLoader");
        let mut found = counterexample(check, target, finding, stock.map(|stock| stock.words), evidence)?;
        let rare = self.rare.iter().find(|(fingerprint, _)| fingerprint.covers_rare(finding));
        found.accepted = accepted.or(rare.map(|(_, reason)| reason.as_str())).map(str::to_owned);
        if is_jdks {
            let saved = self.saving(|store| store.save("jdk-fault", &found.content));
            let place = saved.map(|path| format!(": {}", path.display())).unwrap_or_default();
            self.note(format!("Not charged, since URLClassLoader breaks {} in the same place{place}", rule.id));
        } else {
            self.saving(|store| store.save_finding(check, target, finding, &mut found));
        }
        // A breach of a `must` is not dropped for being charged outside the selection, and nor is a hang or a crash.
        let is_selected = self.is_selected(rule)
            || finding.trigger.failure.is_fatal()
            || rule.level == Level::Must && rules::broken_by(&finding.witness.case).any(|rule| self.is_selected(rule));
        if is_selected && !is_jdks && found.accepted.is_none() {
            let first_line = |text: &str| format!("{:.100}", text.lines().next().unwrap_or_default());
            let news = format!(
                "found {}: expected {}; observed {}",
                rule.id,
                first_line(&found.expected),
                first_line(&found.observed)
            );
            check.progress.news.lock().push(news);
        }
        self.entries.push(Entry { rule, counterexample: found, is_jdks, is_selected });
        Ok(())
    }

    /// Puts the violations of `sample` down to a finding, or with `None`, to the run having stopped first.
    pub fn count(&mut self, sample: &Sample, finding: Option<usize>) {
        *self.violations.entry(finding).or_default() += sample.occurrences.len() as u64;
        for rule in rules::broken_by(&sample.violation.case) {
            self.round.extend(sample.occurrences.iter().map(|&scenario| (finding, rule.id, scenario)));
        }
    }

    pub fn end_round(&mut self) {
        self.round.drain().for_each(|(finding, rule, _)| *self.scenarios.entry((finding, rule)).or_default() += 1);
    }

    /// Records what became of a baseline's entry once its witness has run.
    pub fn settle(&mut self, entry: baseline::Entry, stale: bool) {
        if stale { self.stale.push(entry.rule.id.to_owned()) } else { self.baseline.push(entry) }
    }

    fn open(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.counterexample.accepted.is_none() && !entry.is_jdks)
    }

    pub fn open_findings(&self) -> usize {
        self.open().filter(|entry| entry.is_selected).count()
    }

    pub fn fails_the_run(&self) -> bool {
        let fails = |entry: &Entry| entry.is_selected && (self.check.strict || entry.rule.level == Level::Must);
        !self.check.write_baseline && self.open().any(fails)
    }

    fn broke(&self, finding: Option<usize>, rule: &Rule) -> u64 {
        self.scenarios.get(&(finding, rule.id)).copied().unwrap_or(0)
    }

    /// The findings that the report shows: those of selected rules, and those that hide one.
    fn shown(&self, tally: &Tally) -> Vec<usize> {
        let hidden: Vec<_> = self.selected.iter().filter(|rule| tally.is_hidden(rule)).collect();
        let counts = |&position: &usize| {
            let entry = &self.entries[position];
            !entry.is_jdks && (entry.is_selected || hidden.iter().any(|rule| self.broke(Some(position), rule) > 0))
        };
        (0..self.entries.len()).filter(counts).collect()
    }

    /// One finding for each limit that the profile does not declare.
    fn limit_findings(&self) -> Vec<Counterexample> {
        let found = self.limits.found.iter().filter(|_| self.is_selected(LIMITS_DECLARED)).map(|limit| {
            let entry = self.baseline.iter().find(|entry| entry.lacks == Some(limit.capability));
            Counterexample { accepted: entry.map(|entry| entry.reason.clone()), ..of_limit(limit) }
        });
        found.collect()
    }

    /// Accepts every finding that is shown.
    fn write_baseline(&mut self, path: &std::path::Path, findings: &[Finding], shown: &[usize]) -> Result<()> {
        for (limit, found) in self.limits.found.iter().zip(self.limit_findings()) {
            self.baseline.extend(found.accepted.is_none().then(|| baseline::Entry::of_limit(limit)));
        }
        for &position in shown {
            let accepted = &mut self.entries[position].counterexample.accepted;
            if accepted.is_none() {
                *accepted = Some(DEFAULT_REASON.into());
                self.baseline.push(baseline::Entry::of(&findings[position]));
            }
        }
        baseline::write(path, &self.baseline)?;
        self.stale.clear();
        self.notes.push(format!("Wrote {} accepted finding(s) to {}.", self.baseline.len(), path.display()));
        Ok(())
    }

    /// The findings at `shown`, cause by cause.
    fn causes(&self, findings: &[Finding], shown: &[usize]) -> Vec<Vec<usize>> {
        let standing = |place: usize| {
            let entry = &self.entries[shown[place]];
            // A user's rule is nobody else's consequence.
            let property = findings[shown[place]].trigger.failure.property;
            (entry.rule.level, (entry.counterexample.accepted.is_some(), property))
        };
        let members: Vec<_> = shown.iter().map(|&position| &findings[position]).collect();
        let causes = group(&members, |head, other| {
            standing(head).0 >= standing(other).0 && standing(head).1 == standing(other).1
        });
        causes.into_iter().map(|cause| cause.into_iter().map(|place| shown[place]).collect()).collect()
    }

    /// The first finding of a cause, with the others beneath it.
    fn counterexample(&self, findings: &[Finding], cause: &[usize]) -> Counterexample {
        let first = &self.entries[cause[0]];
        let broken = cause.iter().flat_map(|&each| findings[each].consequences.iter().chain([&findings[each].rule]));
        let broken: HashSet<_> = broken.map(|rule| rule.id).filter(|id| *id != first.rule.id).collect();
        let variant = |&each: &usize| Variant::of(self.entries[each].rule.id, &self.entries[each].counterexample);
        Counterexample {
            also: RULES.iter().filter(|rule| broken.contains(rule.id)).map(|rule| rule.id.to_owned()).collect(),
            variants: cause[1..].iter().map(variant).collect(),
            violations: cause.iter().filter_map(|&each| self.violations.get(&Some(each))).sum(),
            ..first.counterexample.clone()
        }
    }

    fn accounts(&self, findings: &[Finding], shown: &[usize]) -> Accounts {
        let mut accounts = Accounts::default();
        for (&finding, &count) in self.violations.iter().filter(|(_, count)| **count > 0) {
            accounts.seen += count;
            match finding.map(|position| (position, &self.entries[position])) {
                None => accounts.unexamined += count,
                Some((_, entry)) if entry.is_jdks || entry.counterexample.accepted.is_some() => {
                    accounts.accepted += count
                }
                Some((position, _)) if !shown.contains(&position) => accounts.unselected += count,
                Some((position, _)) if findings[position].recurrence == Recurrence::Rarely => {
                    accounts.unconfirmed += count
                }
                Some(_) => {
                    (accounts.findings, accounts.duplicates) = (accounts.findings + 1, accounts.duplicates + count - 1)
                }
            }
        }
        accounts
    }

    pub fn report(mut self, findings: &[Finding], target: &Target, tally: &Tally, elapsed: Duration) -> Result<Report> {
        // The findings must not be lost for want of this.
        let unreached =
            self.check.subject.jvm.as_ref().map_or(Ok(None), |jvm| jvm.unreached()).unwrap_or_else(|error| {
                self.notes.push(format!("{error}."));
                None
            });
        let shown = self.shown(tally);
        if let Some(path) = self.check.baseline.as_ref().filter(|_| self.check.write_baseline) {
            self.write_baseline(path, findings, &shown)?;
        }
        let causes = self.causes(findings, &shown);
        // A finding that is not shown stands for its own cause.
        let mut charged: BTreeMap<_, _> = self.entries.iter().map(|entry| entry.rule.id).enumerate().collect();
        charged
            .extend(causes.iter().flat_map(|cause| cause.iter().map(|&each| (each, self.entries[cause[0]].rule.id))));
        let result = |rule: &&'static Rule| {
            let own = causes.iter().filter(|cause| charged[&cause[0]] == rule.id);
            let mut found: Vec<_> = own.map(|cause| self.counterexample(findings, cause)).collect();
            let [mut held, broken] = tally.of(rule);
            if rule.id == LIMITS_DECLARED.id {
                found.extend(self.limit_findings());
                held += self.limits.ruled_out.len() as u64;
            }
            let is_own = |position: usize| charged[&position] == rule.id && !self.entries[position].is_jdks;
            let own = (0..self.entries.len()).filter(|&each| is_own(each)).map(Some).chain([None]);
            let violated = own.map(|finding| self.broke(finding, rule)).sum::<u64>().min(broken);
            // The search goes around a hang or a crash, and so around the rules that are about its trigger.
            let is_avoided = |finding: &Finding| {
                held == 0 && finding.trigger.failure.is_fatal() && rule.check.is_about(finding.witness.case.facts)
            };
            let hides = |each: usize| self.broke(Some(each), rule) > 0 || is_avoided(&findings[each]);
            let others = (0..self.entries.len()).filter(|&each| !is_own(each) && hides(each));
            let blamed = others.map(|each| if self.entries[each].is_jdks { "the JDK" } else { charged[&each] });
            let missing: Vec<_> =
                rules::missing(rule, target).iter().map(|capability| capability.to_string()).collect();
            let skipped = (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")));
            let counts =
                Counts { held, violated, explained: broken - violated, by: blamed.map(str::to_owned).collect() };
            let statement = self.check.properties.contains(rule).then(|| rule.statement.to_owned());
            (self.is_selected(rule) || !found.is_empty()).then(|| RuleResult {
                statement,
                ground: Some(rule.ground.for_subject(target)),
                ..RuleResult::new(rule.id, rule.level, counts, skipped, found)
            })
        };
        let report = Report {
            version: Report::VERSION,
            subject: self.check.subject.name.clone(),
            release: target.release,
            profile: target.profile.to_string(),
            seed: self.check.seed,
            strict: self.check.strict,
            scenarios: tally.scenarios,
            operations: tally.operations,
            definitions: tally.definitions,
            unjudged: tally.unjudged.iter().map(|(reason, steps)| (reason.to_string(), *steps)).collect(),
            seconds: elapsed.as_secs_f64(),
            causes: Vec::new(),
            violations: self.accounts(findings, &shown),
            rules: self.check.rules().iter().filter_map(result).collect(),
            unreached,
            conflicts: self.conflicts,
            notes: self.notes,
            stale: self.stale,
            incomplete: self.incomplete,
            shards: self.share.into_iter().collect(),
            shard_faults: Vec::new(),
            unsaved: self.unsaved,
            parts: Vec::new(),
        };
        Ok(report.with_causes())
    }
}
