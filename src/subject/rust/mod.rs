//! Subjects written in Rust: the trait that their authors implement, and the ways to drive it.

mod adapter;
pub mod compact;
mod deadlock;
mod host;
mod in_process;
mod panics;
mod race;
mod reference;
mod serve;

pub use adapter::{Adapter, Failure, Outcome, Returned};
pub use deadlock::SeesDeadlocks;
pub use host::{Racing, Runner};
pub use in_process::InProcess;
pub use race::{pause_point, supertype_pause_point};
pub use reference::Reference;
pub use serve::{Channel, claim_stdout, serve};
