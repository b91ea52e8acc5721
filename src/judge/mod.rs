//! Judges one history: the model compares it with a prediction, the laws compare it with itself, and what both
//! object to becomes one case.

mod objection;
#[cfg(test)]
mod tests;

use foldhash::HashSet;

use objection::Objection;

use crate::history::History;
use crate::model::{Describer, Layout, Replay, Situation, Unjudged, replay, touched};
use crate::profile::Target;
use crate::rules::{Aspect, Call, Case, Law, RULES, Rule, Trace, Verdict, missing};
use crate::scenario::Scenario;
use crate::scenario::names::element;
use crate::stage::Staged;

/// What a subject's histories are judged by.
#[derive(Clone, Debug)]
pub struct Judge {
    pub target: Target,
    /// The suite's rules that have a law, and need nothing that the subject lacks.
    laws: Vec<&'static Rule>,
    /// The user's own rules.
    properties: Vec<&'static Rule>,
    /// Whether the model's comparisons count.
    predicts: bool,
}

/// All that one history shows.
#[derive(Debug, Default)]
pub struct Judgement {
    /// In the order of the steps. One wrong observation is one case, whoever objects to it.
    pub cases: Vec<Case>,
    /// The suite's rules whose law held of some call.
    pub laws_held: Vec<&'static Rule>,
    /// The same of the user's.
    pub properties_held: Vec<&'static Rule>,
    /// The reason for each step that the subject had a part in and the model did not judge.
    pub unjudged: Vec<Unjudged>,
}

impl Judge {
    pub fn new(target: &Target) -> Self {
        let has_law = |rule: &&Rule| rule.is_law() && missing(rule, target).is_empty();
        let laws = RULES.iter().copied().filter(has_law).collect();
        Self { target: target.clone(), laws, properties: Vec::new(), predicts: true }
    }

    pub fn with_properties(self, properties: &[&'static Rule]) -> Self {
        Self { properties: properties.to_vec(), ..self }
    }

    /// The model then only says where the laws must be silent.
    pub fn without_predictions(self) -> Self {
        Self { predicts: false, ..self }
    }

    pub fn cases(&self, scenario: &Scenario, staged: &Staged, history: &History) -> Vec<Case> {
        self.judge(scenario, &Layout::new(&scenario.entries), staged, history).cases
    }

    /// `layout` indexes the scenario's entries, and `staged` identifies their files.
    pub fn judge(&self, scenario: &Scenario, layout: &Layout<'_>, staged: &Staged, history: &History) -> Judgement {
        let Replay { mut cases, mut steps } = replay(scenario, layout, staged, &self.target, history);
        if !self.predicts {
            cases.clear();
            steps.iter_mut().for_each(|step| step.facts.clear());
        }
        let unjudged = steps.iter().filter(|step| step.reaches_subject).filter_map(|step| step.unsure.iter().next());
        let judgement = Judgement { cases, unjudged: unjudged.collect(), ..Judgement::default() };
        let trace = Trace::new(scenario, history, &self.target.profile, staged);
        let describer = Describer { scenario, staged };
        let mut pass = LawPass { target: &self.target, layout, describer, trace: &trace, steps: &steps, judgement };
        pass.laws(&self.laws);
        pass.properties(&self.properties);
        pass.judgement
    }
}

/// Adds what the laws say of one history to what the model has said.
struct LawPass<'a> {
    target: &'a Target,
    layout: &'a Layout<'a>,
    describer: Describer<'a>,
    trace: &'a Trace<'a>,
    steps: &'a [Situation],
    judgement: Judgement,
}

fn law_of(rule: &Rule) -> Law {
    rule.check.law.expect("only rules with a law are listed")
}

impl<'a> LawPass<'a> {
    fn laws(&mut self, rules: &[&'static Rule]) {
        let mut held = vec![false; rules.len()];
        for call in self.trace.calls() {
            let Some(step) = self.steps.get(call.step()) else { break };
            if !step.reaches_subject || !step.unsure.is_disjoint(Unjudged::BEYOND_LAWS) {
                continue;
            }
            for (rule, held) in rules.iter().zip(&mut held) {
                match law_of(rule)(call) {
                    Some(Verdict::Held) => *held = true,
                    Some(Verdict::Violated(due)) => self.object(rule, Objection::new(self.trace, call, due)),
                    None => {}
                }
            }
        }
        self.judgement.laws_held.extend(rules.iter().zip(held).filter_map(|(rule, held)| held.then_some(*rule)));
    }

    fn object(&mut self, rule: &'static Rule, objection: Objection<'a>) {
        let call = objection.call;
        if let Some(known) = self.same_observation(call, objection.aspect()) {
            let laws = &mut self.judgement.cases[known].deviation.as_mut().expect("it is a violation").laws;
            if !laws.contains(&rule) {
                laws.push(rule);
            }
        } else if !self.follows_from_earlier(&objection) {
            let mut case = objection.case(rule, self.describer, self.steps[call.step()].facts);
            let deviation = case.deviation.as_mut().expect("it is a violation");
            // Working it out takes all the earlier steps, and a survey of real jars has thousands.
            deviation.touched = match self.layout.is_real() {
                true => vec![(call.loader(), call.name().into())],
                false => touched(self.describer.scenario, self.layout, self.target, call.step()),
            };
            self.insert(case);
        }
    }

    /// The violation that is already known of this call. Failing that, of the request in its step that it builds on
    /// or is compared with: a law that sees two answers differ cannot tell which of them is the wrong one.
    fn same_observation(&self, call: Call<'_>, aspect: Aspect) -> Option<usize> {
        let in_step = self.judgement.cases.iter().enumerate().filter(|(_, case)| case.step == call.step());
        let wrong = in_step.filter_map(|(index, case)| Some((index, case.aspect, case.deviation.as_ref()?.position)));
        let same = wrong.clone().find(|&(_, known, position)| (known, position) == (aspect, call.position()));
        same.or_else(|| wrong.clone().find(|(_, known, _)| matches!(known, Aspect::Class | Aspect::Url)))
            .map(|(index, ..)| index)
    }

    /// After a wrong answer, the right one contradicts it. That is no second fault.
    fn follows_from_earlier(&self, objection: &Objection<'_>) -> bool {
        let earlier = self.judgement.cases.iter().filter(|case| case.step < objection.call.step());
        let about_classes = earlier.filter(|case| Aspect::ANSWERS.contains(case.aspect));
        let mut astray = HashSet::default();
        for deviation in about_classes.filter_map(|case| case.deviation.as_deref()) {
            let asked = deviation.ask.iter().map(|ask| &ask.name);
            astray.extend(deviation.touched.iter().map(|(_, name)| name).chain(asked).map(|name| element(name)));
        }
        objection.cited.iter().chain([&objection.call]).any(|call| astray.contains(element(call.name())))
    }

    /// A user's rule is never folded into one of ours, so that its verdict is its own. It sees every call on the
    /// subject's loaders, and its first violation in a history is the only one.
    fn properties(&mut self, rules: &[&'static Rule]) {
        for &rule in rules {
            let (mut held, mut violation) = (false, None);
            for call in self.trace.calls().take_while(|call| call.step() < self.steps.len()) {
                if self.describer.scenario.loaders[call.loader()].suite {
                    continue;
                }
                match law_of(rule)(call) {
                    Some(Verdict::Held) => held = true,
                    Some(Verdict::Violated(due)) => {
                        violation = Some(Objection::new(self.trace, call, due));
                        break;
                    }
                    None => {}
                }
            }
            self.judgement.properties_held.extend(held.then_some(rule));
            if let Some(objection) = violation {
                self.insert(Case { aspect: Aspect::Property, ..objection.case(rule, self.describer, <_>::default()) });
            }
        }
    }

    fn insert(&mut self, case: Case) {
        let after = self.judgement.cases.partition_point(|known| known.step <= case.step);
        self.judgement.cases.insert(after, case);
    }
}
