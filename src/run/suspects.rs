//! The failures that a search met, kept by their kind and not by their number.

use std::sync::Arc;

use enumset::EnumSet;

use crate::history::{History, Observation};
use crate::model::{Aspect, Case, Deviation, Fact, Symptom};
use crate::scenario::Scenario;

/// A kind of failure: how it shows, and the facts that it was seen with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    pub aspect: Aspect,
    pub symptom: Symptom,
    pub facts: EnumSet<Fact>,
}

impl Signature {
    pub fn of(case: &Case) -> Option<Self> {
        Some(Self { aspect: case.aspect, symptom: case.symptom()?, facts: case.facts })
    }

    pub fn shows_like(&self, other: &Self) -> bool {
        self.aspect == other.aspect && self.symptom == other.symptom
    }

    /// Also allows the symptom that this one has when the class is otherwise sound.
    pub fn shrinks_to(&self, other: &Self) -> bool {
        let plainer = matches!(
            (self.symptom, other.symptom),
            (Symptom::WrongError, Symptom::Threw) | (Symptom::Hidden, Symptom::Absent)
        );
        self.shows_like(other) || plainer && self.aspect == other.aspect
    }

    /// Whether `other` is this failure again, with or without more going on around it.
    pub fn explains(&self, other: &Self) -> bool {
        self.shows_like(other) && self.facts.is_subset(other.facts)
    }
}

/// A scenario with the failure that it showed.
#[derive(Clone, Debug)]
pub struct Witness {
    pub scenario: Scenario,
    pub case: Case,
    /// What the guilty step showed, if it ended.
    pub observation: Observation,
    /// The first failure of any kind in an earlier step.
    pub earlier: Option<Signature>,
}

impl Witness {
    /// `case` is one of `cases`, and has a deviation.
    pub fn new(scenario: &Scenario, history: &History, cases: &[Case], case: &Case) -> Self {
        Self {
            scenario: scenario.clone(),
            case: case.clone(),
            observation: history.observations.get(case.step).cloned().unwrap_or_default(),
            earlier: cases.iter().take_while(|other| other.step < case.step).find_map(Signature::of),
        }
    }

    pub fn signature(&self) -> Signature {
        Signature::of(&self.case).expect("a witness has a deviation")
    }

    pub fn deviation(&self) -> &Deviation {
        self.case.deviation.as_ref().expect("a witness has a deviation")
    }
}

/// A failure that has not been shrunk.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub signature: Signature,
    /// Its scenario's place in the run.
    pub index: u64,
    pub witness: Witness,
    /// What its process ran just before, oldest first.
    pub before: Vec<Arc<[Scenario]>>,
}

/// No suspect explains another, so the set does not depend on the order of arrival.
#[derive(Debug, Default)]
pub struct Suspects(Vec<Suspect>);

impl Suspects {
    pub fn offer(&mut self, signature: Signature, index: u64, suspect: impl FnOnce() -> Suspect) {
        let covers = |known: &Suspect| {
            known.signature.explains(&signature) && (known.signature != signature || known.index <= index)
        };
        if !self.0.iter().any(covers) {
            self.0.retain(|known| !signature.explains(&known.signature));
            self.0.push(suspect());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The simplest first, since they are the likeliest causes of the rest.
    pub fn into_sorted(mut self) -> Vec<Suspect> {
        self.0.sort_by_key(|suspect| {
            (suspect.signature.facts.len(), suspect.index, suspect.signature.aspect as u8, suspect.signature.facts)
        });
        self.0
    }
}
