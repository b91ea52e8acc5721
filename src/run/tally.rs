//! Counts what a run exercised.

use std::collections::BTreeMap;

use enumset::EnumSet;

use crate::history::{Answer, ClassInfo, Definer, History};
use crate::judge::Judgement;
use crate::model::Unjudged;
use crate::rules::{Case, RULES, Rule, broken_by};

#[derive(Clone, Debug)]
pub struct Tally {
    pub scenarios: u64,
    pub operations: u64,
    pub definitions: u64,
    /// For each rule, the scenarios in which it held, and those in which it did not.
    rules: Vec<[u64; 2]>,
    /// The same for the user's rules, by id.
    properties: BTreeMap<&'static str, [u64; 2]>,
    /// The steps that the model did not judge.
    pub unjudged: BTreeMap<Unjudged, u64>,
}

impl Default for Tally {
    fn default() -> Self {
        let (rules, properties) = (vec![<_>::default(); RULES.len()], BTreeMap::new());
        Self { scenarios: 0, operations: 0, definitions: 0, rules, properties, unjudged: BTreeMap::new() }
    }
}

impl Tally {
    pub fn count(&mut self, history: &History, judgement: &Judgement) {
        let cases = &judgement.cases;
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
        let broken: Vec<_> = cases.iter().filter(|case| case.deviation.is_some()).flat_map(broken_by).collect();
        for (rule, [held, violated]) in RULES.iter().zip(&mut self.rules) {
            let predicted = rule.check.may_apply(aspects, facts) && cases.iter().any(|case| rule.check.accepts(case));
            *held += u64::from(predicted || rule.is_law() && judgement.laws_held.contains(rule));
            *violated += u64::from(broken.contains(rule));
        }
        judgement.properties_held.iter().for_each(|rule| self.properties.entry(rule.id).or_default()[0] += 1);
        cases.iter().filter_map(Case::property).for_each(|rule| self.properties.entry(rule.id).or_default()[1] += 1);
        judgement.unjudged.iter().for_each(|&reason| *self.unjudged.entry(reason).or_default() += 1);
    }

    /// The scenarios in which `rule` held, and those in which it did not.
    pub fn of(&self, rule: &Rule) -> [u64; 2] {
        match RULES.iter().position(|each| each.id == rule.id) {
            Some(position) => self.rules[position],
            None => self.properties.get(rule.id).copied().unwrap_or_default(),
        }
    }

    /// Whether `rule` failed so often that what held of it says little.
    pub fn is_hidden(&self, rule: &Rule) -> bool {
        let [held, violated] = self.of(rule);
        violated > 0 && violated >= held
    }

    /// Takes back `scenarios` that had `case`, which was a silence that ended once it was waited out.
    pub fn withdraw(&mut self, case: &Case, scenarios: u64) {
        for (rule, [_, violated]) in RULES.iter().zip(&mut self.rules) {
            *violated -= if rule.check.rejects(case) { scenarios } else { 0 };
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.scenarios += other.scenarios;
        self.operations += other.operations;
        self.definitions += other.definitions;
        for (ours, theirs) in self.rules.iter_mut().flatten().zip(other.rules.iter().flatten()) {
            *ours += theirs;
        }
        for (id, [held, violated]) in &other.properties {
            let ours = self.properties.entry(id).or_default();
            *ours = [ours[0] + held, ours[1] + violated];
        }
        other.unjudged.iter().for_each(|(&reason, steps)| *self.unjudged.entry(reason).or_default() += steps);
    }
}

fn note_definitions(info: &ClassInfo, defined: &mut foldhash::HashSet<u32>) {
    if matches!(info.definer, Definer::Loader(_) | Definer::Other(_)) && !info.name.starts_with('[') {
        defined.insert(info.id);
    }
    info.supers.iter().for_each(|each| note_definitions(each, defined));
}
