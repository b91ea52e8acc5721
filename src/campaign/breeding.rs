//! A supply that learns: earlier campaigns' scenarios first, then bred ones among fresh ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::corpus::Corpus;
use super::population::Population;
use crate::error::{Error, Result};
use crate::generate::{BLOCK, Choices, Generator, Mutator};
use crate::history::History;
use crate::profile::Target;
use crate::rules::Case;
use crate::run::supply::{Batch, Generated, Supply};
use crate::run::{Check, Progress};
use crate::scenario::Scenario;

/// One batch in this many is fresh from the generator.
const FRESH_EVERY: u64 = 4;
/// Most members are replaced within seconds, so they are written only after this many batches.
const SAVE_EVERY: u64 = 1024;
/// Half a block, since a brood's files change only once.
const BROOD: usize = 8;

pub struct Breeder<'a> {
    corpus: Corpus,
    target: &'a Target,
    fresh: Generated,
    mutator: Mutator<'a>,
    population: Mutex<Population>,
    /// Files from earlier campaigns that have yet to be run.
    unread: Mutex<Vec<PathBuf>>,
    /// What ended the supply early.
    error: Mutex<Option<Error>>,
    batches: AtomicU64,
    /// This shard's share of `--cases`.
    limit: u64,
    seed: [u64; 2],
    progress: Arc<Progress>,
}

impl<'a> Breeder<'a> {
    pub fn open(folder: &Path, target: &'a Target, check: &Check, families: Vec<&'static str>) -> Result<Self> {
        let corpus = Corpus::new(folder);
        let seed = [check.seed, check.shard.number];
        Ok(Self {
            unread: Mutex::new(corpus.files()?),
            corpus,
            target,
            fresh: Generated::new(Generator::new(target, check.seed), families, u64::MAX, check.shard),
            mutator: Mutator::new(target),
            population: Mutex::new(Population::new(Choices::seeded(&seed))),
            error: Mutex::default(),
            batches: AtomicU64::new(0),
            limit: check.cases.map_or(u64::MAX, |cases| cases.div_ceil(check.shard.of)),
            seed,
            progress: check.progress(),
        })
    }

    pub fn close(self) -> Result<()> {
        self.error.into_inner().map_or(Ok(()), Err)?;
        self.population.into_inner().save(&self.corpus)
    }

    fn inherit(&self) -> Result<Vec<Scenario>> {
        let (mut unread, mut scenarios) = (self.unread.lock(), Vec::new());
        while scenarios.len() < BLOCK as usize
            && let Some(path) = unread.pop()
        {
            if let Some(scenario) = Corpus::read(&path)? {
                self.population.lock().inherit(scenario.clone(), path, self.target);
                scenarios.push(scenario);
            }
        }
        Ok(scenarios)
    }

    fn batch(&self, number: u64) -> Result<Option<Vec<Scenario>>> {
        if number.is_multiple_of(SAVE_EVERY) || number.is_power_of_two() {
            self.population.lock().save(&self.corpus)?;
        }
        let inherited = self.inherit()?;
        if !inherited.is_empty() {
            return Ok(Some(inherited));
        }
        if self.error.lock().is_some() || self.progress.scenarios.load(Relaxed) >= self.limit {
            return Ok(None);
        }
        let [parent, mate] = [(); 2].map(|()| self.population.lock().choose());
        Ok(match parent.zip(mate).filter(|_| !number.is_multiple_of(FRESH_EVERY)) {
            Some((parent, mate)) => {
                let mut choices = Choices::seeded(&[self.seed[0], self.seed[1], number]);
                Some(self.mutator.brood(&mut choices, &parent, &mate, BROOD))
            }
            None => self.fresh.next().map(|(_, scenarios)| scenarios),
        })
    }
}

impl Supply for Breeder<'_> {
    fn next(&self) -> Option<Batch> {
        let number = self.batches.fetch_add(1, Relaxed);
        let scenarios = self.batch(number).map_err(|error| *self.error.lock() = Some(error)).ok()??;
        Some((number * BLOCK, scenarios))
    }

    fn learn(&self, scenario: &Scenario, cases: &[Case], history: &History) {
        let mut population = self.population.lock();
        self.progress.discoveries.fetch_add(population.consider(scenario, cases, history).into(), Relaxed);
        self.progress.corpus.store(population.len() as u64, Relaxed);
    }
}
