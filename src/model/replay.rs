//! Walks a history beside the model and decides which observations can be compared.

use enumset::EnumSet;

use super::compare::Comparer;
use super::describe::Describer;
use super::identity::Pairing;
use super::layout::{Layout, facts_where};
use super::predict::{Prediction, Then};
use super::state::{Model, Walk};
use super::unjudged::Unjudged;
use crate::history::{Answer, ClassInfo, Content, Definer, ErrorKind, History, Loss, Moment, Observation};
use crate::profile::{Capability, Source, Target};
use crate::rules::{Aspect, Case, Fact};
use crate::scenario::names::{Element, array_element};
use crate::scenario::{Parent, Scenario, Step, is_reserved};
use crate::stage::{FileId, Staged};

/// What the model makes of a history.
#[derive(Debug)]
pub struct Replay {
    pub cases: Vec<Case>,
    /// One for each step, up to the first after which the history means nothing.
    pub steps: Vec<Situation>,
}

/// The circumstances of one step.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// What the step meets, and whatever else in the scenario could make it go wrong.
    pub facts: EnumSet<Fact>,
    /// Why the model did not compare it.
    pub unsure: EnumSet<Unjudged>,
    /// The step ran, and the subject had a part in it.
    pub reaches_subject: bool,
}

/// `layout` indexes the scenario's entries, and `staged` identifies their files.
pub fn replay(scenario: &Scenario, layout: &Layout<'_>, staged: &Staged, target: &Target, history: &History) -> Replay {
    // Only a class from the scenario's files shows how the subject defines classes.
    let is_telling = |info: &ClassInfo| {
        !target.has(Capability::Jvm)
            || layout.is_real()
            || info.mark.as_deref().is_some_and(|mark| FileId::from_mark(mark, staged.salt).is_some())
    };
    let classes = || history.observations.iter().flat_map(|seen| &seen.loads).filter_map(Answer::class);
    let is_subject = |node: usize| scenario.loaders.get(node).is_some_and(|loader| !loader.suite);
    let defines_itself =
        classes().any(|info| matches!(info.definer, Definer::Loader(node) if is_subject(node)) && is_telling(info));
    // A Java loader may be a facade until it shows that it is not.
    let facade = classes().any(|info| matches!(info.definer, Definer::Other(_)) && is_telling(info))
        || target.has(Capability::Jvm) && !defines_itself;
    let null_parent = scenario.loaders.iter().any(|loader| !loader.suite && loader.parent == Parent::Null);
    let comparer = Comparer {
        model: Model::new(scenario, layout, target, facade),
        describer: Describer { scenario, staged },
        pairing: Pairing::new(staged.salt),
        // Real jars have most oddities somewhere, and each step notes those that it meets.
        context: if layout.is_real() { EnumSet::new() } else { layout.facts }
            | facts_where([(null_parent && target.has(Capability::ApplicationLoader), Fact::NullParent)]),
        step: 0,
        cases: Vec::with_capacity(scenario.steps.len() * 2),
    };
    let mut replayer = Replayer {
        comparer,
        excused: EnumSet::<Fact>::all()
            .iter()
            .filter(|fact| fact.needs().is_some_and(|needed| !target.has(needed)))
            .collect(),
        past: EnumSet::new(),
        first_name: None,
        several_names: false,
        steps: Vec::with_capacity(history.observations.len()),
    };
    replayer.history(scenario, history);
    Replay { cases: replayer.comparer.cases, steps: replayer.steps }
}

struct Replayer<'a> {
    comparer: Comparer<'a>,
    /// Facts that need a capability which the subject lacks.
    excused: EnumSet<Fact>,
    /// What earlier steps make true of every later one.
    past: EnumSet<Fact>,
    first_name: Option<&'a str>,
    several_names: bool,
    steps: Vec<Situation>,
}

impl<'a> Replayer<'a> {
    fn history(&mut self, scenario: &'a Scenario, history: &History) {
        for (step, seen) in scenario.steps.iter().zip(&history.observations) {
            self.comparer.model.begin(step);
            let context = self.comparer.context;
            if !seen.unsupported {
                self.observation(step, seen);
                self.comparer.closing(seen.closed.as_ref());
            }
            let Walk { facts, unsure, reaches_subject, .. } = self.comparer.model.walk;
            self.steps.push(Situation { facts: facts | context, unsure, reaches_subject });
            // The adapter has no loader to go on with, or could not move a file that the model has.
            if seen.refused.is_some() || seen.unsupported && matches!(step, Step::Rewrite { .. } | Step::Delete { .. })
            {
                break;
            }
            self.comparer.step += 1;
        }
        self.comparer.step = history.observations.len();
        let ran = if history.loss.is_some() { scenario.steps.get(self.comparer.step) } else { None };
        self.comparer.model.begin(ran.unwrap_or(&Step::Release));
        self.comparer.closing(history.closed.as_ref());
        if let Some(step) = ran {
            self.comparer.model.predict(step);
        }
        if !self.comparer.model.walk.may_stall()
            && (history.loss.is_some() || history.observations.iter().any(|seen| !seen.unsupported))
        {
            let crash = if let Some(Loss::Crash(how)) = &history.loss { Some(how) } else { None };
            self.comparer.require(Aspect::Termination, history.loss != Some(Loss::Hang), "the call returns", || {
                "it never did".into()
            });
            self.comparer.require(Aspect::Survival, crash.is_none(), "the subject stays alive", || {
                crash.cloned().unwrap_or_default()
            });
        }
    }

    fn observation(&mut self, step: &'a Step, seen: &Observation) {
        let Prediction { loads, then } = match step {
            Step::Race { threads } => self.comparer.model.race(threads, &seen.loads),
            _ => self.comparer.model.predict(step),
        };
        self.note_past(step);
        if self.has_no_foreign_copy(step, seen) {
            self.comparer.model.walk.unsure -= Unjudged::ForeignResource;
        }
        let may_refuse =
            !self.comparer.model.target.has(Capability::BrokenEntries) && self.comparer.model.deleted.contains(&true);
        let model = &mut self.comparer.model;
        model.unsure_if(!(model.walk.facts | self.comparer.context).is_disjoint(self.excused), Unjudged::NotDeclared);
        // A loader that cannot be built over a missing entry may also refuse one that a step deleted.
        model.unsure_if(seen.refused.is_some() && may_refuse, Unjudged::NotDeclared);
        // A class that did not load is a deviation by itself, and not code that the adapter cannot run.
        let loaded = seen.loads.first().and_then(Answer::class).is_some();
        model.unsure_if(matches!(then, Then::Returns(_)) && loaded && seen.returned.is_none(), Unjudged::CodeNotRun);
        if model.layout.is_real() {
            let refusals = ErrorKind::Incompatible | ErrorKind::Verify | ErrorKind::Access;
            let is_refused = |answer: &Answer| answer.error().is_some_and(|error| refusals.contains(error));
            model.unsure_if(
                model.walk.facts.contains(Fact::Inherits) && seen.loads.iter().any(is_refused),
                Unjudged::RealLinkage,
            );
            // The subject's own classpath may have the same library.
            let mut classes =
                seen.loads.iter().filter_map(Answer::class).flat_map(|class| class.supers.iter().chain([class]));
            let asks_application = model.target.profile.orders().flatten().any(|source| *source == Source::Application);
            model.unsure_if(
                asks_application && classes.any(|class| class.definer == Definer::Application),
                Unjudged::UnknownClass,
            );
        }
        // A pause point that was never reached has tested nothing.
        let unforced = matches!(step, Step::Race { threads } if threads.iter().any(|ask| ask.pause.is_some()))
            && !seen.events.iter().any(|event| event.1 == Moment::Paused);
        let first_case = self.comparer.cases.len();
        if self.comparer.model.walk.reaches_subject || seen.refused.is_some() {
            self.comparer.threads(step, seen);
            if self.comparer.model.walk.unsure.is_empty() && !self.answers_from_outside(seen) {
                self.comparer.outcomes(step, &loads, then, seen);
            } else {
                self.comparer.no_stray_exception(&loads, seen);
            }
        }
        if unforced {
            let deviations: Vec<_> =
                self.comparer.cases.drain(first_case..).filter(|case| case.deviation.is_some()).collect();
            self.comparer.cases.extend(deviations);
        }
        let astray = |case: &Case| case.deviation.is_some() && Aspect::ANSWERS.contains(case.aspect);
        if !self.comparer.model.walk.unsure.is_empty() && !matches!(step, Step::FindLoaded { .. })
            || self.comparer.cases[first_case..].iter().any(astray)
        {
            self.comparer.model.taint_touched();
        }
        let lasting = Fact::Interrupted | Fact::RaceForOne | Fact::RaceForSeveral | Fact::AddedEntry | Fact::Constraint;
        self.comparer.context |= self.comparer.model.walk.facts & lasting;
        let failed = loads.iter().any(|outcome| outcome.is_err_and(|errors| !errors.contains(ErrorKind::NotFound)));
        // The model does not foresee the failures of steps that it leaves unjudged.
        let failed = failed || seen.loads.iter().any(|answer| answer.error() == Some(ErrorKind::Format));
        self.past |= facts_where([
            (failed, Fact::AfterFailure),
            (matches!(step, Step::Dispose { .. }), Fact::OtherClosed),
            (matches!(step, Step::SetContext { .. }), Fact::Context),
        ]);
    }

    /// Whether a name under `META-INF/`, of which the subject could have had files of its own, gave only the scenario's.
    fn has_no_foreign_copy(&self, step: &Step, seen: &Observation) -> bool {
        let Some(((_, name), lookup)) = step.lookup().zip(seen.lookup.as_deref()) else { return false };
        let is_ours =
            |copy: &Content| !matches!(copy, Content::Bytes(digest) if !self.comparer.describer.knows(*digest));
        name.starts_with("META-INF/") && !is_reserved(name) && lookup.url.iter().chain(&lookup.list).all(is_ours)
    }

    fn note_past(&mut self, step: &'a Step) {
        if let Step::Load { name, .. }
        | Step::Inspect { name, .. }
        | Step::Run { name, .. }
        | Step::Use { name, .. }
        | Step::Resource { name, .. } = step
        {
            self.several_names |= *self.first_name.get_or_insert(name) != &**name;
        }
        self.comparer.model.walk.facts |= self.past | facts_where([(self.several_names, Fact::AfterUnrelated)]);
    }

    /// Whether the class is one that the JDK or the subject's own classpath has, unknown to the model.
    fn answers_from_outside(&mut self, seen: &Observation) -> bool {
        let from_runtime = |info: &&ClassInfo| info.definer.is_built_in();
        let outside =
            seen.loads.iter().chain(&seen.returned).filter_map(Answer::class).filter(from_runtime).any(|info| {
                let name = match array_element(&info.name) {
                    Some(Element::Class(element)) => element,
                    Some(Element::Primitive) => return false,
                    None => &info.name,
                };
                let asked = self.comparer.model.walk.touched.iter().any(|&(_, asked)| asked == name);
                asked
                    && self.comparer.model.builtin(name).is_none()
                    && self.comparer.model.layout.class_candidates(name).is_empty()
            });
        self.comparer.model.unsure_if(outside, Unjudged::UnknownClass);
        outside
    }
}
