//! What the command prints and writes.

use std::io::{self, Write as _};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use parking_lot::Mutex;

use super::arguments::Outputs;
use crate::error::{Error, Result};
use crate::files::write_atomically;
use crate::report::{Report, html, junit, markdown, terminal};

type Render = fn(&Report) -> Result<String>;

/// Lets either the main thread or the signal handler end the process, and stops the other here.
pub fn hold_exit() {
    static EXIT: Mutex<()> = Mutex::new(());
    std::mem::forget(EXIT.lock());
}

/// Why some of the output was lost.
static LOST: Mutex<Option<io::Error>> = Mutex::new(None);

/// Gives the exit code for success. A failure waits for [`delivered`], so that files are still written.
pub fn print(text: &str) -> u8 {
    let mut out = anstream::stdout();
    // A reader who has closed the pipe has read enough.
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        LOST.lock().get_or_insert(error);
    }
    0
}

/// Passes a command's exit code on, unless some of what it printed was lost.
pub fn delivered(code: u8) -> Result<u8> {
    LOST.lock().take().map_or(Ok(code), |source| Err(Error::Io { action: "write to standard output".into(), source }))
}

pub fn complain(message: &str) {
    let style = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {message}");
}

/// Prints the report, writes its files, and gives its exit code. A file that cannot be written does not stop the rest.
pub fn publish(report: &Report, outputs: &Outputs) -> Result<u8> {
    print(&terminal::render(report).lines().map(coloured).collect::<String>());
    let formats: [(_, Render); 4] = [
        (&outputs.json, |report| serde_json::to_string_pretty(report).map_err(|error| Error::Usage(error.to_string()))),
        (&outputs.junit, |report| Ok(junit::render(report))),
        (&outputs.markdown, |report| Ok(markdown::render(report))),
        (&outputs.html, |report| Ok(html::render(report))),
    ];
    let failure = |(path, render): &(&Option<PathBuf>, Render)| {
        let path = path.as_ref()?;
        let error = render(report).and_then(|text| write_atomically(path, text.as_bytes())).err()?;
        Some(format!("{} was not written: {error}", path.display()))
    };
    let failures: Vec<_> = formats.iter().filter_map(failure).chain(report.unsaved.clone()).collect();
    if failures.is_empty() { Ok(report.exit_code()) } else { Err(Error::Usage(failures.join("\n"))) }
}

/// The stream drops the colours unless it is a terminal and `NO_COLOR` is unset.
fn coloured(line: &str) -> String {
    let style = match line.split([' ', ':']).next() {
        Some("FAILED" | "stale") => AnsiColor::Red.on_default().bold(),
        Some("WARNING") => AnsiColor::Yellow.on_default().bold(),
        Some("ok") => AnsiColor::Green.on_default().bold(),
        _ => Style::new(),
    };
    format!("{style}{line}{style:#}\n")
}
