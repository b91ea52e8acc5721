//! Which shards a report stands for, and which a merge lacks or has twice.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// More missing shards than this are counted, and not named.
const MAX_NAMED: usize = 16;

/// One machine's share of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// Which shard it is, counting from 1.
    pub number: u64,
    /// How many there are.
    pub of: u64,
    /// The seed of its scenarios.
    pub seed: u64,
    /// What the shards of one run have in common, in words.
    pub run: String,
}

impl Share {
    /// Two whole runs may well be alike, on two systems for example.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.of > 1 && self == other
    }
}

/// A line for each run that lacks shards, and for each shard that is there twice.
pub fn faults(shares: &[Share]) -> Vec<String> {
    let mut runs: BTreeMap<_, Vec<&Share>> = BTreeMap::new();
    shares.iter().for_each(|share| runs.entry((&share.run, share.of)).or_default().push(share));
    let mut faults = Vec::new();
    for ((run, of), mut shares) in runs {
        shares.sort_by_key(|share| (share.number, share.seed));
        for alike in shares.chunk_by(|one, next| one.repeats(next)).filter(|alike| alike.len() > 1) {
            faults.push(format!(
                "Shard {}/{of} of {run} is repeated {} times, and counted once.",
                alike[0].number,
                alike.len()
            ));
        }
        let is_missing = |number: &u64| shares.binary_search_by_key(number, |share| share.number).is_err();
        let mut missing: Vec<_> =
            (1..=of).filter(is_missing).take(MAX_NAMED + 1).map(|number| format!("{number}/{of}")).collect();
        if missing.len() > MAX_NAMED {
            missing[MAX_NAMED] = "and more".into();
        }
        faults.extend((!missing.is_empty()).then(|| format!("Shards missing from {run}: {}.", missing.join(", "))));
    }
    faults
}
