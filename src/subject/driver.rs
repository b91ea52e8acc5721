//! The one path along which every kind of subject is driven.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::protocol::{Greeting, Request};
use crate::error::Result;
use crate::history::History;

/// Starts instances of one subject.
pub trait Launcher: Send + Sync {
    /// With `describe`, the greeting is complete, even if that takes building a loader.
    fn start(&self, describe: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)>;

    /// Whether its drivers know [`super::protocol::Mode`].
    fn is_java(&self) -> bool {
        false
    }
}

/// One running instance of a subject.
pub trait Driver: Send {
    /// Queues requests; each is then answered by one call of [`Driver::receive`].
    fn send(&mut self, requests: &[Arc<Request>]);

    /// The history of the oldest unanswered request. After a loss or a deadlock the driver is spent.
    fn receive(&mut self, request: &Request, timeout: Duration) -> Result<History>;

    /// The folders under `/proc` of the processes that it has to itself.
    fn processes(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}
