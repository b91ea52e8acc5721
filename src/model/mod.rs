//! The model that the rules share: replays a history against what the profile and the JVMS allow.
//!
//! Wherever sound loaders may differ, the model is *unsure*: it makes no case of that step, nor of
//! later steps about the same names.

mod builtin;
mod case;
mod compare;
mod copies;
mod define;
mod delegate;
mod execute;
mod expected;
mod identity;
mod judge;
mod layout;
mod predict;
mod request;
mod resources;
mod words;
mod world;

pub use builtin::application_resource;
pub use case::{Aspect, Case, Deviation, Fact, Symptom};
pub use expected::{Copy, Expected, ExpectedClass};
pub use judge::cases;
pub use layout::Layout;
pub use predict::{expectations, situations};
pub use words::Words;
