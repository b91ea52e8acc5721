//! Puts a finding into the form that reports hold.

use super::check::Check;
use super::route::Route;
use crate::error::Result;
use crate::probe::Limit;
use crate::profile::Target;
use crate::report::Counterexample;
use crate::repro::{self, Fault};
use crate::rules::Symptom;
use crate::triage::Finding;

/// `stock` is what `URLClassLoader` does in its place.
pub fn counterexample(
    check: &Check,
    target: &Target,
    finding: &Finding,
    stock: Option<String>,
) -> Result<Counterexample> {
    let (witness, deviation) = (&finding.witness, finding.witness.deviation());
    let (rule, scenario, case) = (finding.rule, &*witness.scenario, &witness.case);
    let flaky = finding.rate.filter(|rate| rate.failed < rate.runs);
    let fault = Fault { rule, target, scenario, case, deviation, flaky: flaky.is_some(), stock: stock.as_deref() };
    let Route { loaders: route, expected: expected_definer, observed: observed_definer } = Route::of(witness)?;
    let (expected, observed) = (deviation.expected.words(scenario), deviation.observed.clone());
    Ok(Counterexample {
        reproducer: reproducer(check, &fault)?,
        stock,
        route,
        expected_definer,
        observed_definer,
        events: witness.observation.events.clone(),
        stuck: witness.observation.stuck.clone(),
        flaky,
        ..Counterexample::new(scenario.clone(), case.step + 1, deviation.symptom, expected, observed)
    })
}

/// A program that only speaks the protocol has none. Nor has a user's rule, whose law is in the user's code.
fn reproducer(check: &Check, fault: &Fault<'_>) -> Result<Option<String>> {
    if fault.case.property().is_some() {
        return Ok(None);
    }
    let subject = &check.subject;
    Ok(match (&subject.jvm, &subject.rust) {
        (Some(jvm), _) => Some(repro::java::program(fault, jvm, check.timeout)?),
        (None, Some(rust)) => Some(repro::rust::test(fault, &subject.name, &rust.expression)),
        (None, None) => None,
    })
}

pub fn of_limit(limit: &Limit) -> Counterexample {
    let (scenario, line) = (limit.witness.clone(), format!("{} = false", limit.capability));
    let (step, expected) = (scenario.steps.len(), format!("support, or `{line}` under [capabilities] in the profile"));
    let found = Counterexample::new(scenario, step, Symptom::Wrong, expected, limit.observed.into());
    Counterexample { declare: Some(line), ..found }
}
