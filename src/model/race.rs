//! What racing threads should get: what they would get one after another, in some order.

use smallvec::smallvec;

use super::predict::{Prediction, Then};
use super::state::{Model, NOT_FOUND, Outcome};
use super::unjudged::Unjudged;
use crate::history::Answer;
use crate::profile::Capability;
use crate::rules::Fact;
use crate::scenario::Ask;
use crate::scenario::names::package;

/// With more threads, there are too many orders to try.
const MAX_ORDERED_THREADS: usize = 4;

impl<'a> Model<'a> {
    /// Where the order matters, takes the one that explains the most of `answers`.
    pub fn race(&mut self, threads: &'a [Ask], answers: &[Answer]) -> Prediction {
        let mut order: Vec<_> = (0..threads.len()).collect();
        if self.layout.guards_packages() {
            self.unsure_if(threads.len() > MAX_ORDERED_THREADS, Unjudged::RaceOrder);
            let (mut best, mut unsure) = (None, self.walk.unsure);
            for candidate in orders(threads.len().min(MAX_ORDERED_THREADS)).filter(|each| each.len() == threads.len()) {
                let mut trial = self.clone();
                let loads = trial.one_after_another(threads, &candidate).loads;
                let explained = loads.iter().zip(answers).filter(|(due, answer)| explains(**due, answer)).count();
                unsure |= trial.walk.unsure;
                if best < Some(explained) {
                    (best, order) = (Some(explained), candidate);
                }
            }
            self.walk.unsure = unsure;
        }
        self.one_after_another(threads, &order)
    }

    fn one_after_another(&mut self, threads: &'a [Ask], order: &[usize]) -> Prediction {
        let (mut loads, mut packages) = (smallvec![NOT_FOUND; threads.len()], Vec::new());
        for &thread in order {
            let Ask { loader, name, route, .. } = &threads[thread];
            loads[thread] = self.request(*loader, name, *route);
            packages.extend(self.walk.new_packages.drain(..));
        }
        let (facts, one_name) = (self.walk.facts, threads.iter().all(|ask| ask.name == threads[0].name));
        self.note(if one_name { Fact::RaceForOne } else { Fact::RaceForSeveral });
        self.note_if(
            !one_name && !packages.is_empty() && !facts.is_disjoint(Fact::Sealed | Fact::Signed),
            Fact::RaceForPackage,
        );
        // Even the JDK's loaders can deadlock on a cycle; a serial loader may wherever there is no tree.
        self.unsure_if(
            facts.contains(Fact::Circular) || facts.contains(Fact::NotATree) && !self.target.has(Capability::Parallel),
            Unjudged::RaceMayStall,
        );
        // A load that passes two guards is no single step: each thread may be first at one of them.
        let two_guards = self.walk.touched.iter().any(|(_, name)| self.layout.guards(package(name)))
            && (self.layout.facts.is_superset(Fact::Sealed | Fact::Signed) || facts.contains(Fact::Inherits));
        self.unsure_if(two_guards || !facts.is_disjoint(Fact::Constraint | Fact::Module), Unjudged::RaceOrder);
        // Any thread may be the first to define a package, in this loader or in a parent.
        self.packages.extend(packages.into_iter().map(|key| (key, None)));
        Prediction { loads, then: Then::Nothing }
    }
}

fn explains(due: Outcome, answer: &Answer) -> bool {
    match due {
        Ok(_) => answer.class().is_some(),
        Err(errors) => answer.error().is_some_and(|error| errors.contains(error)),
    }
}

/// Every order of `count` threads, their own first.
fn orders(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..count)
        .fold(vec![Vec::new()], |shorter, last| {
            let inserted = |order: &Vec<usize>, at: usize| [&order[..at], &[last], &order[at..]].concat();
            shorter.iter().flat_map(|order| (0..=last).rev().map(move |at| inserted(order, at))).collect()
        })
        .into_iter()
}
