//! Counts what a run exercised.

use crate::history::{Answer, ClassInfo, Definer, History};
use crate::model::Case;
use crate::rules::{RULES, Rule, Verdict, about};

#[derive(Clone, Debug)]
pub struct Tally {
    pub scenarios: u64,
    pub operations: u64,
    pub definitions: u64,
    /// For each rule, the scenarios in which it held, and those in which it did not.
    pub rules: Vec<[Count; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub scenarios: u64,
    /// The last scenario that was counted.
    stamp: u64,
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
        for case in cases {
            for (position, rule) in about(case.aspect) {
                let verdict = rule.check.verdict(case);
                let count = &mut self.rules[*position][usize::from(verdict == Verdict::Violated)];
                if verdict != Verdict::NotExercised && count.stamp != self.scenarios {
                    *count = Count { scenarios: count.scenarios + 1, stamp: self.scenarios };
                }
            }
        }
    }

    /// The scenarios in which `rule` held, and those in which it did not.
    pub fn of(&self, rule: &Rule) -> [u64; 2] {
        let position = RULES.iter().position(|each| each.id == rule.id).expect("every rule is registered");
        self.rules[position].map(|count| count.scenarios)
    }

    pub fn add(&mut self, other: &Self) {
        self.scenarios += other.scenarios;
        self.operations += other.operations;
        self.definitions += other.definitions;
        for (ours, theirs) in self.rules.iter_mut().flatten().zip(other.rules.iter().flatten()) {
            ours.scenarios += theirs.scenarios;
        }
    }
}

fn note_definitions(info: &ClassInfo, defined: &mut foldhash::HashSet<u32>) {
    if matches!(info.definer, Definer::Loader(_) | Definer::Other(_)) && !info.name.starts_with('[') {
        defined.insert(info.id);
    }
    info.supers.iter().for_each(|each| note_definitions(each, defined));
}
