//! The model on short written histories; `notation` explains them.
//!
//! A step's note is what the model makes of it: `?Reason` for each reason not to judge it, `Aspect:Symptom` for each
//! deviation, or `-` if it has nothing to say. A step that gives something and has no note must be judged, and be sound.

mod classes;
mod facts;
mod jars;
mod owners;
mod resources;
mod steps;
mod words;

use super::notation::Written;
use super::{Replay, replay};
use crate::history::Observation;
use crate::rules::{Aspect, Case};

fn replayed(written: &Written) -> Replay {
    replay(&written.scenario, &written.layout(), &written.staged, &written.target, &written.history)
}

fn verdict(replay: &Replay, step: usize) -> String {
    let reasons = replay.steps.get(step).into_iter().flat_map(|step| step.unsure).map(|reason| format!("?{reason:?}"));
    let cases = || replay.cases.iter().filter(|case| case.step == step);
    let deviations = cases().filter_map(|case| Some(format!("{:?}:{:?}", case.aspect, case.symptom()?)));
    let words: Vec<_> = reasons.chain(deviations).collect();
    // Every call has a case for the context loader, which says nothing of its answer.
    let is_judged = cases().any(|case: &Case| case.aspect != Aspect::ContextLoader);
    if words.is_empty() && !is_judged { "-".into() } else { words.join(" ") }
}

#[track_caller]
fn assert_notes(text: &str) {
    let written = Written::new(text);
    let replay = replayed(&written);
    let gave_nothing = |step: usize| written.history.observations.get(step) == Some(&Observation::default());
    let note =
        |(step, note): (usize, &String)| if note.is_empty() && gave_nothing(step) { "-".into() } else { note.clone() };
    let due: Vec<String> = written.notes.iter().enumerate().map(note).collect();
    assert_eq!((0..due.len()).map(|step| verdict(&replay, step)).collect::<Vec<_>>(), due, "{text}");
}
