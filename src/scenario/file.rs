//! The TOML form of a scenario.

use std::fmt::Write as _;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::validate::Part;
use super::{Entry, Loader, Scenario, Step};
use crate::input::{FileError, read_text, read_toml};

const VERSION: u32 = 1;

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
