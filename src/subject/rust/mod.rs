//! Subjects written in Rust: the trait that their authors implement, and the ways to drive it.

mod adapter;
mod host;
mod in_process;
mod race;
mod reference;
mod serve;

pub use adapter::{Adapter, Failure, Outcome, Returned};
pub use host::{Racing, Runner};
pub use in_process::InProcess;
pub use race::pause_point;
pub use reference::Reference;
pub use serve::serve;
