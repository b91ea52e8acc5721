//! What a rule is.

use serde::{Deserialize, Serialize};

use super::oracle::Oracle;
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
    pub(crate) check: Oracle,
}

impl Rule {
    /// Whether it is a predicate over the history, which holds under any policy and needs no prediction.
    pub fn is_law(&self) -> bool {
        self.check.law.is_some()
    }

    /// The part of the id before the slash.
    pub fn family(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(family, _)| family)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Rule {}
