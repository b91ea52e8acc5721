//! The reference class loader.
