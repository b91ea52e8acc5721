//! Saves a finding with its reproducer, and puts it into the form that reports hold.

use std::path::PathBuf;

use super::check::Check;
use super::store::Store;
use super::trail::Trail;
use super::triage::Finding;
use crate::error::Result;
use crate::files::write_atomically;
use crate::profile::Target;
use crate::report::Counterexample;
use crate::repro::{self, Fault};
use crate::rules::{Level, Rule};

pub fn counterexample(
    check: &Check,
    target: &Target,
    store: Option<&Store>,
    rule: &'static Rule,
    finding: &Finding,
) -> Result<Counterexample> {
    let (witness, deviation) = (&finding.witness, finding.witness.deviation());
    let scenario = &witness.scenario;
    let path = store.map(|store| store.save(rule.id, scenario)).transpose()?;
    let replay = path.as_ref().map(|path| match &check.subject.arguments {
        Some(subject) => {
            let start = ["loadercheck".to_owned(), "replay".to_owned(), path.to_string_lossy().into_owned()];
            let strict = (rule.level == Level::Should).then(|| "--strict".to_owned());
            shell_words::join(start.iter().chain(subject).chain(&check.profile_arguments).chain(&strict))
        }
        None => format!("cargo test -- {}", rule.id),
    });
    let (flaky, stock) = (finding.flaky.is_some(), finding.stock.as_deref());
    let reproducer =
        reproducer(check, &Fault { rule, target, scenario, case: &witness.case, deviation, flaky, stock })?;
    let save = |(scenario, (name, text)): (&PathBuf, &(&str, String))| {
        let path = scenario.with_file_name(name);
        write_atomically(&path, text.as_bytes()).map(|()| path)
    };
    let repro = path.as_ref().zip(reproducer.as_ref()).map(save).transpose()?;
    let Trail { route, expected: expected_definer, observed: observed_definer } = Trail::of(witness)?;
    Ok(Counterexample {
        scenario: path,
        repro,
        loaders: scenario.loaders.len(),
        classes: scenario.class_count(),
        steps: scenario.steps.len(),
        step: witness.case.step + 1,
        symptom: deviation.symptom,
        expected: deviation.expected.words(scenario),
        observed: deviation.observed.clone(),
        stock: finding.stock.clone(),
        route,
        expected_definer,
        observed_definer,
        events: witness.observation.events.clone(),
        stuck: witness.observation.stuck.clone(),
        flaky: finding.flaky,
        accepted: None,
        replay,
        reproducer: reproducer.map(|(_, text)| text),
        content: scenario.clone(),
    })
}

/// Its file name and text. A program that only speaks the protocol has none.
fn reproducer(check: &Check, fault: &Fault<'_>) -> Result<Option<(&'static str, String)>> {
    let subject = &check.subject;
    Ok(match (&subject.jvm, &subject.rust) {
        (Some(jvm), _) => Some(("Repro.java", repro::java::program(fault, jvm, check.timeout)?)),
        (None, Some(rust)) => Some(("repro.rs", repro::rust::test(fault, &subject.name, &rust.expression))),
        (None, None) => None,
    })
}
