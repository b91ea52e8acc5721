//! Baselines: findings that a project has accepted, each with its reason and its witness.

use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::check::Check;
use crate::error::{Error, Result};
use crate::files::write_atomically;
use crate::input::{FileError, read_text, read_toml};
use crate::probe::Limit;
use crate::profile::Capability;
use crate::rules::{self, Rule};
use crate::scenario::Scenario;
use crate::triage::{Finding, Fingerprint};

const VERSION: u32 = 1;
pub const DEFAULT_REASON: &str = "Present when the baseline was written.";

/// One accepted finding.
#[derive(Clone, Debug)]
pub struct Entry {
    pub rule: &'static Rule,
    pub reason: String,
    pub witness: Scenario,
    pub shows: Option<Fingerprint>,
    /// For a limit that the profile does not declare.
    pub lacks: Option<Capability>,
}

impl Entry {
    pub fn of(finding: &Finding) -> Self {
        let (witness, shows) = ((*finding.witness.scenario).clone(), Some(Fingerprint::of(finding)));
        Self { rule: finding.rule, reason: DEFAULT_REASON.into(), witness, shows, lacks: None }
    }

    pub fn of_limit(limit: &Limit) -> Self {
        let (witness, lacks) = (limit.witness.clone(), Some(limit.capability));
        Self { rule: rules::LIMITS_DECLARED, reason: DEFAULT_REASON.into(), witness, shows: None, lacks }
    }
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
    lacks: Option<Capability>,
    shows: Option<Fingerprint>,
}

/// The entries of the run's baseline, if it has one.
pub fn open(check: &Check) -> Result<Vec<Entry>> {
    match &check.baseline {
        None if check.write_baseline => Err(Error::Usage("say which file to write with --baseline".into())),
        Some(path) if path.exists() => Ok(parse(path, &read_text(path)?, &check.rules())?),
        Some(path) if !check.write_baseline => {
            let advice = "write it with --write-baseline, or LOADERCHECK_WRITE_BASELINE=1 cargo test";
            Err(Error::Usage(format!("there is no baseline {}: {advice}", path.display())))
        }
        _ => Ok(Vec::new()),
    }
}

pub fn parse(path: &Path, text: &str, known: &[&'static Rule]) -> Result<Vec<Entry>, FileError> {
    let file: BaselineFile = read_toml(path, text)?;
    let fault = |span: std::ops::Range<usize>, cause: String| FileError::at(path, text, Some(span.start), cause);
    if *file.version.get_ref() != VERSION {
        return Err(fault(
            file.version.span(),
            format!("baseline version {} is not {VERSION}, the one this loadercheck reads", file.version),
        ));
    }
    let accept = |Written { rule, reason, witness, lacks, shows }: Written<Spanned<String>>| {
        if reason.get_ref().trim().is_empty() {
            return Err(fault(reason.span(), "say why this finding is accepted".into()));
        }
        let scenario = Scenario::from_toml(path, witness.get_ref()).map_err(|inner| {
            let outer = fault(witness.span(), format!("in this witness: {}", inner.cause));
            FileError { line: outer.line.map(|line| line + inner.line.unwrap_or(0)), ..outer }
        })?;
        let rule = rules::find_among(known, rule.get_ref()).map_err(|cause| fault(rule.span(), cause))?;
        Ok(Entry { rule, reason: reason.into_inner(), witness: scenario, shows, lacks })
    };
    file.finding.into_iter().map(accept).collect()
}

pub fn write(path: &Path, findings: &[Entry]) -> Result<()> {
    let written = |each: &Entry| Written {
        rule: each.rule.id.to_owned(),
        reason: each.reason.clone(),
        witness: each.witness.to_toml(),
        lacks: each.lacks,
        shows: each.shows,
    };
    let findings = std::collections::BTreeMap::from([("finding", findings.iter().map(written).collect::<Vec<_>>())]);
    let tables = toml::to_string(&findings).expect("baselines have only TOML types");
    let text = format!(
        "# Accepted findings. One whose witness passes fails the run until it is removed.\nversion = {VERSION}\n\n{tables}"
    );
    write_atomically(path, text.as_bytes())
}
