//! Findings on disk. Each has a folder named after its content, so none is ever overwritten.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{listing, write_atomically};
use crate::scenario::Scenario;

const SCENARIO_FILE: &str = "scenario.toml";
const UNSHRUNK: &str = "unshrunk";

/// A name for `text` that other text is unlikely to have.
pub fn content_name(text: &str) -> String {
    format!("{:08x}", libdeflater::crc32(text.as_bytes()))
}

/// The findings of one subject.
#[derive(Clone, Debug)]
pub struct Store(pub PathBuf);

/// A scenario that an earlier run saved.
#[derive(Clone, Debug)]
pub struct Saved {
    pub scenario: Scenario,
    /// The run ended before it had shrunk and reported it.
    pub unshrunk: Option<PathBuf>,
}

impl Store {
    pub fn new(out: &Path, subject: &str) -> Self {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
        let name: String = subject.chars().map(plain).collect();
        let name = name.trim_matches(['-', '.']);
        Self(out.join(if name.is_empty() { "subject" } else { &name[name.len().saturating_sub(80)..] }))
    }

    pub fn saved(&self) -> Result<Vec<Saved>> {
        let mut saved = Vec::new();
        for folder in listing(&self.0)? {
            let path = folder.join(SCENARIO_FILE);
            match Scenario::read(&path) {
                Ok(scenario) => {
                    let unshrunk = folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNSHRUNK));
                    saved.push(Saved { scenario, unshrunk: unshrunk.then_some(path) });
                }
                // Another run may be writing it, or have just shrunk it.
                Err(_) if !path.exists() => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(saved)
    }

    /// Gives the file's path.
    pub fn save(&self, label: &str, scenario: &Scenario) -> Result<PathBuf> {
        let text = scenario.to_toml();
        let path = self.0.join(format!("{}-{}", label.replace('/', "-"), content_name(&text))).join(SCENARIO_FILE);
        if !path.exists() {
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(path)
    }

    pub fn save_unshrunk(&self, scenario: &Scenario) -> Result<PathBuf> {
        self.save(UNSHRUNK, scenario)
    }

    /// Removes an unshrunk scenario, once what came of it is safe. Its folder may be another run's too.
    pub fn discard(path: &Path) {
        let _ = fs::remove_file(path);
        let _ = path.parent().map(fs::remove_dir);
    }
}
