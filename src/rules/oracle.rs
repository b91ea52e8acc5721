//! How a rule decides: by a law, by the model's prediction, or by both.

use enumset::EnumSet;

use super::case::{Aspect, Case, Fact, Symptom};
use super::law::Law;

/// A rule's law, and the cases of the model's that it speaks of.
#[derive(Clone, Copy)]
pub struct Oracle {
    pub law: Option<Law>,
    pub aspects: EnumSet<Aspect>,
    any_of: EnumSet<Fact>,
    none_of: EnumSet<Fact>,
    symptoms: EnumSet<Symptom>,
}

/// Each of these aspects is as the model predicts.
pub const fn each_of(aspects: EnumSet<Aspect>) -> Oracle {
    Oracle { law: None, aspects, any_of: EnumSet::empty(), none_of: EnumSet::empty(), symptoms: EnumSet::all() }
}

/// `law` holds of every call.
pub const fn by_law(law: Law) -> Oracle {
    Oracle { law: Some(law), ..each_of(EnumSet::empty()) }
}

impl Oracle {
    /// Beside the law, the model judges these aspects where the history has nothing to compare them with.
    pub const fn and_each_of(self, aspects: EnumSet<Aspect>) -> Self {
        Self { aspects, ..self }
    }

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

    fn applies(&self, case: &Case) -> bool {
        self.may_apply(case.aspect.into(), case.facts) & self.none_of.is_disjoint(case.facts)
    }

    /// Whether `case` is sound, and one that it speaks of.
    pub fn accepts(&self, case: &Case) -> bool {
        case.deviation.is_none() && self.applies(case)
    }

    /// Whether `case` is one that it speaks of, and went wrong in a way that it speaks of.
    pub fn rejects(&self, case: &Case) -> bool {
        case.symptom().is_some_and(|symptom| self.symptoms.contains(symptom)) && self.applies(case)
    }
}

impl std::fmt::Debug for Oracle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Oracle");
        fields.field("law", &self.law.is_some()).field("aspects", &self.aspects).finish_non_exhaustive()
    }
}
