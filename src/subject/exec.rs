//! Subjects that are programs, in any language.

use std::io::{self, Cursor, ErrorKind, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::child::Process;
use super::driver::{Driver, Launcher};
use super::lines::{Form, LineDriver};
use super::protocol::Greeting;
use super::silence::TICK;
use crate::error::{Error, Result};

/// A program and its arguments.
pub struct Exec {
    program: PathBuf,
    arguments: Vec<String>,
    form: Form,
}

impl Exec {
    /// A command line for the system's shell.
    pub fn shell(command: &str) -> Self {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        Self { program: shell.into(), arguments: vec![flag.into(), command.into()], form: Form::Json }
    }

    /// This very program, which serves a Rust adapter when it is given `argument`.
    pub fn own_program(argument: &str) -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        Self { program, arguments: vec![argument.into()], form: Form::Compact }
    }
}

impl Launcher for Exec {
    fn start(&self, _: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let process = Process::spawn(command, false)
            .map_err(|error| Error::Start(format!("cannot run {}: {error}", self.program.display())))?;
        let (input, output) =
            process.with_child(|child| child.stdout.take().zip(child.stdin.take())).expect("both are piped");
        LineDriver::greet(process, self.form, TimedReader::new(input), output, timeout)
    }
}

/// A subject flushes each answer. Waking two threads for every line would cost more than most loads do,
/// so after a short read the lines are left to gather.
const GATHER: Duration = Duration::from_micros(500);
const FEW_LINES_BYTES: usize = 4 << 10;

/// Gives a pipe the read timeout that only sockets have.
struct TimedReader {
    chunks: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl TimedReader {
    fn new(mut pipe: impl Read + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(256);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {
                if length < FEW_LINES_BYTES {
                    std::thread::sleep(GATHER);
                }
            }
        });
        Self { chunks, current: Cursor::default() }
    }
}

impl Read for TimedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = match self.chunks.recv_timeout(TICK) {
                Ok(chunk) => Cursor::new(chunk),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.current.read(buffer)
    }
}
