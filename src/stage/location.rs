//! The path and URL of a staged entry.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::contents::url_path;
use crate::scenario::EntryKind;

/// Where a classpath entry is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The folder or jar on disk.
    pub path: PathBuf,
    /// Its `file:` URL, or its `http:` URL if it is to be read over HTTP. A folder's ends in `/`.
    pub url: String,
}

impl AsRef<Path> for Location {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Location {
    pub(crate) fn on_disk(path: PathBuf, kind: EntryKind) -> Self {
        let slashed = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        Self { url: format!("file:/{}", url_path(slashed.trim_start_matches('/'), kind)), path }
    }
}
