//! The path and URL of a staged entry.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::scenario::EntryKind;

/// `+` stays, as in `File.toURI`: a loader that decodes it as a space is at fault.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'+').remove(b':').remove(b'~');

/// `path` as a URL spells it, with the slash that tells a folder from a jar.
pub fn url_path(path: &str, kind: EntryKind) -> String {
    format!("{}{}", utf8_percent_encode(path, ESCAPED), if kind == EntryKind::Jar { "" } else { "/" })
}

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
