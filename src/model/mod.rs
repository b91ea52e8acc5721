//! The model: replays a history against what the profile and the JVMS allow.
//!
//! Wherever sound loaders may differ, the model is *unsure*, for one of the reasons in [`Unjudged`]:
//! it makes no case of that step, nor of
//! later steps about the same names.

mod builtin;
mod compare;
mod copies;
mod define;
mod delegate;
mod describe;
mod execute;
mod identity;
mod layout;
#[cfg(test)]
pub mod notation;
mod origin;
mod owners;
mod predict;
mod race;
mod replay;
mod request;
mod resources;
mod state;
#[cfg(test)]
mod tests;
mod unjudged;

pub use describe::Describer;
pub use identity::compare_thrown;
pub use layout::Layout;
pub use predict::{expectations, situations, touched};
pub use replay::{Replay, Situation, replay};
pub use unjudged::Unjudged;

/// Whether any scenario may rely on the class `name` being there.
pub fn is_builtin(name: &str) -> bool {
    builtin::builtin(name).is_some()
}
