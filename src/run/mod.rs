//! Runs: from a subject and some options to a report.

pub mod baseline;
mod check;
mod counterexample;
mod detect;
mod engine;
mod jars;
mod ledger;
mod modes;
mod observe;
#[cfg(feature = "cli")]
mod once;
mod route;
mod search;
mod store;
pub mod supply;
mod tally;
mod trials;

pub use check::Check;
#[cfg(feature = "cli")]
pub use check::DEFAULT_CASES;
pub use engine::{Engine, Recalled};
pub use search::Progress;
pub use store::{Record, Store, content_name};
pub use supply::Shard;
