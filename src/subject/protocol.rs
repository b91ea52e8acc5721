//! The messages between the suite and any subject. Processes get them as JSON lines.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::history::Observation;
use crate::profile::Capability;
use crate::scenario::names::{DECOY_NAME, DECOY_PATH};
use crate::scenario::{Class, Loader, Scenario, Step, is_default};
use crate::stage::{Location, Move, Staged, class_file};

pub const VERSION: u32 = 1;

/// The first line that a subject writes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Greeting {
    pub protocol: u32,
    /// The Java release whose rules the subject follows; 17 if it does not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub release: Option<u16>,
    /// Capabilities that the suite cannot find out by trying.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has: Vec<Capability>,
    /// Capabilities that the suite would otherwise assume.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks: Vec<Capability>,
    /// Why the subject cannot be checked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub error: Option<String>,
    /// From the Java driver: how it builds the subject's loaders.
    #[serde(default, skip_serializing)]
    pub construction: Option<Construction>,
}

/// What Java source needs to build a subject's loaders as the driver does.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Construction {
    /// That of the least accessible class, constructor or method among them.
    pub access: Access,
    pub source_name: String,
    /// `apply` or `create`, unless the subject is a loader with a constructor.
    pub factory_method: Option<String>,
    /// That method also comes with siblings as a third parameter.
    pub takes_siblings: bool,
    /// The factory is a `Consumer`.
    pub closes: bool,
    /// The factory is a `BiConsumer`.
    pub adds: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    #[default]
    Public,
    Package,
    Private,
}

/// What a subject may write in place of an answer, as its last line.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Its own code, and not the loader, has failed.
    Error(String),
    /// The loader has, in a way that the process cannot go on from.
    Crashed(String),
}

/// One scenario. The subject answers each step with an [`Observation`], closes every loader, and
/// answers once more, with at most `closed` and `new_branches`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub loaders: Vec<Loader>,
    pub entries: Vec<Location>,
    /// The folder that holds the entries.
    pub root: PathBuf,
    /// The folder or jar that the application loader has on its path.
    pub application: Location,
    pub steps: Vec<Command>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// The Java driver holds its answers back for speed unless this is set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flush: bool,
    /// For the Java driver: the entries are the user's jars. They have no marks, and the platform loader stands in for
    /// the application loader, which may have the same classes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub real: bool,
}

/// What the Java driver builds in place of the subject's usual loaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The usual ones.
    #[default]
    Shared,
    /// Loaders of a new copy of the subject's classes, whose statics are untouched.
    Isolated,
    /// The usual ones, with [`crate::history::Evidence`] for each step.
    Detailed,
    /// `URLClassLoader`s.
    Stock,
}

/// A step, with what it takes to carry it out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// For `define`: the class file, in hexadecimal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bytes: Option<String>,
    /// For `rewrite` and `delete`: renames to make in order, each if its source exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves: Vec<Move>,
    /// For `use`: the other name that its way looks up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub place: Option<String>,
    /// For `use`: the other spelling that its way lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub respelling: Option<String>,
    #[serde(flatten)]
    pub step: Step,
}

impl Command {
    /// For a step that needs nothing more.
    pub fn new(step: Step) -> Self {
        Self { bytes: None, moves: Vec::new(), place: None, respelling: None, step }
    }
}

impl Request {
    pub fn new(scenario: &Scenario, staged: &Staged) -> Self {
        let count = scenario.steps.iter().position(Step::is_last).map_or(scenario.steps.len(), |last| last + 1);
        let command = |(position, step): (usize, &Step)| {
            let mut command = Command::new(step.clone());
            match &mut command.step {
                Step::Define { name, .. } => {
                    command.bytes = Some(hex::encode(class_file(&Class::new(name.clone()), "defined")))
                }
                Step::Resource { loader, name, .. } if name.contains('{') => {
                    let decoy = scenario.loaders[*loader].path.iter().find(|&&entry| scenario.entries[entry].decoy);
                    let path = decoy.map_or(&staged.root, |&entry| &staged.locations[entry].path);
                    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
                    *name = name.replace(DECOY_NAME, &file_name).replace(DECOY_PATH, &path.to_string_lossy()).into();
                }
                Step::Use { name, way, .. } => {
                    (command.place, command.respelling) = (way.place(name).map(str::to_owned), way.respelling(name));
                }
                Step::Rewrite { .. } | Step::Delete { .. } => command.moves.extend(staged.moves_of(position).cloned()),
                _ => {}
            }
            command
        };
        Self {
            loaders: scenario.loaders.clone(),
            entries: staged.locations.clone(),
            root: staged.root.clone(),
            application: staged.application.clone(),
            steps: scenario.steps[..count].iter().enumerate().map(command).collect(),
            mode: Mode::Shared,
            flush: false,
            real: false,
        }
    }
}

/// Whether the process cannot go on after this observation: its racing threads are stuck for good.
pub fn is_deadlock(step: &Step, seen: &Observation) -> bool {
    matches!(step, Step::Race { .. }) && !seen.stuck.is_empty()
}

/// Reads the answer to `step`, or with `None` the line that ends a scenario.
pub fn parse_reply(line: &[u8], step: Option<&Step>) -> Result<Observation, String> {
    let seen: Observation = serde_json::from_slice(line).map_err(|error| error.to_string())?;
    let Some(step) = step else {
        let empty =
            Observation { new_branches: seen.new_branches, closed: seen.closed.clone(), ..Observation::default() };
        return if seen == empty { Ok(seen) } else { Err("expected {} after the last step".into()) };
    };
    if seen.unsupported || seen.refused.is_some() || is_deadlock(step, &seen) {
        return Ok(seen);
    }
    let loads = step.asks().len();
    match step {
        _ if seen.loads.len() != loads => Err(format!("expected {loads} item(s) in \"loads\"")),
        Step::Resource { .. } | Step::Use { .. } if seen.lookup.is_none() => Err("expected \"lookup\"".into()),
        Step::Release if seen.open.is_none() => Err("expected \"open\"".into()),
        Step::Collect { .. } if seen.collected.is_none() => Err("expected \"collected\"".into()),
        _ => Ok(seen),
    }
}
