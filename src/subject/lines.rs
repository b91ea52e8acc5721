//! Drives a process over JSON lines.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use super::child::Process;
use super::driver::Driver;
use super::protocol::{Ending, Greeting, Request, VERSION, is_deadlock, parse_reply};
use super::rust::compact;
use super::silence::{SilenceTimer, Watched};
use crate::error::{Error, Result};
use crate::history::{Evidence, History, Loss};
use crate::scenario::Step;

const MAX_LINE_BYTES: u64 = 8 << 20;
/// Starting may take this many times as long as a step.
pub const START_FACTOR: u32 = 5;

/// The lines that a process understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Json,
    /// Those of [`compact`] too.
    Compact,
}

pub struct LineDriver {
    form: Form,
    /// Times out every [`super::silence::TICK`].
    input: BufReader<Box<dyn Read + Send>>,
    /// Feeds a thread, so that a subject which does not read cannot block the suite.
    output: Sender<Vec<u8>>,
    line: Vec<u8>,
    /// `None` for a JVM that has attached itself. It may be in a debugger, so it gets all the time that it takes.
    process: Option<Process>,
    evidence: Vec<Evidence>,
}

#[derive(serde::Deserialize)]
struct EvidenceLine {
    evidence: Evidence,
}

impl LineDriver {
    pub fn greet(
        process: impl Into<Option<Process>>,
        form: Form,
        input: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
        timeout: Duration,
    ) -> Result<(Box<dyn Driver>, Greeting)> {
        let (output, queue) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || queue.iter().try_for_each(|bytes| writer.write_all(&bytes)));
        let mut driver = Self {
            form,
            input: BufReader::with_capacity(64 << 10, Box::new(input)),
            output,
            line: Vec::new(),
            process: process.into(),
            evidence: Vec::new(),
        };
        match driver.read_line(timeout * START_FACTOR)? {
            Some(Loss::Hang) => Err(Error::Start(format!(
                "the subject wrote no greeting in time: it must first write {{\"protocol\":{VERSION}}} and flush{}",
                driver.last_output()
            ))),
            Some(Loss::Crash(how)) => Err(Error::Start(format!("the subject did not start: {how}"))),
            None => match serde_json::from_slice::<Greeting>(&driver.line) {
                Ok(Greeting { error: Some(error), .. }) => Err(Error::Start(error)),
                Ok(Greeting { release: Some(0..8 | 151..), .. }) => {
                    Err(driver.offence("as its greeting", "a release is from 8 to 150"))
                }
                Ok(greeting) if greeting.protocol == VERSION => Ok((Box::new(driver), greeting)),
                Ok(_) => Err(driver.offence("as its greeting", &format!("this loadercheck speaks protocol {VERSION}"))),
                Err(error) => {
                    Err(driver.offence("as its greeting", &format!("expected {{\"protocol\": {VERSION}}}: {error}")))
                }
            },
        }
    }

    /// Reads the next line that is not blank.
    fn read_line(&mut self, limit: Duration) -> Result<Option<Loss>> {
        let mut timer = self.process.as_ref().map(|process| SilenceTimer::new(limit, Watched::Group(process.group)));
        self.line.clear();
        loop {
            let room = MAX_LINE_BYTES - self.line.len() as u64;
            match (&mut self.input).take(room).read_until(b'\n', &mut self.line) {
                Ok(_) if self.line.len() as u64 == MAX_LINE_BYTES => {
                    return Err(self.offence("without end", "a line may have 8 MiB"));
                }
                Ok(1..) if self.line.trim_ascii().is_empty() => {}
                // It is no answer, so the silence goes on.
                Ok(1..) if self.line.ends_with(b"\n") && self.line.starts_with(b"{\"evidence\"") => {
                    let line: EvidenceLine = serde_json::from_slice(&self.line)
                        .map_err(|error| self.offence("as evidence", &error.to_string()))?;
                    self.evidence.pop_if(|earlier| !earlier.running.is_empty());
                    self.evidence.push(line.evidence);
                    self.line.clear();
                }
                Ok(1..) if self.line.ends_with(b"\n") => return Ok(None),
                Err(error)
                    if is_silence(&error)
                        && self.process.as_ref().is_none_or(|process| process.exit_status().is_none()) =>
                {
                    if timer.as_mut().is_some_and(SilenceTimer::is_exhausted) {
                        return Ok(Some(Loss::Hang));
                    }
                }
                _ => {
                    return Ok(Some(Loss::Crash(
                        self.process.as_ref().map_or_else(|| "the JVM went away".into(), Process::obituary),
                    )));
                }
            }
        }
    }

    fn last_output(&self) -> String {
        self.process.as_ref().map(Process::last_output).unwrap_or_default()
    }

    /// What to make of a line that is no answer to `step`.
    fn ending(&self, step: Option<&Step>, cause: &str) -> Result<Loss> {
        match serde_json::from_slice(&self.line) {
            Ok(Ending::Crashed(how)) => Ok(Loss::Crash(format!("{how:.4000}"))),
            Ok(Ending::Error(error)) => Err(Error::Protocol(format!(
                "the subject's driver failed, which says nothing of the loader: {error:.4000}"
            ))),
            Err(_) => {
                let step = step.and_then(|step| serde_json::to_string(step).ok());
                let when = step.map_or("at the end of a scenario".into(), |step| format!("in answer to {step}"));
                Err(self.offence(&when, cause))
            }
        }
    }

    fn offence(&self, when: &str, cause: &str) -> Error {
        let line = String::from_utf8_lossy(self.line.trim_ascii());
        let hint = if line.starts_with('{') {
            ""
        } else {
            "\nonly the protocol may go to standard output; send logs to standard error"
        };
        Error::Protocol(format!(
            "the subject wrote this line {when}:\n  {line:.300}\n{cause}{hint}{}",
            self.last_output()
        ))
    }
}

fn is_silence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

impl Driver for LineDriver {
    fn send(&mut self, requests: &[Arc<Request>]) {
        let mut bytes = Vec::with_capacity(requests.len() * 2048);
        for request in requests {
            match (self.form == Form::Compact).then(|| compact::write_request(request)).flatten() {
                Some(line) => bytes.extend_from_slice(&line),
                None => serde_json::to_writer(&mut bytes, request).expect("the temporary folder's name is Unicode"),
            }
            bytes.push(b'\n');
        }
        // If the process is gone, reading tells how.
        let _ = self.output.send(bytes);
    }

    fn receive(&mut self, request: &Request, timeout: Duration) -> Result<History> {
        let mut history = History { observations: Vec::with_capacity(request.steps.len()), ..History::default() };
        for step in request.steps.iter().map(|command| Some(&command.step)).chain([None]) {
            history.loss = self.read_line(timeout)?;
            if history.loss.is_some() {
                break;
            }
            let parsed = if self.form == Form::Compact && compact::is_compact(&self.line) {
                compact::read_loads(&self.line).ok_or_else(|| "it is cut short".to_owned())
            } else {
                parse_reply(&self.line, step)
            };
            let seen = match parsed {
                Ok(seen) => seen,
                Err(cause) => {
                    history.loss = Some(self.ending(step, &cause)?);
                    break;
                }
            };
            let Some(step) = step else {
                (history.new_branches, history.closed) = (seen.new_branches, seen.closed);
                break;
            };
            let deadlock = is_deadlock(step, &seen);
            history.observations.push(seen);
            if deadlock {
                break;
            }
        }
        Ok(History { evidence: std::mem::take(&mut self.evidence), ..history })
    }

    fn processes(&self) -> Vec<PathBuf> {
        self.process.iter().flat_map(Process::with_descendants).collect()
    }
}
