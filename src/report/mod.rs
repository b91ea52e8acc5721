//! Reports: the result of a run as data, and the forms in which people and CI read it.

pub mod catalogue;
mod data;
pub mod describe;
mod merge;
pub mod terminal;

pub use data::{Counterexample, Rate, Report, RuleResult, Status};
pub use describe::printable;
