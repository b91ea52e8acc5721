//! Where a search gets its scenarios.

use std::ops::Range;

use parking_lot::Mutex;

use crate::generate::{BLOCK, Generator};
use crate::history::History;
use crate::rules::Case;
use crate::scenario::Scenario;

/// Scenarios to run together, and the index of the first.
pub type Batch = (u64, Vec<Scenario>);

pub trait Supply: Sync {
    fn next(&self) -> Option<Batch>;

    /// Hears how a scenario went.
    fn learn(&self, _scenario: &Scenario, _cases: &[Case], _history: &History) {}
}

/// One of several machines that share a run with no coordinator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counts from 1.
    pub number: u64,
    /// How many there are.
    pub of: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, of: 1 };

    /// Scattered, since themes repeat with a period that a count of shards may divide.
    fn takes(self, batch: usize) -> bool {
        let (round, place) = (batch as u64 / self.of, batch as u64 % self.of);
        (place + fastrand::Rng::with_seed(round).u64(..self.of)) % self.of == self.number - 1
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        numbers
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or_else(|| "expected K/N with K from 1 to N, such as 2/4".into())
    }
}

type Shared<T> = Mutex<Box<dyn Iterator<Item = T> + Send>>;

fn shared<T>(items: impl Iterator<Item = T> + Send + 'static, shard: Shard) -> Shared<T> {
    Mutex::new(Box::new(items.enumerate().filter(move |(position, _)| shard.takes(*position)).map(|(_, item)| item)))
}

/// Generated scenarios.
pub struct Generated {
    generator: Generator,
    ranges: Shared<Range<u64>>,
}

impl Generated {
    /// The first `cases` scenarios of the blocks that are there for any of `families`.
    pub fn new(generator: Generator, families: Vec<&'static str>, cases: u64, shard: Shard) -> Self {
        let blocks =
            (0..).filter(move |&block| Generator::families(block).iter().any(|family| families.contains(family)));
        let sizes = (0..cases).step_by(BLOCK as usize).map(move |done| BLOCK.min(cases - done));
        Self {
            generator,
            ranges: shared(sizes.zip(blocks).map(|(size, block)| block * BLOCK..block * BLOCK + size), shard),
        }
    }
}

impl Supply for Generated {
    fn next(&self) -> Option<Batch> {
        let range = self.ranges.lock().next()?;
        Some((range.start, self.generator.scenarios(range)))
    }
}

/// Given scenarios.
pub struct Listed(Shared<Batch>);

impl Listed {
    pub fn new(mut scenarios: impl Iterator<Item = Scenario> + Send + 'static, batch: usize, shard: Shard) -> Self {
        let batches = std::iter::from_fn(move || {
            Some(scenarios.by_ref().take(batch).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
        });
        Self(shared((0..).step_by(batch).zip(batches), shard))
    }
}

impl Supply for Listed {
    fn next(&self) -> Option<Batch> {
        self.0.lock().next()
    }
}
