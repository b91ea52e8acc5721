//! Which rule a violation is charged to, and whether it only follows from a plainer one.

use enumset::{EnumSet, enum_set};

use super::traits::{Attribute, Traits};
use super::violation::{Failure, Kind, Violation};
use crate::history::ErrorKind;
use crate::rules::{self, Aspect, Case, Expected, Fact, Level, Rule};
use crate::scenario::names::{class_file, is_binary_name};
use crate::scenario::{Class, Entry, Loader, Name, Resource, Route, Scenario, Step};
use crate::shrink::{edited, plainer_steps, without_unused};

/// Each is run for every minimum, so a large one is asked only about its first names.
const MAX_NAMES: usize = 12;
const ORIGIN: EnumSet<Aspect> =
    enum_set!(Aspect::Package | Aspect::PackageLookup | Aspect::CodeSource | Aspect::Signers);
/// What a step asks for, apart from all that may be incidental.
const PLAIN_FACTS: EnumSet<Fact> =
    enum_set!(Fact::Own | Fact::Delegated | Fact::Shadowed | Fact::Miss | Fact::RaceForOne | Fact::RaceForSeveral);

/// The rule of a minimum, every fact of which is needed for the failure, but for a folder that its `trigger` lacks.
pub fn rule(minimum: &Violation, trigger: &Kind) -> &'static Rule {
    let mut case = minimum.case.clone();
    if !trigger.traits.has_folder() {
        case.facts -= Fact::Folder;
    }
    if minimum.scenario.is_real() {
        let shown = Case { facts: case.facts & super::traits::SHOWN_BY_REAL_FILES, ..case };
        return rules::broken_by(&shown).next().unwrap_or_else(|| plain_rule(minimum));
    }
    let likeliest = rules::broken_by(&case).next().expect("every deviation breaks some rule");
    let refuses_a_shape = minimum.kind.traits.details.iter().any(|(attribute, _)| *attribute == Attribute::PathShape);
    if refuses_a_shape && likeliest.level == Level::Must { rules::LIMITS_DECLARED } else { likeliest }
}

/// The rule of a violation that could not be shrunk. Nothing shows that it needs what a `should` is about.
pub fn plain_rule(violation: &Violation) -> &'static Rule {
    let plain = Case { facts: violation.case.facts & PLAIN_FACTS, ..violation.case.clone() };
    let firmest = |case: &Case| rules::broken_by(case).min_by_key(|rule| std::cmp::Reverse(rule.level));
    firmest(&plain).or_else(|| firmest(&violation.case)).expect("every deviation breaks some rule")
}

/// What such a violation is taken to need: nothing but its failure.
pub fn plain_kind(violation: &Violation) -> Kind {
    // Of a resource, a `must` asks only where another loader has it.
    let facts = match plain_rule(violation).level {
        Level::Must => EnumSet::new(),
        Level::Should => violation.case.facts & PLAIN_FACTS,
    };
    Kind { failure: violation.kind.failure.clone(), traits: Traits { facts, details: Vec::new() } }
}

/// A scenario made of a minimum's own files and loaders. If it is answered wrongly, the minimum holds the trigger of
/// that failure, and cannot lose it without ceasing to fail.
pub struct Question {
    pub scenario: Scenario,
    /// The steps whose answers count.
    steps: std::ops::Range<usize>,
    /// It was made by taking things away, so a miss would be its own doing.
    may_miss: bool,
    /// If set, no other failure counts.
    failure: Option<Failure>,
}

impl Question {
    fn last_step_of(scenario: &Scenario, may_miss: bool) -> Self {
        let count = scenario.steps.len();
        Self { scenario: without_unused(scenario), steps: count.saturating_sub(1)..count, may_miss, failure: None }
    }

    pub fn is_answered_by(&self, seen: &Violation) -> bool {
        self.steps.contains(&seen.case.step)
            && Aspect::LOOKUPS.contains(seen.case.aspect)
            && self.failure.as_ref().is_none_or(|failure| *failure == seen.kind.failure)
            && (self.may_miss || !seen.case.facts.contains(Fact::Miss))
    }
}

pub fn questions(minimum: &Violation) -> Vec<Question> {
    let (scenario, guilty) = (&*minimum.scenario, minimum.case.step);
    let follows_from_lookups =
        Aspect::LOOKUPS | Aspect::Statics | Aspect::Cast | Aspect::Record | Aspect::Cause | Aspect::Use | ORIGIN;
    if !follows_from_lookups.contains(minimum.case.aspect) || guilty >= scenario.steps.len() {
        return Vec::new();
    }
    let ending = |step| ending(minimum, [step]);
    let plain = edited(scenario, |copy| {
        let classes = copy.entries_mut().iter_mut().flat_map(|entry| &mut entry.classes);
        classes.for_each(|class| *class = plain_class(class));
    });
    let earlier_loads =
        scenario.steps.iter().flat_map(Step::asks).map(|ask| Step::load_by(ask.route, ask.loader, ask.name));
    let in_plain_files = parts(minimum).chain(earlier_loads.take(MAX_NAMES));

    let earlier_steps =
        (guilty > 0).then(|| Question { scenario: scenario.clone(), steps: 0..guilty, may_miss: true, failure: None });
    let may_miss = minimum.case.facts.contains(Fact::Miss);
    let simpler = (parts(minimum).map(|load| (ending(load), true)))
        .chain(each_file_alone(minimum).into_iter().map(|question| (question, true)))
        .chain(as_a_plain_lookup(minimum).map(|question| (question, true)))
        .chain(with_one_plain_copy(minimum).into_iter().map(|question| (question, may_miss)))
        .chain(with_fewer_copies(minimum).into_iter().map(|question| (question, may_miss)))
        .chain(with_a_parent_that_has_it(minimum).map(|question| (question, may_miss)))
        .chain(in_plain_files.map(|load| (Scenario { steps: vec![load], ..plain.clone() }, may_miss)))
        .chain(with_less_history(minimum).into_iter().map(|question| (question, may_miss)))
        .filter(|(question, _)| question != scenario);
    let simpler = simpler.map(|(question, may_miss)| Question::last_step_of(&question, may_miss));
    // Where "not found" is a right answer, a loader that cannot say it fails for any name.
    let deviation = minimum.deviation();
    let may_be_absent = match deviation.expected {
        Expected::Throws(errors) => errors.contains(ErrorKind::NotFound),
        ref other => matches!(other, Expected::ClassOrMiss),
    };
    let plain_miss = deviation.ask.as_ref().filter(|_| may_be_absent).map(|ask| Question {
        failure: Some(minimum.kind.failure.clone()),
        ..Question::last_step_of(&ending(Step::load_by(ask.route, ask.loader, "p.Z")), true)
    });
    earlier_steps.into_iter().chain(simpler).chain(plain_miss).collect()
}

/// The loads that the guilty step is made of: each name, from each of the subject's loaders that should have been asked.
fn parts(minimum: &Violation) -> impl Iterator<Item = Step> {
    let deviation = minimum.deviation();
    let counts = |(node, name): &&(usize, Name)| !minimum.scenario.loaders[*node].suite && is_binary_name(name);
    deviation.touched.iter().filter(counts).take(MAX_NAMES).flat_map(|(node, name)| {
        let route = deviation.ask.as_ref().filter(|ask| ask.loader == *node).map_or(Route::Child, |ask| ask.route);
        let routed = (route != Route::Direct).then(|| Step::load_by(route, *node, name.clone()));
        std::iter::once(Step::load(*node, name.clone())).chain(routed)
    })
}

/// With `last` in place of the guilty step.
fn ending(minimum: &Violation, last: impl IntoIterator<Item = Step>) -> Scenario {
    edited(&minimum.scenario, |copy| _ = copy.steps.splice(minimum.case.step.., last))
}

/// Without one earlier step, or with a plainer one; and a race or a cast as one load after another, in both orders.
fn with_less_history(minimum: &Violation) -> Vec<Scenario> {
    let without = |index| edited(&minimum.scenario, |copy| _ = copy.steps.remove(index));
    let mut scenarios: Vec<_> = (0..minimum.case.step).take(MAX_NAMES).map(without).collect();
    for (index, step) in minimum.scenario.steps.iter().enumerate().take(minimum.case.step.min(MAX_NAMES)) {
        let replaced = |steps| edited(&minimum.scenario, |copy| _ = copy.steps.splice(index..=index, steps));
        scenarios.extend(plainer_steps(&minimum.scenario, step).into_iter().map(replaced));
    }
    let asks = minimum.scenario.steps[minimum.case.step].asks();
    if asks.len() > 1 {
        let loads = || asks.iter().map(|ask| Step::load_by(ask.route, ask.loader, ask.name.clone()));
        scenarios.extend([ending(minimum, loads()), ending(minimum, loads().rev())]);
    }
    scenarios
}

/// Each copy of what the guilty step asks for, from a loader that has only its entry.
fn each_file_alone(minimum: &Violation) -> Vec<Scenario> {
    let (scenario, touched) = (&*minimum.scenario, &minimum.deviation().touched);
    let resource = scenario.steps[minimum.case.step].lookup().map(|(_, name)| name);
    let mut scenarios = Vec::new();
    for (index, entry) in scenario.entries.iter().enumerate().filter(|(_, entry)| entry.damage.is_none()) {
        let classes = entry.classes.iter().filter(|class| touched.iter().any(|(_, name)| *name == class.name));
        let holds = |name: &&Name| {
            entry.resources.iter().any(|file| file.name == **name)
                || entry.classes.iter().any(|class| class_file(&class.name) == ***name)
        };
        let loads = classes.map(|class| Step::load(0, class.name.clone()));
        for step in loads.chain(resource.filter(holds).map(|name| Step::resource(0, name.clone()))) {
            let loaders = vec![Loader::new(scenario.loaders[0].parent, [index])];
            scenarios.push(Scenario { loaders, steps: vec![step], ..scenario.clone() });
        }
    }
    scenarios
}

/// With the plain lookups in place of a use, and the file in every entry, as its folder may be.
fn as_a_plain_lookup(minimum: &Violation) -> Option<Scenario> {
    let Step::Use { loader, name, .. } = &minimum.scenario.steps[minimum.case.step] else { return None };
    Some(edited(&ending(minimum, [Step::resource(*loader, name.clone())]), |copy| {
        for entry in copy.entries_mut().iter_mut().filter(|entry| !entry.file_names().any(|(file, _)| *file == **name))
        {
            entry.resources.push(Resource { name: name.clone(), ..Resource::default() });
        }
    }))
}

fn plain_class(class: &Class) -> Class {
    Class { release: class.release, ..Class::new(class.name.clone()) }
}

/// Where the class that is asked for has several copies, each made plain in turn.
fn with_one_plain_copy(minimum: &Violation) -> Vec<Scenario> {
    let Some(ask) = &minimum.deviation().ask else { return Vec::new() };
    let mut scenarios = Vec::new();
    for (index, entry) in minimum.scenario.entries.iter().enumerate() {
        for (file, class) in entry.classes.iter().enumerate().filter(|(_, class)| class.name == ask.name) {
            scenarios
                .push(edited(&minimum.scenario, |copy| copy.entries_mut()[index].classes[file] = plain_class(class)));
        }
    }
    if scenarios.len() > 1 { scenarios } else { Vec::new() }
}

/// A list with one entry emptied, in case that entry's copy makes `getResource` right by chance.
fn with_fewer_copies(minimum: &Violation) -> Vec<Scenario> {
    let emptied = |index: usize| edited(&minimum.scenario, |copy| copy.entries_mut()[index].resources.clear());
    let entries = if minimum.case.aspect == Aspect::List { minimum.scenario.entries.len() } else { 0 };
    (0..entries).take(MAX_NAMES).map(emptied).collect()
}

/// A loader of the suite's that throws for a class gets a good copy instead.
fn with_a_parent_that_has_it(minimum: &Violation) -> Option<Scenario> {
    let failing = minimum.scenario.loaders.iter().position(|loader| !loader.fails.is_empty())?;
    Some(edited(&minimum.scenario, |copy| {
        let classes = std::mem::take(&mut copy.loaders[failing].fails).into_iter().map(Class::new);
        let entry = Entry::new(copy.entries.first().map(|entry| entry.kind).unwrap_or_default(), classes);
        copy.loaders[failing].path.insert(0, copy.entries.len());
        copy.entries_mut().push(entry);
    }))
}
