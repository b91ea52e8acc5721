//! Plainer questions about the files and loaders of a failure. If one of them is answered wrongly
//! too, the failure is a consequence of that, and not a finding of its own.

use super::suspects::Witness;
use crate::model::{Aspect, Expected};
use crate::scenario::names::{class_file, is_binary_name};
use crate::scenario::{Defect, Loader, Pause, Route, Scenario, Step};
use crate::shrink::{edited, without_unused};

/// A scenario whose last step asks a plainer question, and whether it must fail in the same way to count.
pub struct Question {
    pub scenario: Scenario,
    pub same_symptom: bool,
}

pub fn questions(witness: &Witness) -> Vec<Question> {
    let (scenario, guilty) = (&witness.scenario, witness.case.step);
    let Some(step) = scenario.steps.get(guilty) else { return Vec::new() };
    let mut asked = Vec::new();
    if !(Aspect::LOOKUPS | Aspect::Statics | Aspect::Cast | Aspect::Record).contains(witness.case.aspect) {
        return Vec::new();
    }
    let ending = |last: Step| edited(scenario, |copy| _ = copy.steps.splice(guilty.., [last]));

    // The loads that the step is made of.
    let mut touched = witness.deviation().touched.clone();
    touched.retain(|(node, name)| !scenario.loaders[*node].suite && is_binary_name(name));
    let top = witness.deviation().ask.as_ref();
    for (node, name) in touched.iter().take(12) {
        asked.push(ending(Step::load(*node, name.clone())));
        if top.is_some_and(|ask| ask.loader != *node) {
            asked.push(ending(Step::load_by(Route::Child, *node, name.clone())));
        }
    }

    // Each file that the step needs, alone in one loader.
    let resource = if let Step::Resource { name, .. } = step { Some(name) } else { None };
    for (index, entry) in scenario.entries.iter().enumerate().filter(|(_, entry)| entry.damage.is_none()) {
        let alone = |last| Scenario {
            loaders: vec![Loader::new(scenario.loaders[0].parent, [index])],
            steps: vec![last],
            ..scenario.clone()
        };
        let classes = entry.classes.iter().filter(|class| touched.iter().any(|(_, name)| *name == class.name));
        asked.extend(classes.map(|class| alone(Step::load(0, class.name.clone()))));
        let holds = |name: &str| {
            entry.resources.iter().any(|file| *file.name == *name)
                || entry.classes.iter().any(|class| class_file(&class.name) == name)
        };
        asked.extend(resource.filter(|name| holds(name)).map(|name| alone(Step::resource(0, name.clone()))));
    }

    // The same step with no copy but the right one.
    let right = match &witness.deviation().expected {
        Expected::Class(class) => Some(class.file),
        Expected::Copies(copies) => copies.first().map(|copy| copy.file),
        _ => None,
    };
    if let (Some(right), Some(name)) = (right, resource.or(top.map(|ask| &ask.name))) {
        asked.push(edited(scenario, |copy| {
            for (_, entry) in copy
                .entries_mut()
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| right.is_none_or(|file| file.entry != *index))
            {
                entry.classes.retain(|class| class.name != *name);
                entry.resources.retain(|file| file.name != *name);
            }
        }));
    }

    let mut questions: Vec<_> = asked.into_iter().map(|scenario| Question { scenario, same_symptom: false }).collect();
    // The plainest reason for a class not to load.
    if let (Expected::Throws(_), Some(ask)) = (&witness.deviation().expected, top) {
        let truncated = edited(&ending(Step::load_by(ask.route, ask.loader, ask.name.clone())), |copy| {
            for class in copy
                .entries_mut()
                .iter_mut()
                .flat_map(|entry| &mut entry.classes)
                .filter(|class| class.name == ask.name)
            {
                *class = crate::scenario::Class {
                    defect: Some(Defect::Truncated),
                    release: class.release,
                    ..crate::scenario::Class::new(ask.name.clone())
                };
            }
        });
        questions.push(Question { scenario: truncated, same_symptom: true });
    }
    questions.retain(|question| question.scenario != *scenario);
    questions.iter_mut().for_each(|question| question.scenario = without_unused(&question.scenario));
    questions
}

/// The scenario with its unforced races forced, once for each pause point.
pub fn forced(scenario: &Scenario) -> impl Iterator<Item = Scenario> + '_ {
    let points = [Pause::Define, Pause::Package, Pause::Parent, Pause::Supertype];
    points.into_iter().filter(|_| scenario.has_unforced_race()).map(|point| {
        edited(scenario, |copy| {
            for step in &mut copy.steps {
                if let Step::Race { threads } = step {
                    threads[0].pause.get_or_insert(point);
                }
            }
        })
    })
}
