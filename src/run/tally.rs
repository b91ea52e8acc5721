//! Counts what a run exercised.

use enumset::EnumSet;

use crate::history::{Answer, ClassInfo, Definer, History};
use crate::model::Case;
use crate::rules::{RULES, Rule, Verdict};

#[derive(Clone, Debug)]
pub struct Tally {
    pub scenarios: u64,
    pub operations: u64,
    pub definitions: u64,
    /// For each rule, the scenarios in which it held, and those in which it did not.
    pub rules: Vec<[u64; 2]>,
}

impl Default for Tally {
    fn default() -> Self {
        Self { scenarios: 0, operations: 0, definitions: 0, rules: vec![<_>::default(); RULES.len()] }
    }
}

impl Tally {
    pub fn count(&mut self, history: &History, cases: &[Case]) {
        self.scenarios += 1;
        self.operations += history.observations.iter().filter(|seen| !seen.unsupported).count() as u64;
        let mut defined = foldhash::HashSet::default();
        for answer in history.observations.iter().flat_map(|seen| &seen.loads) {
            if let Answer::Class(info) = answer {
                note_definitions(info, &mut defined);
            }
        }
        self.definitions += defined.len() as u64;
        let aspects = cases.iter().map(|case| case.aspect).collect();
        let facts = cases.iter().fold(EnumSet::new(), |facts, case| facts | case.facts);
        let deviates = cases.iter().any(|case| case.deviation.is_some());
        for (rule, [held, violated]) in RULES.iter().zip(&mut self.rules) {
            if rule.check.may_apply(aspects, facts) {
                let some_case_is = |verdict| cases.iter().any(|case| rule.check.verdict(case) == verdict);
                *held += u64::from(some_case_is(Verdict::Held));
                *violated += u64::from(deviates && some_case_is(Verdict::Violated));
            }
        }
    }

    /// The scenarios in which `rule` held, and those in which it did not.
    pub fn of(&self, rule: &Rule) -> [u64; 2] {
        let position = RULES.iter().position(|each| each.id == rule.id).expect("every rule is registered");
        self.rules[position]
    }

    /// Whether `rule` failed so often that what held of it says little.
    pub fn is_hidden(&self, rule: &Rule) -> bool {
        let [held, violated] = self.of(rule);
        violated > 0 && violated >= held
    }

    /// Takes back `scenarios` that had `case`, which was a silence that ended once it was waited out.
    pub fn withdraw(&mut self, case: &Case, scenarios: u64) {
        for (rule, [_, violated]) in RULES.iter().zip(&mut self.rules) {
            *violated -= if rule.check.verdict(case) == Verdict::Violated { scenarios } else { 0 };
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.scenarios += other.scenarios;
        self.operations += other.operations;
        self.definitions += other.definitions;
        for (ours, theirs) in self.rules.iter_mut().flatten().zip(other.rules.iter().flatten()) {
            *ours += theirs;
        }
    }
}

fn note_definitions(info: &ClassInfo, defined: &mut foldhash::HashSet<u32>) {
    if matches!(info.definer, Definer::Loader(_) | Definer::Other(_)) && !info.name.starts_with('[') {
        defined.insert(info.id);
    }
    info.supers.iter().for_each(|each| note_definitions(each, defined));
}
