//! The failures that triage has traced, by which it recognises further violations.

use std::ops::{Index, IndexMut};

use foldhash::HashMap;

use super::Recurrence;
use super::traits::{Attribute, Trait};
use super::violation::Kind;

/// The trigger of a finding, or of a failure that follows from one.
#[derive(Debug)]
pub struct Pattern {
    pub trigger: Kind,
    pub recurrence: Recurrence,
    pub finding: usize,
    /// How many violations have been shrunk to it.
    pub shrunk: usize,
    /// How many with each trait have been shown to belong to it.
    samples: HashMap<Trait, usize>,
}

impl Pattern {
    pub fn has_sampled(&self, kind: &Kind) -> bool {
        // Chance or state can break any step, so it takes more to tell another fault from them.
        let enough = if self.recurrence == Recurrence::Always { 1 } else { 4 };
        let is_sampled = |each| self.samples.get(&each).is_some_and(|&count| count >= enough);
        self.trigger.includes(kind) && kind.traits.iter().all(is_sampled)
    }

    pub fn note_sample(&mut self, kind: &Kind, was_shrunk: bool) {
        self.shrunk += usize::from(was_shrunk);
        kind.traits.iter().for_each(|each| *self.samples.entry(each).or_default() += 1);
    }
}

/// A pattern is known by its position.
#[derive(Debug, Default)]
pub struct Patterns(Vec<Pattern>);

impl Patterns {
    pub fn iter(&self) -> impl Iterator<Item = &Pattern> {
        self.0.iter()
    }

    pub fn find(&self, kind: &Kind, recurrence: Recurrence) -> Option<usize> {
        self.iter().position(|pattern| pattern.recurrence == recurrence && pattern.trigger.includes(kind))
    }

    /// What always fails also fails sometimes, but nothing else covers a failure that recurs in another way.
    pub fn covering(&self, kind: &Kind, recurrence: Recurrence) -> Option<usize> {
        self.find(kind, Recurrence::Always).or_else(|| self.find(kind, recurrence))
    }

    /// A failure that two real jars have shown already needs no particular jar.
    pub fn widened(&self, trigger: Kind) -> Kind {
        let in_any_jar = |trigger: &Kind| {
            let mut wider = trigger.clone();
            wider.traits.details.retain(|(attribute, _)| *attribute != Attribute::Jar);
            wider
        };
        let wider = in_any_jar(&trigger);
        let alike = self.iter().filter(|pattern| pattern.trigger != wider && in_any_jar(&pattern.trigger) == wider);
        if alike.count() >= 2 { wider } else { trigger }
    }

    pub fn add(&mut self, trigger: Kind, recurrence: Recurrence, finding: usize) -> usize {
        self.0.push(Pattern { trigger, recurrence, finding, shrunk: 0, samples: HashMap::default() });
        self.0.len() - 1
    }

    /// Of two failures that are traced to the state behind one finding, neither needs what the other lacks.
    pub fn add_after_others(&mut self, trigger: Kind, finding: usize) -> usize {
        let is_alike = |pattern: &Pattern| {
            (pattern.recurrence, pattern.finding, &pattern.trigger.failure)
                == (Recurrence::AfterOthers, finding, &trigger.failure)
        };
        let Some(known) = self.0.iter().position(is_alike) else {
            return self.add(trigger, Recurrence::AfterOthers, finding);
        };
        let shared = &mut self[known].trigger.traits;
        shared.facts &= trigger.traits.facts;
        shared.details.retain(|detail| trigger.traits.details.contains(detail));
        known
    }
}

impl Index<usize> for Patterns {
    type Output = Pattern;

    fn index(&self, position: usize) -> &Pattern {
        &self.0[position]
    }
}

impl IndexMut<usize> for Patterns {
    fn index_mut(&mut self, position: usize) -> &mut Pattern {
        &mut self.0[position]
    }
}
