//! The findings of a run: which rule each is charged to, whether it is accepted, and where it is saved.

use std::time::Duration;

use super::baseline::{self, Accepted, DEFAULT_REASON};
use super::check::Check;
use super::counterexample::counterexample;
use super::store::Store;
use super::tally::Tally;
use super::triage::Finding;
use crate::error::{Error, Result};
use crate::model::Aspect;
use crate::profile::Target;
use crate::report::{Counterexample, Report, RuleResult};
use crate::rules::{self, Level, RULES, Rule};

struct Entry {
    rule: &'static Rule,
    finding: Finding,
    counterexample: Counterexample,
}

pub struct Ledger<'a> {
    check: &'a Check,
    pub selected: Vec<&'static Rule>,
    pub store: Option<Store>,
    notes: Vec<String>,
    /// While set, new findings are accepted for this reason: those of one rule, or all.
    pub accepting: Option<(Option<&'static Rule>, String)>,
    entries: Vec<Entry>,
    /// The baseline's entries that still stand.
    baseline: Vec<Accepted>,
    stale: Vec<String>,
}

impl<'a> Ledger<'a> {
    pub fn new(check: &'a Check) -> Result<Self> {
        Ok(Self {
            check,
            selected: rules::select(&check.only).map_err(Error::Usage)?,
            store: check.out.as_ref().map(|out| Store::new(out, &check.subject.name)),
            notes: Vec::new(),
            accepting: None,
            entries: Vec::new(),
            baseline: Vec::new(),
            stale: Vec::new(),
        })
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }

    fn is_selected(&self, rule: &Rule) -> bool {
        self.selected.iter().any(|selected| selected.id == rule.id)
    }

    /// The likeliest cause, if it is selected. A breach of a `must` is not dropped for being
    /// outside the selection while it breaks a rule inside, and nor is a hang or a crash.
    fn charge(&self, finding: &Finding) -> Option<&'static Rule> {
        let case = &finding.witness.case;
        let likeliest = rules::broken_by(case).next()?;
        if self.is_selected(likeliest) || matches!(case.aspect, Aspect::Termination | Aspect::Survival) {
            return Some(likeliest);
        }
        rules::broken_by(case).find(|rule| likeliest.level == Level::Must && self.is_selected(rule))
    }

    /// Saves a finding, unless one of the same rule and symptom is there.
    pub fn enter(&mut self, finding: Finding, target: &Target) -> Result<()> {
        let Some(rule) = self.charge(&finding) else { return Ok(()) };
        if finding.stock_is_wrong
            && self.check.subject.jvm.as_ref().is_some_and(|jvm| jvm.class != "java.net.URLClassLoader")
        {
            let saved =
                self.store.as_ref().map(|store| store.save("jdk-fault", &finding.witness.scenario)).transpose()?;
            let place = saved.map(|path| format!(": {}", path.display())).unwrap_or_default();
            self.note(&format!("Not charged, since URLClassLoader breaks {} in the same place{place}", rule.id));
            return Ok(());
        }
        let same =
            |entry: &Entry| entry.rule.id == rule.id && entry.finding.signature.symptom == finding.signature.symptom;
        if self.entries.iter().any(same) {
            return Ok(());
        }
        let mut counterexample = counterexample(self.check, target, self.store.as_ref(), rule, &finding)?;
        counterexample.accepted = match &self.accepting {
            Some((only, reason)) if only.is_none_or(|only| only.id == rule.id || !self.is_selected(only)) => {
                Some(reason.clone())
            }
            _ => None,
        };
        // An earlier finding that this one explains was the same cause with something needless in it.
        self.entries.retain(|entry| {
            entry.counterexample.accepted.is_some() || !finding.signature.explains(&entry.finding.signature)
        });
        self.entries.push(Entry { rule, finding, counterexample });
        Ok(())
    }

    /// Records what became of a baseline's entry once its witness has run.
    pub fn settle(&mut self, entry: Accepted, stale: bool) {
        if stale { self.stale.push(entry.rule.id.to_owned()) } else { self.baseline.push(entry) }
    }

    fn open(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.counterexample.accepted.is_none())
    }

    pub fn open_findings(&self) -> usize {
        self.open().count()
    }

    pub fn has_finding(&self, aspect: Aspect) -> bool {
        self.entries.iter().any(|entry| entry.finding.signature.aspect == aspect)
    }

    pub fn fails_the_run(&self) -> bool {
        let awaited = |entry: &&Entry| self.check.stop_at.as_ref().is_none_or(|rule| rule == entry.rule.id);
        !self.check.write_baseline
            && self.open().filter(awaited).any(|entry| self.check.strict || entry.rule.level == Level::Must)
    }

    pub fn report(mut self, target: &Target, tally: &Tally, elapsed: Duration) -> Result<Report> {
        if let Some(path) = self.check.baseline.as_ref().filter(|_| self.check.write_baseline) {
            for entry in self.entries.iter_mut().filter(|entry| entry.counterexample.accepted.is_none()) {
                entry.counterexample.accepted = Some(DEFAULT_REASON.into());
                self.baseline.push(Accepted {
                    rule: entry.rule,
                    reason: DEFAULT_REASON.into(),
                    witness: entry.finding.witness.scenario.clone(),
                });
            }
            baseline::write(path, &self.baseline)?;
            self.stale.clear();
            self.notes.push(format!("Wrote {} accepted finding(s) to {}.", self.baseline.len(), path.display()));
        }
        let result = |(rule, &[held, violated]): (&&'static Rule, &[u64; 2])| {
            let found: Vec<_> = self
                .entries
                .iter()
                .filter(|entry| entry.rule.id == rule.id)
                .map(|entry| entry.counterexample.clone())
                .collect();
            let missing: Vec<_> =
                rules::missing(rule, target).iter().map(|capability| capability.to_string()).collect();
            let skipped = (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")));
            (self.is_selected(rule) || !found.is_empty())
                .then(|| RuleResult::new(rule.id, rule.level, held, violated, skipped, found))
        };
        Ok(Report {
            version: Report::VERSION,
            subject: self.check.subject.name.clone(),
            release: target.release,
            profile: target.profile.to_string(),
            seed: self.check.seed,
            strict: self.check.strict,
            scenarios: tally.scenarios,
            operations: tally.operations,
            definitions: tally.definitions,
            seconds: elapsed.as_secs_f64(),
            rules: RULES.iter().zip(&tally.rules).filter_map(result).collect(),
            notes: self.notes,
            stale: self.stale,
            parts: Vec::new(),
        })
    }
}
