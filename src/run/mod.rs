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
mod kinds;
mod lab;
mod ledger;
mod probe;
mod search;
mod session;
mod stock;
mod store;
mod supply;
mod suspects;
mod tally;
mod trail;
mod triage;

pub use check::Check;
pub use guided::Guided;
pub use search::Progress;
#[cfg(feature = "cli")]
pub use {check::DEFAULT_CASES, corpus::merge_corpus};

pub use supply::Shard;
