//! Reading the files that people edit, with errors that give file, line and cause.

use std::io::Read as _;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

const MAX_FILE_BYTES: u64 = 4 << 20;

/// Why a scenario, profile or baseline could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line, counting from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl FileError {
    /// An error at byte `offset` of `text`.
    pub(crate) fn at(path: &Path, text: &str, offset: Option<usize>, cause: impl Into<String>) -> Self {
        let line = offset.map(|offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1);
        Self { path: path.to_owned(), line, cause: cause.into() }
    }
}

/// Reads a UTF-8 file of at most 4 MiB.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_limited(path, MAX_FILE_BYTES)
}

/// Reads a UTF-8 file of at most `limit` bytes.
pub fn read_limited(path: &Path, limit: u64) -> Result<String, FileError> {
    let mut text = String::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_string(&mut text));
    match read {
        Ok(length) if length as u64 <= limit => Ok(text),
        Ok(_) => {
            Err(FileError::at(path, "", None, format!("the file is larger than the limit of {} MiB", limit >> 20)))
        }
        Err(error) => Err(FileError::at(path, "", None, format!("cannot read it: {error}"))),
    }
}

/// Parses `text`, which came from `path`. An unknown key or value gets a suggestion.
pub fn read_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    toml::from_str(text).map_err(|error| {
        FileError::at(path, text, error.span().map(|span| span.start), with_suggestion(error.message()))
    })
}

/// Serde lists the unknown word and then the known ones, each in backticks.
fn with_suggestion(message: &str) -> String {
    let mut words = message.split('`').skip(1).step_by(2);
    let unknown = words.next().filter(|_| message.starts_with("unknown")).unwrap_or_default().to_lowercase();
    let scored = words.map(|word| (strsim::jaro_winkler(&unknown, word), word));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, word)) if score > 0.75 => format!("{message}; did you mean `{word}`?"),
        _ => message.to_owned(),
    }
}
