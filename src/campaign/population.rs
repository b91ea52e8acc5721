//! What a campaign breeds from: the scenarios that reached something new.

use std::hash::BuildHasher;
use std::path::PathBuf;

use enumset::{EnumSet, enum_set};
use foldhash::HashSet;

use super::corpus::Corpus;
use crate::error::Result;
use crate::generate::Choices;
use crate::history::History;
use crate::model::{Layout, situations};
use crate::profile::Target;
use crate::rules::{Case, Fact};
use crate::scenario::Scenario;
use crate::shrink::excerpt;

/// With the next, keeps memory and disk flat however long a campaign runs.
const MAX_MEMBERS: usize = 2_000;
const SEEN_BITS: usize = 1 << 24;
/// A parent is the deepest of this many.
const CONTENDERS: usize = 4;
/// The depth of a scenario that reached a new branch of the loader's code.
const NEW_BRANCH: usize = usize::MAX;
/// So common that combining them makes nothing new.
const ROUTINE: EnumSet<Fact> = enum_set!(
    Fact::Own
        | Fact::Delegated
        | Fact::Folder
        | Fact::Jar
        | Fact::AfterUnrelated
        | Fact::AfterFailure
        | Fact::OtherClosed
        | Fact::HeldByChild
        | Fact::HeldBySibling
        | Fact::SplitPackage
        | Fact::DefinedElsewhere
        | Fact::Twin
        | Fact::Shadowed
        | Fact::SeveralCopies
        | Fact::LaterCopy
        | Fact::Repeat
        | Fact::RepeatedFailure
);

struct Member {
    scenario: Scenario,
    depth: usize,
    /// `None` until it has been written.
    path: Option<PathBuf>,
}

pub struct Population {
    members: Vec<Member>,
    /// A bit for each combination of aspect and situation that has held.
    seen: Vec<u64>,
    /// The hashes of earlier campaigns' scenarios, which are members before they have run.
    inherited: HashSet<u64>,
    choices: Choices<'static>,
}

/// How many unusual things meet in one observation. A flaw ends a load early, and hides half of them.
fn depth(facts: EnumSet<Fact>) -> usize {
    (facts - ROUTINE - Fact::FLAWS).len() * if facts.is_disjoint(Fact::FLAWS) { 2 } else { 1 }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Population {
    pub fn new(choices: Choices<'static>) -> Self {
        Self { members: Vec::new(), seen: vec![0; SEEN_BITS / 64], inherited: HashSet::default(), choices }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn inherit(&mut self, scenario: Scenario, path: PathBuf, target: &Target) {
        let facts = situations(&scenario, &Layout::new(&scenario.entries), target);
        self.inherited.insert(hash(&scenario));
        self.admit(Member { depth: facts.into_iter().map(depth).max().unwrap_or(0), scenario, path: Some(path) });
    }

    /// Keeps the part of `scenario` around its deepest new observation, and tells whether it had one.
    /// Whole scenarios would grow from generation to generation, and slow the campaign down.
    pub fn consider(&mut self, scenario: &Scenario, cases: &[Case], history: &History) -> bool {
        let mut novelty = (history.new_branches > 0).then_some((NEW_BRANCH, scenario.steps.len()));
        for case in cases.iter().filter(|case| case.deviation.is_none()) {
            let bit = hash((case.aspect, case.facts - ROUTINE)) as usize % SEEN_BITS;
            let (word, mask) = (&mut self.seen[bit / 64], 1 << (bit % 64));
            if *word & mask == 0 {
                *word |= mask;
                novelty = novelty.max(Some((depth(case.facts), case.step + 1)));
            }
        }
        let novelty = novelty.filter(|_| history.loss.is_none() && !self.inherited.contains(&hash(scenario)));
        let Some((depth, steps)) = novelty else { return false };
        // A new branch may be in any step.
        let kept = if depth == NEW_BRANCH { Some(scenario.clone()) } else { excerpt(scenario, steps) };
        kept.into_iter().for_each(|scenario| self.admit(Member { scenario, depth, path: None }));
        true
    }

    fn admit(&mut self, member: Member) {
        if self.members.len() >= MAX_MEMBERS {
            // New branches are few, and would soon be crowded out without a second chance.
            let [first, second] = [(); 2].map(|()| self.choices.below(MAX_MEMBERS));
            let doomed = self.members.swap_remove(if self.members[first].depth == NEW_BRANCH { second } else { first });
            // Another campaign may have removed it first.
            let _ = doomed.path.map(std::fs::remove_file);
        }
        self.members.push(member);
    }

    /// Writes the members that are only in memory.
    pub fn save(&mut self, corpus: &Corpus) -> Result<()> {
        for member in self.members.iter_mut().filter(|member| member.path.is_none()) {
            member.path = Some(corpus.add(&member.scenario)?);
        }
        Ok(())
    }

    pub fn choose(&mut self) -> Option<Scenario> {
        let picks = [(); CONTENDERS].map(|()| self.choices.below(self.members.len()));
        let contenders = picks.iter().filter_map(|&pick| self.members.get(pick));
        contenders.max_by_key(|member| member.depth).map(|member| member.scenario.clone())
    }
}
