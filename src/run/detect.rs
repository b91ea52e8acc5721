//! Measures how soon a rule is broken, without shrinking.

use super::check::{Check, DEFAULT_CASES};
use super::engine::Engine;
use super::supply::{Listed, Shard};
use crate::error::{Error, Result};
use crate::generate::{BLOCK, Generator};

impl Check {
    /// For each seed, the index of a scenario of the default run in which `rule` is broken.
    ///
    /// # Errors
    /// If the subject cannot be checked.
    #[doc(hidden)]
    pub fn detections(&self, rule: &str, seeds: std::ops::Range<u64>) -> Result<Vec<Option<u64>>> {
        let rule = crate::rules::find(rule).map_err(Error::Usage)?;
        let mut engine = Engine::start(self)?;
        // Any order will do, so the blocks that are there for the rule's family go first.
        let mut blocks: Vec<_> = (0..DEFAULT_CASES / BLOCK).collect();
        blocks.sort_by_key(|&block| !Generator::families(block).contains(&rule.family()));
        let mut detect = |seed| {
            let generator = Generator::new(&engine.target, seed);
            for &block in &blocks {
                let supply = Listed::new(
                    generator.scenarios(block * BLOCK..(block + 1) * BLOCK).into_iter(),
                    BLOCK as usize,
                    Shard::WHOLE,
                );
                if engine.run_aside(&supply)?.tally.of(rule)[1] > 0 {
                    return Ok(Some(block * BLOCK));
                }
            }
            Ok(None)
        };
        seeds.map(&mut detect).collect()
    }
}
