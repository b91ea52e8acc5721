//! Generation of scenarios. Scenario `i` depends only on the seed, `i` and the target.

mod dice;
mod entries;
pub mod exhaustive;
mod features;
mod motifs;
mod mutate;
pub mod parts;
mod pool;
mod steps;
mod strategy;
mod twist;
mod variations;
mod world;

pub use dice::Dice;
pub use mutate::Mutator;
pub use strategy::{ScenarioStrategy, ScenarioTree};
pub use variations::variations;
pub use world::{BLOCK, Generator};
