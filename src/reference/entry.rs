//! One place on a class path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder, a jar or a base URL. A string converts to a URL if it starts with `http://`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// A folder or a jar, told apart by what is there when the loader first needs it.
    Path(Arc<Path>),
    /// The URL of a folder served over HTTP, ending in `/`.
    Http(Arc<str>),
}

impl Entry {
    /// The file-system path, unless this is a URL.
    pub fn as_path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Http(_) => None,
        }
    }
}

impl From<&str> for Entry {
    fn from(text: &str) -> Self {
        match (text.starts_with("http://"), text.ends_with('/')) {
            (true, true) => Self::Http(text.into()),
            (true, false) => Self::Http(format!("{text}/").into()),
            (false, _) => Path::new(text).into(),
        }
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&String> for Entry {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<&Path> for Entry {
    fn from(path: &Path) -> Self {
        Self::Path(path.into())
    }
}

impl From<PathBuf> for Entry {
    fn from(path: PathBuf) -> Self {
        Self::Path(path.into())
    }
}

impl From<&PathBuf> for Entry {
    fn from(path: &PathBuf) -> Self {
        path.as_path().into()
    }
}

impl From<&Entry> for Entry {
    fn from(entry: &Entry) -> Self {
        entry.clone()
    }
}
