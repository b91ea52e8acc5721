//! Subjects that are programs, in any language.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::child::Process;
use super::driver::{Driver, Launcher};
use super::lines::{Form, LineDriver};
use super::protocol::Greeting;
use super::timed_reader::TimedReader;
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
        let (shell, arguments) = match cfg!(windows) {
            true => ("cmd", vec!["/S /C".into(), format!("\"{command}\"")]),
            false => ("/bin/sh", vec!["-c".into(), command.into()]),
        };
        Self { program: shell.into(), arguments, form: Form::Json }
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
        // `cmd` has quoting rules of its own, and must get the line as the user wrote it.
        #[cfg(windows)]
        self.arguments.iter().for_each(|each| _ = std::os::windows::process::CommandExt::raw_arg(&mut command, each));
        #[cfg(not(windows))]
        command.args(&self.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let process = Process::spawn(command, false)
            .map_err(|error| Error::Start(format!("cannot run {}: {error}", self.program.display())))?;
        let (input, output) =
            process.with_child(|child| child.stdout.take().zip(child.stdin.take())).expect("both are piped");
        LineDriver::greet(process, self.form, TimedReader::new(input), output, timeout)
    }
}
