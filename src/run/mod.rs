//! Runs: from a subject and some options to a report.

pub mod baseline;
mod campaign;
mod causes;
mod check;
mod corpus;
mod counterexample;
mod detect;
mod engine;
mod guided;
mod infer;
mod lab;
mod ledger;
mod probe;
mod search;
mod session;
mod store;
mod supply;
mod suspects;
mod tally;
mod triage;

pub use check::{Check, DEFAULT_CASES};
pub use corpus::merge_corpus;
pub use guided::Guided;
pub use search::Progress;
pub use store::write_atomically;
pub use supply::Shard;
