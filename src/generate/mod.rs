//! Generation of scenarios. Scenario `i` depends only on the seed, `i` and the target.

mod block;
mod choices;
mod enrich;
mod entries;
pub mod exhaustive;
mod features;
mod mentioned;
mod motifs;
mod mutate;
pub mod parts;
mod pool;
mod steps;
mod strategy;
mod uses;
mod variations;
mod wiring;

pub use block::{BLOCK, Generator};
pub use choices::Choices;
pub use mentioned::mentioned;
pub use mutate::Mutator;
pub use strategy::{ScenarioStrategy, ScenarioTree};
pub use variations::{as_resources, closed_in_a_child, variations};
