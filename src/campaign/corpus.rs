//! A campaign's scenarios on disk: one file each, named after its content, written atomically.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{listing, write_atomically};
use crate::run::content_name;
use crate::scenario::Scenario;

const SCENARIOS: &str = "scenarios";
pub const FINDINGS: &str = "findings";

#[derive(Debug)]
pub struct Corpus(PathBuf);

impl Corpus {
    pub fn new(folder: &Path) -> Self {
        Self(folder.join(SCENARIOS))
    }

    pub fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(listing(&self.0)?
            .into_iter()
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
            .collect())
    }

    /// `None` if another campaign has just removed it.
    pub fn read(path: &Path) -> Result<Option<Scenario>> {
        match Scenario::read(path) {
            Err(_) if !path.exists() => Ok(None),
            read => Ok(Some(read?)),
        }
    }

    pub fn add(&self, scenario: &Scenario) -> Result<PathBuf> {
        let text = scenario.to_toml();
        let path = self.0.join(format!("{}-{}.toml", content_name(&text), text.len()));
        write_atomically(&path, text.as_bytes())?;
        Ok(path)
    }
}

/// Copies into `to` the scenarios and findings of the corpus `from` that it lacks, and counts the files.
///
/// # Errors
/// If a file cannot be read or written.
#[cfg(feature = "cli")]
pub fn merge_corpus(from: &Path, to: &Path) -> Result<usize> {
    let mut copied = 0;
    for path in listing(from)? {
        // Hidden files are writes that never ended.
        let Some(name) = path.file_name().filter(|name| !name.to_string_lossy().starts_with('.')) else { continue };
        let copy = to.join(name);
        if path.is_dir() && !path.is_symlink() {
            copied += merge_corpus(&path, &copy)?;
        } else if !copy.exists() {
            write_atomically(&copy, &crate::error::Doing::doing(std::fs::read(&path), "read", &path)?)?;
            copied += 1;
        }
    }
    Ok(copied)
}
