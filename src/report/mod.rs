//! Reports: the result of a run as data, and the forms in which people and CI read it.

#[cfg(feature = "cli")]
pub mod catalogue;
mod data;
pub mod describe;
#[cfg(feature = "cli")]
pub mod html;
#[cfg(feature = "cli")]
pub mod junit;
#[cfg(feature = "cli")]
pub mod markdown;
mod merge;
mod standing;
pub mod terminal;

pub use data::{Counterexample, Rate, Report, RuleResult, Status};
pub use describe::printable;
