//! Baselines: findings that a project has accepted, each with its reason and its witness.

use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::error::Result;
use crate::files::write_atomically;
use crate::input::{FileError, read_text, read_toml};
use crate::rules::{self, Rule};
use crate::scenario::Scenario;

const VERSION: u32 = 1;
pub const DEFAULT_REASON: &str = "Present when the baseline was written.";

/// One accepted finding.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub rule: &'static Rule,
    pub reason: String,
    pub witness: Scenario,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BaselineFile {
    version: Spanned<u32>,
    #[serde(default)]
    finding: Vec<Written<Spanned<String>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written<Text> {
    rule: Text,
    reason: Text,
    witness: Text,
}

pub fn read(path: &Path) -> Result<Vec<Accepted>, FileError> {
    parse(path, &read_text(path)?)
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Accepted>, FileError> {
    let file: BaselineFile = read_toml(path, text)?;
    let fault = |span: std::ops::Range<usize>, cause: String| FileError::at(path, text, Some(span.start), cause);
    if *file.version.get_ref() != VERSION {
        return Err(fault(
            file.version.span(),
            format!("baseline version {} is not {VERSION}, the one this loadercheck reads", file.version),
        ));
    }
    let accept = |Written { rule, reason, witness }: Written<Spanned<String>>| {
        if reason.get_ref().trim().is_empty() {
            return Err(fault(reason.span(), "say why this finding is accepted".into()));
        }
        let scenario = Scenario::from_toml(path, witness.get_ref()).map_err(|inner| {
            let outer = fault(witness.span(), format!("in this witness: {}", inner.cause));
            FileError { line: outer.line.map(|line| line + inner.line.unwrap_or(0)), ..outer }
        })?;
        let rule = rules::find(rule.get_ref()).map_err(|cause| fault(rule.span(), cause))?;
        Ok(Accepted { rule, reason: reason.into_inner(), witness: scenario })
    };
    file.finding.into_iter().map(accept).collect()
}

pub fn write(path: &Path, findings: &[Accepted]) -> Result<()> {
    let written = |each: &Accepted| Written {
        rule: each.rule.id.to_owned(),
        reason: each.reason.clone(),
        witness: each.witness.to_toml(),
    };
    let findings = std::collections::BTreeMap::from([("finding", findings.iter().map(written).collect::<Vec<_>>())]);
    let tables = toml::to_string(&findings).expect("baselines have only TOML types");
    let text = format!(
        "# Accepted findings. One whose witness passes fails the run until it is removed.\nversion = {VERSION}\n\n{tables}"
    );
    write_atomically(path, text.as_bytes())
}
