//! What nextest needs beyond `cargo test`.
//!
//! It runs each test in a process of its own, and shows as passed any that does not fail. So the
//! check runs while the tests are listed, when one can still be marked as ignored or be renamed,
//! and the processes of one nextest run share its outcomes through a file.

use std::fs::File;
use std::io::{Read, Seek, Write};

use super::outcome::Outcome;

/// How the test of a broken `should` is named.
const WARNING: &str = "warning: ";

/// Elsewhere than on Unix the outcomes cannot be shared, so nextest is treated as `cargo test` is.
pub fn is_running() -> bool {
    cfg!(unix) && std::env::var_os("NEXTEST").is_some()
}

/// Only a test's name is shown when it does not fail, so that of a warning says it all.
pub fn test_name(rule: &str, outcome: &Outcome) -> String {
    match outcome {
        Outcome::Warning { summary, .. } => format!("{WARNING}{rule} is broken: {summary}"),
        _ => rule.to_owned(),
    }
}

/// The outcomes of this nextest run, from `check` if no other process has worked them out.
pub fn shared(check: impl FnOnce() -> Vec<Outcome>) -> Vec<Outcome> {
    let Some((run, mut file)) = run_id().zip(open_locked()) else { return check() };
    let mut text = String::new();
    let _ = file.read_to_string(&mut text);
    if let Ok((saved_by, outcomes)) = serde_json::from_str::<(String, Vec<Outcome>)>(&text)
        && saved_by == run
    {
        return outcomes;
    }
    let outcomes = check();
    let text = serde_json::to_vec(&(run, &outcomes)).expect("outcomes have only JSON types");
    // If it cannot be saved, the next process checks again.
    let _ = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(&text));
    outcomes
}

/// Nextest's own id for a run is not set while it lists. Its process id will do, with the time at which
/// it started where the system tells that, since containers use the same ids again and again.
#[cfg(unix)]
fn run_id() -> Option<String> {
    const START_TIME_FIELD: usize = 19;
    let parent = std::os::unix::process::parent_id();
    let status = std::fs::read_to_string(format!("/proc/{parent}/stat")).unwrap_or_default();
    let started = status.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(START_TIME_FIELD));
    let built = std::env::current_exe().and_then(|program| program.metadata()?.modified()).ok()?;
    Some(format!("{parent} {started:?} {built:?}"))
}

#[cfg(not(unix))]
fn run_id() -> Option<String> {
    None
}

/// Beside the test program, so that `cargo clean` removes it.
fn open_locked() -> Option<File> {
    let path = std::env::current_exe().ok()?.with_added_extension("outcomes");
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path).ok()?;
    file.lock().ok().map(|()| file)
}
