//! Puts findings that look like one cause together. This changes what is shown, and never a verdict.

use super::traits::Attribute;
use super::{Finding, Recurrence};
use crate::shrink::size;

/// Two values of one attribute may well be two faults. This many are taken for one that is about the attribute.
const MANY_VALUES: usize = 3;

/// The positions of `findings`, cause by cause, each with its plainest finding first.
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
    causes
}

/// They break one rule, and all that one of them needs, the other needs too.
fn overlap(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (&a.trigger.traits, &b.trigger.traits);
    a.rule.id == b.rule.id
        && a.rate.is_some() == b.rate.is_some()
        && (first.is_subset(second) || second.is_subset(first))
}

/// They fail alike, and need the same attributes: another odd character, say, or another defect.
fn differ_in_a_value(a: &Finding, b: &Finding) -> bool {
    let attributes = |finding: &Finding| {
        let mut attributes: Vec<_> = finding.trigger.traits.details.iter().map(|(attribute, _)| *attribute).collect();
        attributes.retain(|attribute| *attribute != Attribute::Container);
        attributes.dedup();
        attributes
    };
    a.trigger.failure == b.trigger.failure && !attributes(a).is_empty() && attributes(a) == attributes(b)
}
