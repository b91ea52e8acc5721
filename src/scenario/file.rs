//! The TOML form of a scenario, and reading of every file that people edit.

use std::fmt::Write as _;
use std::io::Read as _;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::validate::Part;
use super::{Entry, Loader, Scenario, Step};

const VERSION: u32 = 1;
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

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    loader: Vec<Spanned<Loader>>,
    #[serde(default)]
    entry: Vec<Spanned<Entry>>,
    #[serde(default)]
    step: Vec<Spanned<Step>>,
}

impl Scenario {
    /// Reads and validates a scenario file.
    ///
    /// # Errors
    /// If it cannot be read, is not a scenario, or is past a limit.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_toml(path, &read_text(path)?)
    }

    /// Parses and validates `text`; `path` only labels errors.
    ///
    /// # Errors
    /// If it is not a scenario, or is past a limit.
    pub fn from_toml(path: &Path, text: &str) -> Result<Self, FileError> {
        let Versioned { version } = read_toml(path, text)?;
        if *version.get_ref() != VERSION {
            let cause = format!("scenario version {version} is not {VERSION}, the one this loadercheck reads");
            return Err(FileError::at(path, text, Some(version.span().start), cause));
        }
        let file: ScenarioFile = read_toml(path, text)?;
        let scenario = Self::new(values(&file.loader), values(&file.entry), values(&file.step));
        scenario.validate().map_err(|(part, cause)| {
            let offset = match part {
                Part::Whole => None,
                Part::Loader(index) => Some(file.loader[index].span().start),
                Part::Entry(index) => Some(file.entry[index].span().start),
                Part::Step(index) => Some(file.step[index].span().start),
            };
            FileError::at(path, text, offset, cause)
        })?;
        Ok(scenario)
    }

    /// The text of the scenario's file.
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        write_tables(&mut text, "loader", &self.loaders, 0);
        write_tables(&mut text, "entry", &self.entries, 0);
        write_tables(&mut text, "step", &self.steps, 1);
        text
    }
}

fn values<T: Clone>(items: &[Spanned<T>]) -> Vec<T> {
    items.iter().map(|item| item.get_ref().clone()).collect()
}

/// Numbers each table in a comment, since other tables and reports refer to it by position.
fn write_tables<T: Serialize>(text: &mut String, key: &str, items: &[T], first: usize) {
    for (index, item) in items.iter().enumerate() {
        let table = toml::to_string(&std::collections::BTreeMap::from([(key, [item])]));
        let _ = write!(text, "\n# {key} {}\n{}", index + first, table.expect("scenarios have only TOML types"));
    }
}
