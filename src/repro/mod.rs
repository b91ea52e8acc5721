//! Reproducers: a finding as a program that someone without this tool's command can run.

pub mod java;
pub mod rust;

mod fault;

pub use fault::Fault;
