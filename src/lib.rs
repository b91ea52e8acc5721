//! A property-based conformance suite for JVM class loaders.
//!
//! It generates classpaths, class files and loader graphs, runs them on your loader, judges what
//! happened against about a hundred rules, and shrinks each failure to its smallest case.
//!
//! - For a loader written in Rust, implement [`Adapter`] and call [`conformance!`].
//! - For any [`Subject`], a [`Check`] gives a [`Report`].
//! - [`Check::property`] adds a rule of your own, and [`Subject::run`] gives the [`History`] of any scenario.
//! - [`strategy`] has proptest strategies for class files, classpaths and the other parts of a scenario.
//! - [`reference`](mod@reference) is a class loader that can be used by itself.

#[cfg(any(feature = "bench", feature = "cli"))]
pub mod bench;
mod campaign;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod files;
#[doc(hidden)]
pub mod fuzz;
mod generate;
mod harness;
pub mod history;
mod input;
mod jars;
mod judge;
mod model;
mod probe;
mod profile;
pub mod property;
pub mod reference;
mod report;
mod repro;
mod rules;
mod run;
pub mod scenario;
mod scratch;
mod session;
mod shrink;
mod stage;
mod subject;
mod triage;

pub use error::Error;
pub use generate::exhaustive::Bound;
#[doc(inline)]
pub use generate::parts as strategy;
pub use generate::{ScenarioStrategy, ScenarioTree};
#[doc(hidden)]
pub use harness::conformance_main;
pub use history::{ErrorKind, History, Origin, Thrown};
pub use profile::{Capability, Exception, NullParent, Profile, Source, Target};
pub use report::{
    Accounts, Cause, Conflicts, Counterexample, CrossingType, Crossings, Duplicate, Rate, Report, RuleResult, Share,
    Split, Status, Variant,
};
pub use rules::{Ground, Level, RULES, Rule};
pub use run::{Check, Progress, Shard};
pub use stage::Location;
#[doc(hidden)]
pub use subject::choose;
pub use subject::java::{JavaLoader, JavaTools};
pub use subject::rust::{Adapter, Failure, Outcome, Reference, Returned, pause_point, supertype_pause_point};
pub use subject::{Subject, Unreached};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust-guide.md")]
struct RustGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/properties.md")]
struct PropertiesGuide;
