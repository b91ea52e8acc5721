//! Puts a finding into the form that reports hold.

use super::check::Check;
use super::route::Route;
use crate::error::Result;
use crate::history::Evidence;
use crate::probe::Limit;
use crate::profile::Target;
use crate::report::Counterexample;
use crate::repro::{self, Fault};
use crate::rules::{Aspect, Symptom};
use crate::triage::Finding;

/// `stock` is what `URLClassLoader` does in its place, and `evidence` what a run that failed has shown.
pub fn counterexample(
    check: &Check,
    target: &Target,
    finding: &Finding,
    stock: Option<String>,
    evidence: Option<Evidence>,
) -> Result<Counterexample> {
    let (witness, deviation) = (&finding.witness, finding.witness.deviation());
    let (rule, scenario, case) = (finding.rule, &*witness.scenario, &witness.case);
    let flaky = finding.rate.filter(|rate| rate.failed < rate.runs);
    let fault = Fault { rule, target, scenario, case, deviation, flaky: flaky.is_some(), stock: stock.as_deref() };
    let Route { loaders: route, expected: expected_definer, observed: observed_definer } = Route::of(witness)?;
    let (expected, observed) = (deviation.expected.words(scenario), deviation.observed.clone());
    let (reproducer, reproducer_test) = reproducers(check, &fault)?;
    let Evidence { thrown, running, printed, .. } = evidence.unwrap_or_default();
    let stack = match case.aspect {
        Aspect::Termination => Some(running.join("\n")),
        _ => thrown.into_iter().find(|trace| is_trace_of(trace, &observed)),
    };
    Ok(Counterexample {
        reproducer,
        reproducer_test,
        stack: stack.filter(|stack| !stack.is_empty()),
        printed: Some(printed.trim_end().to_owned()).filter(|printed| !printed.is_empty()),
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

/// Whether `observed` speaks of the exception that starts `trace`. It names the nearest class of the JDK's.
fn is_trace_of(trace: &str, observed: &str) -> bool {
    let class = trace.split([':', '\n']).next().unwrap_or_default();
    match class.strip_prefix("java.") {
        Some(_) => observed.contains(class.rsplit('.').next().unwrap_or_default()),
        None => ["Exception", "Error", "Throwable"].iter().any(|word| observed.contains(word)),
    }
}

/// The reproducer, and for Java the same as a test. A program that only speaks the protocol has none. Nor has a user's
/// rule, whose law is in the user's code.
fn reproducers(check: &Check, fault: &Fault<'_>) -> Result<(Option<String>, Option<String>)> {
    let subject = &check.subject;
    Ok(match (&subject.jvm, &subject.rust) {
        _ if fault.case.property().is_some() => (None, None),
        (Some(jvm), _) => repro::java::sources(fault, jvm, check.timeout)?.map(Some).into(),
        (None, Some(rust)) if !fault.scenario.is_real() => {
            (Some(repro::rust::test(fault, &subject.name, &rust.expression)), None)
        }
        (None, _) => (None, None),
    })
}

pub fn of_limit(limit: &Limit) -> Counterexample {
    let (scenario, line) = (limit.witness.clone(), format!("{} = false", limit.capability));
    let (step, expected) = (scenario.steps.len(), format!("support, or `{line}` under [capabilities] in the profile"));
    let found = Counterexample::new(scenario, step, Symptom::Wrong, expected, limit.observed.into());
    Counterexample { declare: Some(line), ..found }
}
