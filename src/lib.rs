//! A property-based conformance suite for JVM class loaders.

pub mod reference;
