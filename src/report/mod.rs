//! Reports: the result of a run as data, and the forms in which people and CI read it.

#[cfg(feature = "cli")]
pub mod catalogue;
mod causes;
mod conflicts;
mod data;
pub mod describe;
#[cfg(feature = "cli")]
pub mod html;
#[cfg(feature = "cli")]
pub mod junit;
#[cfg(feature = "cli")]
pub mod markdown;
mod merge;
mod shards;
mod standing;
pub mod terminal;

pub use causes::{Accounts, Cause, Variant};
pub use conflicts::{Conflicts, CrossingType, Crossings, Duplicate, Split};
pub use data::{Counterexample, Counts, Rate, Report, RuleResult, Status};
pub use describe::printable;
pub use shards::Share;
pub use standing::Standing;
