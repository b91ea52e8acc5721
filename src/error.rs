//! Why a check could not be made. A loader's own failures are observations, never errors.

use std::path::Path;

use crate::input::FileError;

/// Something that kept the suite from reaching a verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options make no sense.
    #[error("{0}")]
    Usage(String),
    /// A file that people edit is wrong.
    #[error(transparent)]
    File(#[from] FileError),
    /// The subject could not be started or built.
    #[error("{0}")]
    Start(String),
    /// The subject's adapter broke the protocol.
    #[error("{0}")]
    Protocol(String),
    /// The suite could not read or write a file of its own.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was being done.
        action: String,
        /// What went wrong.
        source: std::io::Error,
    },
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Says what an I/O call was for.
pub trait Doing<T> {
    fn doing(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> Doing<T> for std::io::Result<T> {
    fn doing(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io { action: format!("{verb} {}", path.display()), source })
    }
}
