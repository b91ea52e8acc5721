//! Plainer questions about the files and loaders of a failure. If one of them is answered wrongly
//! too, the failure is a consequence of that, and not a finding of its own.

use super::suspects::{Signature, Witness};
use crate::model::{Aspect, Expected, Fact};
use crate::scenario::names::{class_file, is_binary_name};
use crate::scenario::{Class, Defect, Entry, Loader, Name, Pause, Route, Scenario, Step};
use crate::shrink::{edited, without_unused};

/// Each is run for every finding, so a large scenario is asked only about its first names.
const MAX_NAMES: usize = 12;

/// A scenario whose last step asks a plainer question.
pub struct Question {
    pub scenario: Scenario,
    pub counts: Counts,
}

/// Which wrong answers to a question make it the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    Any,
    /// The question was made by taking things away, so a miss is its own doing.
    NoMiss,
    SameSymptom,
}

impl Counts {
    pub fn admits(self, failure: &Signature, answer: &Signature) -> bool {
        match self {
            Self::Any => true,
            Self::NoMiss => !(answer.facts - failure.facts).contains(Fact::Miss),
            Self::SameSymptom => answer.symptom == failure.symptom,
        }
    }
}

pub fn questions(witness: &Witness) -> Vec<Question> {
    let follows_from_lookups =
        Aspect::LOOKUPS | Aspect::Statics | Aspect::Cast | Aspect::Record | Aspect::Package | Aspect::CodeSource;
    if !follows_from_lookups.contains(witness.case.aspect) || witness.case.step >= witness.scenario.steps.len() {
        return Vec::new();
    }
    let mut touched = witness.deviation().touched.clone();
    touched.retain(|(node, name)| !witness.scenario.loaders[*node].suite && is_binary_name(name));
    touched.truncate(MAX_NAMES);
    let asker = Asker { witness, scenario: &witness.scenario, touched };
    let groups = [
        (Counts::Any, asker.parts()),
        (Counts::NoMiss, asker.parts_with_plain_files()),
        (Counts::Any, asker.each_file_alone()),
        (Counts::NoMiss, asker.only_the_right_copy()),
        (Counts::NoMiss, asker.with_less_history()),
        (Counts::NoMiss, asker.with_fewer_copies()),
        (Counts::SameSymptom, asker.plainest_reason_to_fail()),
    ];
    let all = groups
        .into_iter()
        .flat_map(|(counts, scenarios)| scenarios.into_iter().map(move |scenario| (counts, scenario)));
    all.filter(|(_, scenario)| *scenario != witness.scenario)
        .map(|(counts, scenario)| Question { scenario: without_unused(&scenario), counts })
        .collect()
}

struct Asker<'a> {
    witness: &'a Witness,
    scenario: &'a Scenario,
    /// The subject's loaders that the step should have asked, each with the name.
    touched: Vec<(usize, Name)>,
}

impl Asker<'_> {
    fn step(&self) -> &Step {
        &self.scenario.steps[self.witness.case.step]
    }

    fn resource(&self) -> Option<&Name> {
        if let Step::Resource { name, .. } = self.step() { Some(name) } else { None }
    }

    fn ending(&self, last: impl IntoIterator<Item = Step>) -> Scenario {
        edited(self.scenario, |copy| _ = copy.steps.splice(self.witness.case.step.., last))
    }

    /// The loads that the step is made of.
    fn loads(&self) -> impl Iterator<Item = Step> {
        let ask = self.witness.deviation().ask.as_ref();
        self.touched.iter().flat_map(move |(node, name)| {
            let route = ask.filter(|ask| ask.loader == *node).map_or(Route::Child, |ask| ask.route);
            let routed = (route != Route::Direct).then(|| Step::load_by(route, *node, name.clone()));
            std::iter::once(Step::load(*node, name.clone())).chain(routed)
        })
    }

    fn parts(&self) -> Vec<Scenario> {
        self.loads().map(|load| self.ending([load])).collect()
    }

    /// With nothing before them, and nothing special about any class.
    fn parts_with_plain_files(&self) -> Vec<Scenario> {
        let plain = edited(self.scenario, |copy| {
            let classes = copy.entries_mut().iter_mut().flat_map(|entry| &mut entry.classes);
            classes.for_each(|class| *class = Class { release: class.release, ..Class::new(class.name.clone()) });
        });
        let earlier = self.scenario.steps.iter().flat_map(Step::asks).map(|ask| Step::load(ask.loader, ask.name));
        self.loads()
            .chain(earlier.take(MAX_NAMES))
            .map(|load| Scenario { steps: vec![load], ..plain.clone() })
            .collect()
    }

    fn each_file_alone(&self) -> Vec<Scenario> {
        let alone = |(index, entry): (usize, &Entry)| {
            let classes = entry.classes.iter().filter(|class| self.touched.iter().any(|(_, name)| *name == class.name));
            let holds = |name: &&Name| {
                entry.resources.iter().any(|file| file.name == **name)
                    || entry.classes.iter().any(|class| class_file(&class.name) == ***name)
            };
            let steps = classes
                .map(|class| Step::load(0, class.name.clone()))
                .chain(self.resource().filter(holds).map(|name| Step::resource(0, name.clone())));
            let loaders = vec![Loader::new(self.scenario.loaders[0].parent, [index])];
            steps
                .map(|step| Scenario { loaders: loaders.clone(), steps: vec![step], ..self.scenario.clone() })
                .collect::<Vec<_>>()
        };
        self.scenario.entries.iter().enumerate().filter(|(_, entry)| entry.damage.is_none()).flat_map(alone).collect()
    }

    fn only_the_right_copy(&self) -> Vec<Scenario> {
        let deviation = self.witness.deviation();
        let right = match &deviation.expected {
            Expected::Class(class) => Some(class.file),
            Expected::Copies(copies) => copies.first().map(|copy| copy.file),
            _ => None,
        };
        let without_others = |(right, name): (Option<crate::stage::FileId>, &Name)| {
            edited(self.scenario, |copy| {
                for (_, entry) in copy
                    .entries_mut()
                    .iter_mut()
                    .enumerate()
                    .filter(|(index, _)| right.is_none_or(|file| file.entry != *index))
                {
                    entry.classes.retain(|class| class.name != *name);
                    entry.resources.retain(|file| file.name != *name);
                }
            })
        };
        right
            .zip(self.resource().or(deviation.ask.as_ref().map(|ask| &ask.name)))
            .map(without_others)
            .into_iter()
            .collect()
    }

    /// Without one earlier step; and a race as one load after another, in both orders.
    fn with_less_history(&self) -> Vec<Scenario> {
        let without = |index| edited(self.scenario, |copy| _ = copy.steps.remove(index));
        let mut scenarios: Vec<_> = (0..self.witness.case.step).take(MAX_NAMES).map(without).collect();
        if let Step::Race { threads } = self.step() {
            let loads = || threads.iter().map(|ask| Step::load_by(ask.route, ask.loader, ask.name.clone()));
            scenarios.extend([self.ending(loads()), self.ending(loads().rev())]);
        }
        scenarios
    }

    /// A resource step with one entry emptied, in case that entry's copy makes `getResource` right by chance.
    fn with_fewer_copies(&self) -> Vec<Scenario> {
        let emptied = |index: usize| edited(self.scenario, |copy| copy.entries_mut()[index].resources.clear());
        let entries = if self.witness.case.aspect == Aspect::List { self.scenario.entries.len() } else { 0 };
        (0..entries).take(MAX_NAMES).map(emptied).collect()
    }

    /// A plain miss in place of any miss, and a truncated file in place of any error.
    fn plainest_reason_to_fail(&self) -> Vec<Scenario> {
        let deviation = self.witness.deviation();
        let (Expected::Throws(errors), Some(ask)) = (&deviation.expected, &deviation.ask) else { return Vec::new() };
        if errors.contains(crate::history::ErrorKind::NotFound) {
            return vec![self.ending([Step::load_by(ask.route, ask.loader, "p.Z")])];
        }
        vec![edited(&self.ending([Step::load_by(ask.route, ask.loader, ask.name.clone())]), |copy| {
            for class in copy
                .entries_mut()
                .iter_mut()
                .flat_map(|entry| &mut entry.classes)
                .filter(|class| class.name == ask.name)
            {
                *class =
                    Class { defect: Some(Defect::Truncated), release: class.release, ..Class::new(ask.name.clone()) };
            }
        })]
    }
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
