//! What a rule is.

use serde::{Deserialize, Serialize};

use super::oracle::Oracle;
use crate::profile::{Capability, Target};

/// How firmly a rule is demanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Programs rely on it, but it is only recommended or customary.
    Should,
    /// A specification or the subject's profile demands it, or the subject would contradict itself.
    Must,
}

impl std::fmt::Display for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// What a rule rests on. A `must` never rests on the JDK's behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    /// The JVMS, the Javadoc or the JAR File Specification.
    Specification,
    /// The JVMS for a subject that is a VM, and the profile for a Java loader. Reports give one of those two.
    Vm,
    /// What the subject declares, or is inferred to do.
    Profile,
    /// The subject's own other answers.
    OwnAnswers,
    /// What the JDK's own loaders do.
    Jdk,
}

impl Ground {
    /// The JVMS binds the VM. A Java loader is held to it only because it claims to pass its files on as they stand.
    pub(crate) fn for_subject(self, target: &Target) -> Self {
        match self {
            Self::Vm if target.has(Capability::JavaApi) => Self::Profile,
            Self::Vm => Self::Specification,
            other => other,
        }
    }
}

impl std::fmt::Display for Ground {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Specification => "the specification",
            Self::Vm => "the specification for a VM, the profile for a Java loader",
            Self::Profile => "the profile",
            Self::OwnAnswers => "the loader's own answers",
            Self::Jdk => "the JDK's behaviour",
        })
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
    /// What it rests on.
    pub ground: Ground,
    /// Where that ground is to be found.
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

    /// `ground`, which is the rule's own for some subject, and then its source.
    pub(crate) fn grounds(&self, ground: Ground) -> String {
        match (self.ground, ground) {
            (Ground::Vm, Ground::Profile) => {
                format!(
                    "{ground}: It passes `class-files` to the VM as they stand, and the VM is bound by {}",
                    self.source
                )
            }
            _ => format!("{ground}: {}", self.source),
        }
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
