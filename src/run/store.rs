//! Findings on disk. Each has a folder named after its content, so none is ever overwritten.

use std::fs;
use std::path::{Path, PathBuf};

use super::check::Check;
use crate::error::Result;
use crate::files::{listing, write_atomically};
use crate::input::{read_text, read_toml};
use crate::profile::{Capability, Profile, Target};
use crate::report::Counterexample;
use crate::rules::{Level, RULES, Rule};
use crate::scenario::Scenario;
use crate::triage::{Finding, Fingerprint};

const SCENARIO_FILE: &str = "scenario.toml";
const FINGERPRINT_FILE: &str = "shows.toml";
const UNSHRUNK: &str = "unshrunk";
const SHORT_CLASSPATH: usize = 100;

/// A name for `text` that other text is unlikely to have.
pub fn content_name(text: &str) -> String {
    format!("{:08x}", libdeflater::crc32(text.as_bytes()))
}

/// The findings of one subject.
#[derive(Clone, Debug)]
pub struct Store(pub PathBuf);

/// What campaigns have done with a finding. Each change adds an empty file such as `2.reported` to its folder, and
/// none is removed, so the union of two corpora has the later state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Reported,
    /// It is saved, but no report has shown it.
    Found,
    /// Its witness has passed, so it is news if it fails again.
    Fixed,
}

impl Record {
    const WORDS: [(Self, &str); 3] = [(Self::Reported, "reported"), (Self::Found, "found"), (Self::Fixed, "fixed")];

    /// The number and the state of the last record in a finding's folder.
    fn latest(folder: &Path) -> Result<Option<(u32, Self)>> {
        let parse = |path: &PathBuf| {
            let (number, word) = path.file_name()?.to_str()?.split_once('.')?;
            Some((number.parse().ok()?, Self::WORDS.iter().find(|(_, known)| *known == word)?.0))
        };
        Ok(listing(folder)?.iter().filter_map(parse).max())
    }
}

/// A scenario that an earlier run saved.
#[derive(Clone, Debug)]
pub struct Saved {
    pub path: PathBuf,
    pub scenario: Scenario,
    /// The run ended before it had shrunk and reported it.
    pub is_unshrunk: bool,
    pub rule: Option<&'static Rule>,
    pub fingerprint: Option<Fingerprint>,
    /// One with no record was not saved by a campaign that was cut short.
    pub record: Record,
}

fn label(id: &str) -> String {
    id.replace('/', "-")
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
        // A folder that cannot be made has nothing in it; saving will say why.
        let folders = if self.0.is_dir() { listing(&self.0)? } else { Vec::new() };
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            let (path, shows) = (folder.join(SCENARIO_FILE), folder.join(FINGERPRINT_FILE));
            let scenario = match Scenario::read(&path) {
                // Another run may be writing it, or have just shrunk it.
                Err(_) if !path.exists() => continue,
                read => read?,
            };
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let named = name.rsplit_once('-').unwrap_or_default().0;
            saved.push(Saved {
                is_unshrunk: named == UNSHRUNK,
                rule: RULES.iter().copied().find(|rule| label(rule.id) == named),
                fingerprint: if shows.exists() { Some(read_toml(&shows, &read_text(&shows)?)?) } else { None },
                record: Record::latest(&folder)?.map_or(Record::Reported, |(_, record)| record),
                path,
                scenario,
            });
        }
        Ok(saved)
    }

    fn path(&self, name: &str, text: &str) -> PathBuf {
        self.0.join(format!("{}-{}", label(name), content_name(text))).join(SCENARIO_FILE)
    }

    /// Gives the file's path.
    pub fn save(&self, name: &str, scenario: &Scenario) -> Result<PathBuf> {
        let text = scenario.to_toml();
        let path = self.path(name, &text);
        if !path.exists() {
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(path)
    }

    /// Saves `finding` with its reproducer, and tells `found` where.
    pub fn save_finding(
        &self,
        check: &Check,
        target: &Target,
        finding: &Finding,
        found: &mut Counterexample,
    ) -> Result<()> {
        let path = self.path(finding.rule.id, &found.content.to_toml());
        if check.campaign {
            // These go first, since a scenario without them would pass for old news.
            let fingerprint = toml::to_string(&Fingerprint::of(finding)).expect("it has only TOML types");
            write_atomically(&path.with_file_name(FINGERPRINT_FILE), fingerprint.as_bytes())?;
            if found.accepted.is_none() {
                Self::record(&path, Record::Found)?;
            }
        }
        self.save(finding.rule.id, &found.content)?;
        let modular = target.capabilities & Capability::NamedModules;
        let profile = modular.iter().fold(target.profile.clone(), Profile::with);
        write_atomically(&Self::profile_beside(&path), profile.to_toml().as_bytes())?;
        let arguments = check
            .subject
            .arguments
            .as_ref()
            .map(|words| self.shortened(&[words, &check.profile_arguments[..]].concat()))
            .transpose()?;
        found.replay = Some(match &arguments {
            _ if check.subject.jvm.as_ref().is_some_and(|jvm| jvm.is_in_a_build) => {
                "debug this test: it then runs this scenario alone in the debugger's JVM".into()
            }
            // The command does not know a user's rule.
            Some(subject) if !check.properties.contains(&finding.rule) => {
                let start = ["loadercheck".to_owned(), "replay".to_owned(), path.to_string_lossy().into_owned()];
                let strict = (finding.rule.level == Level::Should).then(|| "--strict".to_owned());
                shell_words::join(start.iter().chain(subject).chain(&strict))
            }
            _ => format!("cargo test -- {}", finding.rule.id),
        });
        let repro = path.with_file_name(if check.subject.jvm.is_some() { "Repro.java" } else { "repro.rs" });
        found.scenario = Some(path);
        if let Some(text) = &found.reproducer {
            write_atomically(&repro, text.as_bytes())?;
            found
                .reproducer_test
                .iter()
                .try_for_each(|test| write_atomically(&repro.with_file_name("ReproTest.java"), test.as_bytes()))?;
            found.repro = Some(repro);
        }
        Ok(())
    }

    /// The profile that the finding at `scenario` was judged by.
    pub fn profile_beside(scenario: &Path) -> PathBuf {
        scenario.with_file_name("profile.toml")
    }

    /// `arguments`, with each long classpath moved into a file.
    fn shortened(&self, arguments: &[String]) -> Result<Vec<String>> {
        let mut arguments = arguments.to_vec();
        for flag in ["--classpath", "--jars", "--parent-jars"] {
            let position = arguments.iter().position(|word| word == flag);
            if let Some(classpath) =
                position.map(|flag| &mut arguments[flag + 1]).filter(|path| path.len() > SHORT_CLASSPATH)
            {
                let file = self.0.join(format!("classpath-{}.txt", content_name(classpath)));
                write_atomically(&file, classpath.as_bytes())?;
                *classpath = format!("@{}", file.display());
            }
        }
        Ok(arguments)
    }

    /// Notes what has become of the finding whose scenario is at `path`.
    pub fn record(path: &Path, record: Record) -> Result<()> {
        let latest = Record::latest(&path.with_file_name(""))?;
        let (number, last) = latest.unwrap_or((0, Record::Reported));
        let (_, word) = Record::WORDS.iter().find(|(each, _)| *each == record).expect("each has a word");
        if last == record {
            Ok(())
        } else {
            write_atomically(&path.with_file_name(format!("{}.{word}", number + 1)), b"")
        }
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
