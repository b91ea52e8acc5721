//! What a rule is, and the few words in which rules are written.

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use crate::model::{Aspect, Case, Fact, Symptom};
use crate::profile::Capability;

/// How firmly a rule is demanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// The JDK's own loaders do it and programs rely on it.
    Should,
    /// The JVMS, the Javadoc or the subject's declared policy demands it.
    Must,
}

impl std::fmt::Display for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// What a rule is about. A shrunk case keeps only what its failure needs, so of several rules that
/// it breaks, the one about the rarest circumstance names the cause: the first in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// One way of going wrong, whatever the circumstances.
    Symptom,
    /// Threads, changed files, closing, seals and constraints.
    Event,
    /// Arrays.
    Array,
    /// What a rule about a route is promoted to, if the failing request itself takes that route.
    Detour,
    /// Who else has a class.
    Neighbour,
    /// What was asked before.
    Past,
    /// What was asked before, at its most general.
    AnyPast,
    /// The form of an entry.
    Entry,
    /// The supertypes of a class.
    Link,
    /// A file or its name.
    File,
    /// The way of asking.
    Route,
    /// The shape of the loader graph.
    Graph,
    /// The order of a search.
    Order,
    /// The kind of an entry.
    Container,
    /// Everything else.
    Any,
}

/// A rule's answer for one observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Held,
    Violated,
    NotExercised,
}

/// One property of class loaders.
#[derive(Debug)]
pub struct Rule {
    /// `family/name`. Baselines refer to it, so it never changes.
    pub id: &'static str,
    /// How firmly it is demanded.
    pub level: Level,
    /// What must hold.
    pub statement: &'static str,
    /// What breaks in real programs otherwise.
    pub stakes: &'static str,
    /// The smallest scenario that can break it.
    pub example: &'static str,
    /// The usual cause, and its fix.
    pub fix: &'static str,
    /// The section or Javadoc entry behind it.
    pub source: &'static str,
    pub(crate) needs: &'static [Capability],
    pub(crate) scope: Scope,
    pub(crate) check: Check,
}

impl Rule {
    /// The part of the id before the slash.
    pub fn family(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(family, _)| family)
    }
}

/// The observations that a rule speaks of, and the symptoms that break it.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub aspects: EnumSet<Aspect>,
    any_of: EnumSet<Fact>,
    none_of: EnumSet<Fact>,
    symptoms: EnumSet<Symptom>,
}

/// Each of these aspects is as the model allows.
pub const fn each_of(aspects: EnumSet<Aspect>) -> Check {
    Check { aspects, any_of: EnumSet::empty(), none_of: EnumSet::empty(), symptoms: EnumSet::all() }
}

impl Check {
    /// Only where one of these facts is true.
    pub const fn when(self, any_of: EnumSet<Fact>) -> Self {
        Self { any_of, ..self }
    }

    /// Only where none of these is.
    pub const fn unless(self, none_of: EnumSet<Fact>) -> Self {
        Self { none_of, ..self }
    }

    /// Other symptoms are left to other rules.
    pub const fn broken_by(self, symptoms: EnumSet<Symptom>) -> Self {
        Self { symptoms, ..self }
    }

    /// Whether one of `facts` is among those that bring it into play.
    pub fn is_about(&self, facts: EnumSet<Fact>) -> bool {
        !self.any_of.is_disjoint(facts)
    }

    /// False if it speaks of no case that has one of `aspects` and some of `facts`.
    pub fn may_apply(&self, aspects: EnumSet<Aspect>, facts: EnumSet<Fact>) -> bool {
        !self.aspects.is_disjoint(aspects) & (self.any_of.is_empty() | self.is_about(facts))
    }

    pub fn verdict(&self, case: &Case) -> Verdict {
        let applies = self.may_apply(case.aspect.into(), case.facts) & self.none_of.is_disjoint(case.facts);
        match case.symptom() {
            _ if !applies => Verdict::NotExercised,
            None => Verdict::Held,
            Some(symptom) if self.symptoms.contains(symptom) => Verdict::Violated,
            Some(_) => Verdict::NotExercised,
        }
    }
}
