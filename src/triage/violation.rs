//! A violation: one wrong observation, with the scenario that it was made in.

use std::borrow::Cow;
use std::sync::Arc;

use super::traits::{Traits, WAYS_OF_ASKING};
use crate::history::{Answer, Content, Evidence, History, Observation, Used};
use crate::rules::{Aspect, Case, Deviation, Fact, Symptom};
use crate::scenario::Scenario;

/// How a violation shows. Shrinking never changes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Failure {
    pub aspect: Aspect,
    pub symptom: Symptom,
    /// The class of the exception that should not have been thrown.
    pub thrown: Option<Cow<'static, str>>,
    /// It was the loader's constructor, or `addURL`, that threw.
    pub refused: bool,
    /// The id of the user's rule that it violates.
    pub property: Option<&'static str>,
}

impl Failure {
    /// Each time it shows, the subject has to be started again.
    pub fn is_fatal(&self) -> bool {
        matches!(self.aspect, Aspect::Termination | Aspect::Survival | Aspect::Deadlock)
    }
}

/// Violations of one kind show in the same way, in circumstances that no trait tells apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub failure: Failure,
    pub traits: Traits,
}

impl Kind {
    /// `None` if the case held.
    pub fn of(scenario: &Scenario, history: &History, case: &Case) -> Option<Self> {
        let (deviation, seen) = (case.deviation.as_ref()?, history.observations.get(case.step));
        let threw = matches!(deviation.symptom, Symptom::Threw | Symptom::WrongError | Symptom::Unreadable);
        let refused = seen.is_some_and(|seen| seen.refused.is_some());
        let thrown = if threw { seen.and_then(|seen| exception(seen, case.aspect, deviation.position)) } else { None };
        let property = case.property().map(|rule| rule.id);
        let mut traits = Traits::of(scenario, case.step, case.facts, refused);
        // A cleared flag or an open file, say, is the same failure whichever request it comes with.
        if !(Aspect::LOOKUPS | Aspect::Survival | Aspect::Termination).contains(case.aspect) {
            traits.facts -= WAYS_OF_ASKING | Fact::RaceForOne;
        }
        Some(Self {
            failure: Failure { aspect: case.aspect, symptom: deviation.symptom, thrown, refused, property },
            traits,
        })
    }

    /// Both are about classes, or both about resources.
    pub fn is_of_the_sort_of(&self, other: &Self) -> bool {
        let aspects = self.failure.aspect | other.failure.aspect;
        [Aspect::CLASSES, Aspect::RESOURCES].iter().any(|sort| sort.is_superset(aspects))
    }

    /// Whether `minimum` needs this whole trigger, and something more that makes it show in another way. It then stops
    /// failing once the trigger is taken out. That says nothing of a trigger that most steps have, or that any race has.
    pub fn is_needed_by(&self, minimum: &Self) -> bool {
        let routes = Fact::ForName | Fact::Module | Fact::ResolveFlag | Fact::AsParent;
        let common = (WAYS_OF_ASKING - routes) | Fact::RaceForOne | Fact::RaceForSeveral;
        let is_special = !self.traits.facts.is_subset(common) || self.traits.specifics().next().is_some();
        let needed = Traits { facts: self.traits.facts - Fact::Own, ..self.traits.clone() };
        is_special
            && self.is_of_the_sort_of(minimum)
            && needed.is_subset(&minimum.traits)
            && !minimum.traits.are_just(&self.traits)
    }

    /// Whether `other` shows in the same way, and has all these traits.
    pub fn includes(&self, other: &Self) -> bool {
        self.failure == other.failure && self.traits.is_subset(&other.traits)
    }
}

fn exception(seen: &Observation, aspect: Aspect, position: usize) -> Option<Cow<'static, str>> {
    let of_answer =
        |answer: &Answer| if let Answer::Threw(thrown) = answer { Some(thrown.class.clone()) } else { None };
    let of_contents = |contents: &[Content]| {
        contents.iter().find_map(|content| match content {
            Content::Threw(thrown) | Content::Unreadable(thrown) => Some(thrown.class.clone()),
            Content::Bytes(_) => None,
        })
    };
    match (&seen.refused, aspect) {
        (Some(thrown), _) => Some(thrown.class.clone()),
        (None, Aspect::Url) => of_contents(&seen.lookup.as_ref()?.url),
        (None, Aspect::Stream) => of_contents(&seen.lookup.as_ref()?.stream),
        (None, Aspect::List) => of_contents(&seen.lookup.as_ref()?.list),
        (None, Aspect::Use) => {
            if let Used::Contents(contents) = seen.used.as_deref()? {
                of_contents(contents)
            } else {
                None
            }
        }
        (None, Aspect::Resolution) => of_answer(seen.returned.as_ref()?),
        (None, _) => of_answer(seen.loads.get(position)?),
    }
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub scenario: Arc<Scenario>,
    /// It has a deviation.
    pub case: Case,
    /// The stacks and output that came with it, if any did.
    pub evidence: Option<Evidence>,
    /// What the guilty step showed, if it ended.
    pub observation: Observation,
    pub kind: Kind,
    /// A silence that was not waited out. It is no violation unless it outlasts the whole timeout.
    pub provisional: bool,
}

impl Violation {
    pub fn new(scenario: &Arc<Scenario>, history: &History, case: &Case, kind: Kind) -> Self {
        Self {
            scenario: Arc::clone(scenario),
            case: case.clone(),
            observation: history.observations.get(case.step).cloned().unwrap_or_default(),
            kind,
            provisional: false,
            evidence: None,
        }
    }

    pub fn deviation(&self) -> &Deviation {
        self.case.deviation.as_ref().expect("a violation has a deviation")
    }

    /// Whether `other` is this violation again, in another run of the same steps. Any thread may lose a race.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        self.kind.failure == other.kind.failure && (self.case.step == other.case.step || self.kind.failure.is_fatal())
    }
}
