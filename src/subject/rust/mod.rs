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

use super::protocol::{Greeting, VERSION};
use crate::profile::Capability;

/// An adapter has one method for a resource, so its stream cannot disagree with its URL.
fn greeting() -> Greeting {
    Greeting { protocol: VERSION, lacks: vec![Capability::Streams], ..Greeting::default() }
}
