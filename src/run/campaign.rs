//! A supply that learns: it keeps the scenarios that reach something new, and breeds from them.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use enumset::{EnumSet, enum_set};

use super::check::Check;
use super::corpus::Corpus;
use super::search::Progress;
use super::supply::{Batch, Generated, Supply};
use crate::error::{Error, Result};
use crate::generate::{BLOCK, Dice, Generator, Mutator};
use crate::history::History;
use crate::model::{Case, Fact};
use crate::profile::Target;
use crate::scenario::Scenario;
use crate::shrink::{edited, without_unused};

/// With the next, keeps memory and disk flat however long a campaign runs.
const MAX_CORPUS: usize = 2_000;
const SEEN_BITS: usize = 1 << 24;
/// One batch in this many is fresh from the generator.
const FRESH_EVERY: u64 = 4;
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
    /// How many unusual facts met in one observation.
    depth: usize,
    /// `None` until it has been written.
    path: Option<PathBuf>,
}

struct Memory {
    members: Vec<Member>,
    /// A bit for each combination of aspect, situation and outcome.
    seen: Vec<u64>,
    /// Files from earlier campaigns that have yet to be run.
    inherited: Vec<PathBuf>,
    dice: Dice<'static>,
    error: Option<Error>,
}

pub struct Campaign<'a> {
    corpus: Corpus,
    fresh: Generated,
    mutator: Mutator<'a>,
    memory: Mutex<Memory>,
    batches: AtomicU64,
    /// This shard's share of `--cases`.
    limit: u64,
    seed: [u64; 2],
    progress: Arc<Progress>,
}

impl<'a> Campaign<'a> {
    pub fn open(folder: &Path, target: &'a Target, check: &Check, families: Vec<&'static str>) -> Result<Self> {
        let corpus = Corpus::new(folder);
        let seed = [check.seed, check.shard.number];
        let memory = Memory {
            members: Vec::new(),
            seen: vec![0; SEEN_BITS / 64],
            inherited: corpus.files()?,
            dice: Dice::seeded(&seed),
            error: None,
        };
        Ok(Self {
            corpus,
            fresh: Generated::new(Generator::new(target, check.seed), families, u64::MAX, check.shard),
            mutator: Mutator::new(target),
            memory: Mutex::new(memory),
            batches: AtomicU64::new(0),
            limit: check.cases.map_or(u64::MAX, |cases| cases.div_ceil(check.shard.of)),
            seed,
            progress: check.progress(),
        })
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes the members that are only in memory. Most are replaced within seconds, so this waits.
    fn flush(&self, memory: &mut Memory) -> Result<()> {
        for member in memory.members.iter_mut().filter(|member| member.path.is_none()) {
            member.path = Some(self.corpus.add(&member.scenario)?);
        }
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        let mut memory = self.memory();
        memory.error.take().map_or(Ok(()), Err)?;
        self.flush(&mut memory)
    }

    fn inherit(&self, memory: &mut Memory) -> Result<Vec<Scenario>> {
        let paths = memory.inherited.split_off(memory.inherited.len().saturating_sub(BLOCK as usize));
        let mut scenarios = Vec::new();
        for path in paths {
            if let Some(scenario) = Corpus::read(&path)? {
                scenarios.push(scenario.clone());
                self.admit(memory, Member { scenario, depth: usize::MAX, path: Some(path) });
            }
        }
        Ok(scenarios)
    }

    fn admit(&self, memory: &mut Memory, member: Member) {
        if memory.members.len() >= MAX_CORPUS {
            let doomed = memory.dice.below(MAX_CORPUS);
            if let Some(path) = memory.members.swap_remove(doomed).path {
                // Another campaign may have removed it first.
                let _ = std::fs::remove_file(path);
            }
        }
        memory.members.push(member);
        self.progress.corpus.store(memory.members.len() as u64, Relaxed);
    }
}

/// The deeper of two.
fn choose(memory: &mut Memory) -> Option<Scenario> {
    let picks = [(); 2].map(|()| memory.dice.below(memory.members.len()));
    picks
        .iter()
        .filter_map(|&pick| memory.members.get(pick))
        .max_by_key(|member| member.depth)
        .map(|member| member.scenario.clone())
}

impl Supply for Campaign<'_> {
    fn next(&self) -> Option<Batch> {
        const FLUSH_EVERY: u64 = 512;
        let number = self.batches.fetch_add(1, Relaxed);
        let mut memory = self.memory();
        let flushed = if number % FLUSH_EVERY == FLUSH_EVERY - 1 || number.is_power_of_two() {
            self.flush(&mut memory)
        } else {
            Ok(())
        };
        match flushed.and_then(|()| self.inherit(&mut memory)) {
            Ok(inherited) if !inherited.is_empty() => return Some((number * BLOCK, inherited)),
            Ok(_) => {}
            Err(error) => memory.error = Some(error),
        }
        if memory.error.is_some() || self.progress.scenarios.load(Relaxed) >= self.limit {
            return None;
        }
        let parents = choose(&mut memory).zip(choose(&mut memory)).filter(|_| !number.is_multiple_of(FRESH_EVERY));
        drop(memory);
        let scenarios = match parents {
            Some((parent, mate)) => self.mutator.brood(
                &mut Dice::seeded(&[self.seed[0], self.seed[1], number]),
                &parent,
                &mate,
                BLOCK as usize,
            ),
            None => self.fresh.next()?.1,
        };
        Some((number * BLOCK, scenarios))
    }

    fn learn(&self, scenario: &Scenario, cases: &[Case], history: &History) {
        let mut memory = self.memory();
        let mut novelty = (history.new_branches > 0).then_some((usize::MAX - 1, scenario.steps.len()));
        for case in cases {
            let facts = case.facts - ROUTINE;
            let bit = foldhash::fast::FixedState::default().hash_one((case.aspect, facts, case.symptom())) as usize
                % SEEN_BITS;
            let word = &mut memory.seen[bit / 64];
            if *word & 1 << (bit % 64) == 0 && case.deviation.is_none() {
                *word |= 1 << (bit % 64);
                novelty = novelty.max(Some((facts.len(), case.step + 1)));
            }
        }
        let recent = memory.members.iter_mut().rev().take(MAX_CORPUS);
        if let Some(inherited) =
            recent.filter(|member| member.depth == usize::MAX).find(|member| member.scenario == *scenario)
        {
            inherited.depth = novelty.map_or(0, |(depth, _)| depth.min(8));
        } else if let Some((depth, steps)) = novelty.filter(|_| history.loss.is_none()) {
            self.progress.discoveries.fetch_add(1, Relaxed);
            let scenario = without_unused(&edited(scenario, |copy| copy.steps.truncate(steps)));
            self.admit(&mut memory, Member { scenario, depth: depth.min(8), path: None });
        }
    }
}
