//! Times a Java loader inside its JVM, through the driver's `Timing` class.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::contestant::{BATCH, Contestant, Stopwatch, wrong};
use super::workload::{Task, Workload};
use crate::error::{Error, Result};
use crate::subject::child::Process;
use crate::subject::java::{JavaLoader, Jvm};

/// Tells replies from whatever else the JVM or the loader prints.
const REPLY: &str = "loadercheck-timing ";
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Request<'a> {
    Describe {
        #[serde(flatten)]
        task: Task,
        urls: Vec<&'a str>,
        names: &'a [String],
        batch: usize,
    },
    ListRefused,
    Time {
        rounds: u64,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    nanos: u64,
    refused: HashSet<String>,
    unusable: Option<String>,
    wrong: Option<String>,
}

/// A Java loader as a [`Contestant`], in a JVM of its own with the default compilers and collector.
#[derive(Debug)]
pub struct JavaContestant {
    requests: ChildStdin,
    replies: Receiver<String>,
    process: Process,
    /// Holds the compiled subject.
    _jvm: Jvm,
}

impl JavaContestant {
    /// Starts the JVM.
    ///
    /// # Errors
    /// If there is no JDK, or the loader cannot be compiled, found or built.
    pub fn start(loader: &JavaLoader) -> Result<Self> {
        let jvm = Jvm::prepare(loader, &<_>::default())?;
        let mut command = jvm.command(&[]);
        command.args(["loadercheck.Timing", &jvm.class, REPLY]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let process =
            Process::spawn(command, false).map_err(|error| Error::Start(format!("cannot run java: {error}")))?;
        let pipes = process.with_child(|child| child.stdin.take().zip(child.stdout.take()));
        let (requests, output) = pipes.expect("both streams are piped");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| match String::from_utf8_lossy(&line).split_once(REPLY) {
                Some((_, reply)) => sender.send(reply.to_owned()),
                None => Ok(()),
            })
        });
        let contestant = Self { requests, replies, process, _jvm: jvm };
        contestant.reply()?.unusable.map_or(Ok(contestant), |reason| Err(Error::Start(reason)))
    }

    /// Starts stock `URLClassLoader`, on the same Java and with the same options as `loader`.
    ///
    /// # Errors
    /// If there is no JDK.
    pub fn stock_beside(loader: &JavaLoader) -> Result<Self> {
        Self::start(&JavaLoader { loader: "java.net.URLClassLoader".into(), ..loader.clone() })
    }

    fn reply(&self) -> Result<Reply> {
        let line = self.replies.recv_timeout(PATIENCE).map_err(|error| {
            Error::Protocol(match error {
                RecvTimeoutError::Timeout => format!("the JVM gave no answer in {} s", PATIENCE.as_secs()),
                RecvTimeoutError::Disconnected => format!("the JVM gave no answer: {}", self.process.obituary()),
            })
        })?;
        serde_json::from_str(&line).map_err(|error| Error::Protocol(format!("cannot read {line:.200}: {error}")))
    }

    fn ask(&mut self, workload: &Workload, request: &Request) -> Result<Reply> {
        let line = serde_json::to_string(request).expect("a request is plain data") + "\n";
        // If the JVM has ended, the missing reply says how.
        let _ = self.requests.write_all(line.as_bytes());
        let mut reply = self.reply()?;
        reply.wrong.take().map_or(Ok(reply), |what| Err(wrong(workload, what)))
    }

    fn describe(&mut self, workload: &Workload) -> Result<()> {
        let urls = workload.classpath.locations.iter().map(|location| location.url.as_str()).collect();
        let request = Request::Describe { task: workload.task, urls, names: &workload.names, batch: BATCH };
        self.ask(workload, &request).map(drop)
    }
}

impl Contestant for JavaContestant {
    fn refused(&mut self, workload: &Workload) -> Result<HashSet<String>> {
        self.describe(workload)?;
        Ok(self.ask(workload, &Request::ListRefused)?.refused)
    }

    fn prepare<'a>(&'a mut self, workload: &'a Workload) -> Result<Option<Stopwatch<'a>>> {
        self.describe(workload)?;
        Ok(Some(Box::new(|rounds| Ok(Duration::from_nanos(self.ask(workload, &Request::Time { rounds })?.nanos)))))
    }
}
