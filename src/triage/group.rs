//! Puts findings that look like one cause together. This changes what is shown, and never a verdict.

use std::cmp::Reverse;

use super::traits::{Attribute, Detail, WAYS_OF_ASKING};
use super::{Finding, Recurrence, Traits};
use crate::history::Answer;
use crate::rules::{Aspect, Fact, Symptom};
use crate::scenario::{Defect, Step};
use crate::shrink::size;

/// Two values of one attribute may well be two faults. This many are taken for one that is about the attribute.
const MANY_VALUES: usize = 3;

/// The positions of `findings`, cause by cause. One goes beneath another only if that `may_lead` it, by counting
/// for at least as much in the verdict. Of a cause's smallest findings, one of its commonest rule leads.
pub fn group(findings: &[&Finding], may_lead: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let are_one = |a: &Finding, b: &Finding| {
        let values = || findings.iter().filter(|other| differ_in_a_value(a, other)).count();
        overlap(a, b)
            || is_the_same_for_a_class_file(a, b)
            || a.trigger.failure == b.trigger.failure && a.witness.scenario.is_real() && b.witness.scenario.is_real()
            || are_one_chance(a, b)
            || is_a_contradiction_beside(a, b)
            || give_a_wrong_name(a, b)
            || need_the_same_oddity(a, b)
            || differ_in_a_route(a, b)
            || is_deadlock_on_the_monitor(a, b)
            || throw_the_same(a, b)
            || has_the_trigger_of(a, b)
            || spoil_a_use_alike(a, b)
            || differ_in_a_value(a, b) && (values() >= MANY_VALUES || a.rule == b.rule && has_rare_defect(b))
    };
    let mut order: Vec<_> = (0..findings.len()).collect();
    order.sort_by_cached_key(|&each| {
        let Finding { rule, recurrence, trigger, witness, .. } = findings[each];
        let is_resource = Aspect::RESOURCES.contains(trigger.failure.aspect);
        (
            Reverse(rule.level),
            *recurrence != Recurrence::Always,
            !witness.deviation().predicted,
            is_resource,
            parts(findings[each]),
            trigger.traits.len(),
            size(&witness.scenario),
        )
    });
    let mut causes: Vec<Vec<usize>> = Vec::new();
    for next in order {
        let takes = |cause: &&mut Vec<usize>| {
            may_lead(cause[0], next) && cause.iter().any(|&member| are_one(findings[member], findings[next]))
        };
        match causes.iter_mut().find(takes) {
            Some(cause) => cause.push(next),
            None => causes.push(vec![next]),
        }
    }
    for cause in &mut causes {
        // Rare defects are many, and would outvote those that a user is likely to meet.
        let voters: Vec<_> = cause.iter().map(|&each| findings[each]).filter(|each| !has_rare_defect(each)).collect();
        let votes = |member: usize| {
            let is_voter = !has_rare_defect(findings[member]);
            (is_voter, voters.iter().filter(|voter| voter.rule.id == findings[member].rule.id).count())
        };
        let first = findings[cause[0]];
        let leaders = (0..cause.len()).filter(|&place| {
            let member = findings[cause[place]];
            may_lead(cause[place], cause[0])
                && member.trigger.failure.aspect == first.trigger.failure.aspect
                && parts(member) <= parts(first)
        });
        let head = leaders.min_by_key(|&place| Reverse(votes(cause[place]))).unwrap_or(0);
        cause[..=head].rotate_right(1);
    }
    causes
}

/// Had `a` been found first, `b` would have been its duplicate.
fn is_the_same_for_a_class_file(a: &Finding, b: &Finding) -> bool {
    b.witness.case.facts.contains(Fact::ClassFileResource)
        && a.recurrence == b.recurrence
        && a.trigger.includes(&b.witness.kind)
}

fn has_rare_defect(finding: &Finding) -> bool {
    let classes = finding.witness.scenario.entries.iter().flat_map(|entry| &entry.classes);
    classes.filter_map(|class| class.defect).any(|defect| !Defect::COMMON.contains(&defect))
}

fn parts(finding: &Finding) -> usize {
    let scenario = &finding.witness.scenario;
    scenario.loaders.len() + scenario.entries.len() + scenario.class_count() + scenario.steps.len()
}

/// The minimum of `b` has the whole trigger of `a`, so it stops failing once that is taken out. This says little of a
/// trigger that most steps have, or that most lists and streams do.
fn has_the_trigger_of(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (a.trigger.failure.aspect, b.trigger.failure.aspect);
    let (trigger, other) = (&a.trigger.traits, &b.trigger.traits);
    let is_special = !trigger.details.is_empty() || !trigger.facts.is_subset(WAYS_OF_ASKING);
    let is_about_delegation = !trigger.facts.is_subset(Fact::Own | Fact::Miss)
        && Aspect::CLASSES.contains(first)
        && (Aspect::CLASSES | Aspect::Url).contains(second);
    // An error of the parent's is an answer that the parent was there to give.
    let answered =
        if other.facts.contains(Fact::ParentError) { Fact::Delegated | Fact::Shadowed } else { <_>::default() };
    // How large is too large may depend on the rest.
    let is_large = other.details.iter().any(|(attribute, _)| *attribute == Attribute::Size);
    Aspect::LOOKUPS.is_superset(first | second)
        && (is_special || is_about_delegation)
        && a.rate.is_some() == b.rate.is_some()
        && (trigger.facts - Fact::Own).is_subset(other.facts | answered)
        && trigger.details.iter().all(|each| other.details.contains(each) || each.0 == Attribute::Size && is_large)
}

/// They break one rule, and either share its circumstance or a special one, or one needs all that the other does.
fn overlap(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (&a.trigger.traits, &b.trigger.traits);
    let special = |traits: &Traits| traits.facts - WAYS_OF_ASKING;
    let is_within = |inner: &Traits, outer: &Traits| {
        let is_telling = telling_details(inner).next().is_some() || !special(inner).is_empty();
        // Anything can crash a loader, so a crash that needs little is no reason for one that needs more.
        (is_telling || !a.trigger.failure.is_fatal())
            && special(inner).is_subset(outer.facts)
            && telling_details(inner).all(|each| outer.details.contains(each))
    };
    a.rule.id == b.rule.id
        && a.rate.is_some() == b.rate.is_some()
        && (a.rule.check.is_about(first.facts & second.facts)
            || !special(first).is_disjoint(second.facts)
            || is_within(first, second)
            || is_within(second, first))
}

/// They fail alike, and differ only in the entry point, or in which stranger has the class.
fn differ_in_a_route(a: &Finding, b: &Finding) -> bool {
    let routes = Fact::ResolveFlag | Fact::AsParent | Fact::HeldByChild | Fact::HeldBySibling;
    let (first, second) = (&a.trigger.traits, &b.trigger.traits);
    a.trigger.failure == b.trigger.failure
        && first.details == second.details
        && first.facts - routes == second.facts - routes
}

/// Both come and go on lookups of one sort, and `b` needs all that `a` does. Chance strikes any method and any route.
fn are_one_chance(a: &Finding, b: &Finding) -> bool {
    let special = Traits { facts: a.trigger.traits.facts - WAYS_OF_ASKING, ..a.trigger.traits.clone() };
    a.rate.is_some()
        && b.rate.is_some()
        && a.trigger.is_of_the_sort_of(&b.trigger)
        && special.is_subset(&b.trigger.traits)
}

/// Only a law objects to `b`: two answers disagree, where nothing says which is wrong. A loader that is known to give
/// wrong answers of that sort will do that.
fn is_a_contradiction_beside(a: &Finding, b: &Finding) -> bool {
    !b.witness.deviation().predicted && a.trigger.is_of_the_sort_of(&b.trigger) && a.rate.is_some() == b.rate.is_some()
}

/// Only a loader that lets the file name the class can do this, whatever leads it to the wrong file.
fn give_a_wrong_name(a: &Finding, b: &Finding) -> bool {
    [a, b].iter().all(|finding| finding.trigger.failure.symptom == Symptom::WrongName)
}

/// They go wrong in one way, on the same oddity of a name or a file, whatever is done with it.
fn need_the_same_oddity(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (&a.trigger.traits, &b.trigger.traits);
    a.trigger.failure.symptom == b.trigger.failure.symptom
        && a.trigger.is_of_the_sort_of(&b.trigger)
        && telling_details(first).next().is_some()
        && telling_details(first).all(|each| second.details.contains(each))
}

/// A use of a resource fails with the exception of another use or of a plain lookup, or as that way does for other files.
fn spoil_a_use_alike(a: &Finding, b: &Finding) -> bool {
    let (first, second) = (&a.trigger.failure, &b.trigger.failure);
    let way = |finding: &Finding| match finding.witness.scenario.steps.get(finding.witness.case.step) {
        Some(Step::Use { way, .. }) => Some(*way),
        _ => None,
    };
    second.aspect == Aspect::Use
        && (Aspect::RESOURCES | Aspect::Use).contains(first.aspect)
        && first.thrown == second.thrown
        && (first.thrown.is_some() || first == second && way(a) == way(b))
}

/// A loader that needs its own monitor deadlocks on it.
fn is_deadlock_on_the_monitor(a: &Finding, b: &Finding) -> bool {
    let wanted =
        |finding: &Finding| finding.witness.observation.stuck.iter().map(|each| each.lock.clone()).collect::<Vec<_>>();
    (a.trigger.failure.aspect, b.trigger.failure.aspect) == (Aspect::Deadlock, Aspect::Monitor)
        && wanted(b).iter().any(|lock| wanted(a).contains(lock))
}

/// Both are one exception with one message, of a class that no rule expects.
fn throw_the_same(a: &Finding, b: &Finding) -> bool {
    let thrown =
        |finding: &Finding| match finding.witness.observation.loads.get(finding.witness.deviation().position)? {
            answer @ Answer::Threw(thrown) if answer.error().is_none() => Some(thrown.clone()),
            _ => None,
        };
    a.rate.is_some() == b.rate.is_some() && thrown(a).is_some_and(|it| !it.message.is_empty()) && thrown(a) == thrown(b)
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
    // Each way of using a resource has code of its own to go wrong in.
    let is_same_use = a.trigger.failure.aspect != Aspect::Use || a.rule == b.rule;
    a.trigger.failure == b.trigger.failure && is_same_use && !attributes(a).is_empty() && attributes(a) == attributes(b)
}
