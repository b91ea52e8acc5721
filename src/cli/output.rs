//! What the command prints and writes.

use std::io::Write as _;
use std::sync::{Mutex, PoisonError};

use anstyle::{AnsiColor, Style};

use super::arguments::Outputs;
use crate::error::Result;
use crate::report::{Report, terminal};
use crate::run::write_atomically;

/// Lets either the main thread or the signal handler end the process, and stops the other here.
pub fn hold_exit() {
    static EXIT: Mutex<()> = Mutex::new(());
    std::mem::forget(EXIT.lock().unwrap_or_else(PoisonError::into_inner));
}

/// Gives the exit code for success: a reader who has closed the pipe has read enough.
pub fn print(text: &str) -> u8 {
    let _ = anstream::stdout().write_all(text.as_bytes());
    0
}

pub fn complain(message: &str) {
    let style = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {message}");
}

/// Prints the report, writes its files, and gives its exit code.
pub fn publish(report: &Report, outputs: &Outputs) -> Result<u8> {
    print(&terminal::render(report).lines().map(coloured).collect::<String>());
    if let Some(path) = &outputs.json {
        let json = serde_json::to_vec_pretty(report)
            .map_err(|error| crate::Error::Usage(format!("cannot write {}: {error}", path.display())))?;
        write_atomically(path, &json)?;
    }
    Ok(report.exit_code())
}

/// The stream drops the colours unless it is a terminal and `NO_COLOR` is unset.
fn coloured(line: &str) -> String {
    let style = match line.split([' ', ':']).next() {
        Some("FAILED" | "stale") => AnsiColor::Red.on_default().bold(),
        Some("ok") => AnsiColor::Green.on_default().bold(),
        _ => Style::new(),
    };
    format!("{style}{line}{style:#}\n")
}
