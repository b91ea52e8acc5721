//! Puts findings that look like one cause together. This changes what is shown, and never a verdict.

use enumset::{EnumSet, enum_set};

use super::traits::{Attribute, Detail};
use super::{Finding, Recurrence, Traits};
use crate::rules::{Aspect, Fact};
use crate::shrink::size;

/// Two values of one attribute may well be two faults. This many are taken for one that is about the attribute.
const MANY_VALUES: usize = 3;

/// Who asks whom, and after what. One fault is met in many of these ways.
const WAYS_OF_ASKING: EnumSet<Fact> = enum_set!(
    Fact::Own
        | Fact::Delegated
        | Fact::Miss
        | Fact::AsParent
        | Fact::ForName
        | Fact::Module
        | Fact::ResolveFlag
        | Fact::Repeat
        | Fact::DefinedElsewhere
        | Fact::AfterUnrelated
        | Fact::Shadowed
        | Fact::SeveralCopies
        | Fact::LaterCopy
        | Fact::Inherits
        | Fact::ParentError
);

/// The positions of `findings`, cause by cause, each led by the plainest finding of its commonest rule.
/// Findings stay apart unless they are `peers`, which count alike for the verdict.
pub fn group(findings: &[&Finding], peers: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let all = 0..findings.len();
    let are_one = |a: usize, b: usize| {
        let values = || all.clone().filter(|&other| differ_in_a_value(findings[a], findings[other])).count();
        peers(a, b)
            && (overlap(findings[a], findings[b])
                || differ_in_a_value(findings[a], findings[b]) && values() >= MANY_VALUES)
    };
    let mut order: Vec<_> = all.clone().collect();
    order.sort_by_cached_key(|&each| {
        let finding = findings[each];
        (finding.recurrence != Recurrence::Always, finding.trigger.traits.len(), size(&finding.witness.scenario))
    });
    let mut causes: Vec<Vec<usize>> = Vec::new();
    for finding in order {
        match causes.iter_mut().find(|cause| cause.iter().any(|&member| are_one(member, finding))) {
            Some(cause) => cause.push(finding),
            None => causes.push(vec![finding]),
        }
    }
    for cause in &mut causes {
        let votes = |rule| cause.iter().filter(|&&member| findings[member].rule.id == rule).count();
        let head = (0..cause.len()).min_by_key(|&place| std::cmp::Reverse(votes(findings[cause[place]].rule.id)));
        cause[..=head.unwrap_or(0)].rotate_right(1);
    }
    causes
}

/// They break one rule, and nothing says that they do so for different reasons.
fn overlap(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (&a.trigger.traits, &b.trigger.traits);
    let nested = |is_within: fn(&Traits, &Traits) -> bool| is_within(first, second) || is_within(second, first);
    let same_files = nested(|inner, outer| telling_details(inner).all(|each| outer.details.contains(each)));
    // The rule of a lookup names its circumstance, but a crash or a leak can come about in any.
    let same_circumstance = Aspect::LOOKUPS.contains(a.trigger.failure.aspect)
        || [first, second].iter().all(|traits| telling_details(traits).next().is_some())
        || nested(|inner, outer| {
            (inner.facts - WAYS_OF_ASKING) == (outer.facts - WAYS_OF_ASKING) && telling_details(outer).next().is_none()
        })
        || !a.trigger.failure.is_fatal()
            && nested(|inner, outer| (inner.facts - WAYS_OF_ASKING).is_subset(outer.facts));
    a.rule.id == b.rule.id && a.rate.is_some() == b.rate.is_some() && same_files && same_circumstance
}

/// Without those that one fault has in many forms.
fn telling_details(traits: &Traits) -> impl Iterator<Item = &Detail> {
    traits
        .specifics()
        .filter(|(attribute, _)| !matches!(attribute, Attribute::Action | Attribute::Spelling | Attribute::Manifest))
}

/// They fail alike, and need the same attributes: another odd character, say, or another defect.
fn differ_in_a_value(a: &Finding, b: &Finding) -> bool {
    let attributes = |finding: &Finding| {
        let mut attributes: Vec<_> = finding.trigger.traits.specifics().map(|(attribute, _)| *attribute).collect();
        attributes.dedup();
        attributes
    };
    a.trigger.failure == b.trigger.failure && !attributes(a).is_empty() && attributes(a) == attributes(b)
}
