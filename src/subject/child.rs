//! Child processes that never outlive the suite, and whose output cannot block or flood it.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const KEPT_OUTPUT_BYTES: usize = 4 << 10;
/// Enough for a message above its stack trace.
const SHOWN_LINES: usize = 24;

static RUNNING: Mutex<Vec<Weak<Mutex<Family>>>> = Mutex::new(Vec::new());

/// A process with all that it starts.
#[derive(Debug)]
struct Family {
    child: Child,
    /// A shell that leads the process group, and kills it when its input ends: even after SIGKILL.
    sentinel: Option<Child>,
}

impl Family {
    fn kill(&mut self) {
        if let Some(mut sentinel) = self.sentinel.take() {
            drop(sentinel.stdin.take());
            let _ = sentinel.wait();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Kills every subject process, for a run that is being interrupted.
#[cfg(feature = "cli")]
pub fn kill_all() {
    let running = RUNNING.lock();
    for family in running.iter().filter_map(Weak::upgrade) {
        let mut family = family.lock();
        family.kill();
        // The locks are kept, so that no worker takes this for a crash or starts another.
        std::mem::forget(family);
    }
    std::mem::forget(running);
}

/// A subject's process, killed on drop.
#[derive(Debug)]
pub struct Process {
    family: Arc<Mutex<Family>>,
    pub group: u32,
    output: Arc<Mutex<VecDeque<u8>>>,
    drain: JoinHandle<()>,
    /// How long it gets to end by itself, once its input has been closed.
    pub grace: Duration,
}

impl Process {
    /// Starts `command`. Its standard error is captured; so is its output if `capture_stdout`.
    pub fn spawn(mut command: Command, capture_stdout: bool) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        if capture_stdout {
            command.stdout(writer.try_clone()?);
        }
        let mut running = RUNNING.lock();
        let mut sentinel = start_sentinel(&mut command)?;
        let child = command.stderr(writer).spawn().inspect_err(|_| _ = sentinel.as_mut().map(Child::wait))?;
        let group = sentinel.as_ref().unwrap_or(&child).id();
        let family = Arc::new(Mutex::new(Family { child, sentinel }));
        running.retain(|family| family.strong_count() > 0);
        running.push(Arc::downgrade(&family));
        let output = Arc::default();
        let kept = Arc::clone(&output);
        Ok(Self {
            family,
            group,
            output,
            grace: Duration::ZERO,
            drain: std::thread::spawn(move || keep_tail(reader, &kept)),
        })
    }

    pub fn with_child<T>(&self, action: impl FnOnce(&mut Child) -> T) -> T {
        action(&mut self.family.lock().child)
    }

    /// The folders under `/proc` of this process and of those below it.
    pub fn with_descendants(&self) -> Vec<PathBuf> {
        let (mut folders, mut waiting) = (Vec::new(), vec![self.with_child(|child| child.id()).to_string()]);
        while let Some(id) = waiting.pop() {
            let folder = PathBuf::from(format!("/proc/{id}"));
            let children = std::fs::read_to_string(folder.join(format!("task/{id}/children"))).unwrap_or_default();
            waiting.extend(children.split_whitespace().map(str::to_owned));
            folders.push(folder);
        }
        folders
    }

    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.with_child(|child| child.try_wait().ok().flatten())
    }

    /// How a process ended that has stopped answering, and the last lines that it wrote.
    pub fn obituary(&self) -> String {
        let deadline = Instant::now() + Duration::from_secs(2);
        while (self.exit_status().is_none() || !self.drain.is_finished()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        let ending = self.exit_status().map_or("closed its connection".into(), |status| format!("ended ({status})"));
        format!("the process {ending}{}", self.last_output())
    }

    pub fn last_output(&self) -> String {
        let mut output = self.output.lock();
        let text = String::from_utf8_lossy(output.make_contiguous());
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let last: String = lines[lines.len().saturating_sub(SHOWN_LINES)..]
            .iter()
            .flat_map(|line| ["\n  | ", &line[..line.floor_char_boundary(200)]])
            .collect();
        if last.is_empty() { last } else { format!("; its last output:{last}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let deadline = Instant::now() + self.grace;
        self.with_child(|child| drop(child.stdin.take()));
        while Instant::now() < deadline && self.exit_status().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.family.lock().kill();
    }
}

#[cfg(unix)]
fn start_sentinel(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;
    let mut sentinel = Command::new("/bin/sh");
    sentinel.args(["-c", "trap '' HUP INT TERM; read -r _; kill -9 0"]).process_group(0);
    let sentinel = sentinel.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(sentinel.id().cast_signed());
    Ok(Some(sentinel))
}

/// Elsewhere a subject ends when its input does.
#[cfg(not(unix))]
fn start_sentinel(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn keep_tail(mut reader: impl Read, kept: &Mutex<VecDeque<u8>>) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = reader.read(&mut buffer) {
        let mut kept = kept.lock();
        kept.extend(&buffer[length.saturating_sub(KEPT_OUTPUT_BYTES)..length]);
        let excess = kept.len().saturating_sub(KEPT_OUTPUT_BYTES);
        kept.drain(..excess);
    }
}
