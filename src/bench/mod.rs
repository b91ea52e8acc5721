//! Benchmarks of class loading, for any subject.
//!
//! A [`Workload`] is a [`Task`] on a [`Classpath`]. A [`Contestant`] carries it out, times it and
//! checks what was loaded: [`RustContestant`] for an [`Adapter`](crate::Adapter), and
//! [`JavaContestant`] inside a JVM. [`measure`] compares contestants, and with the `bench` feature,
//! `register` hands the standard workloads to criterion.

mod classpath;
mod contestant;
#[cfg(feature = "bench")]
mod harness;
mod java;
mod rust;
mod sampling;
mod workload;

pub use classpath::Classpath;
pub use contestant::{Contestant, Stopwatch};
pub use java::JavaContestant;
pub use rust::RustContestant;
pub use sampling::measure;
pub use workload::{Task, Workload};
#[cfg(feature = "bench")]
pub use {criterion, harness::register};
