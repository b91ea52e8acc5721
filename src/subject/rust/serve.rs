//! Serves a Rust subject over the JSON-lines protocol.

use std::io::{self, BufRead, BufWriter, Write};

use super::adapter::Adapter;
use super::host::Runner;
use crate::history::Observation;
use crate::subject::protocol::{Greeting, Request, VERSION};

/// Answers requests on standard input until it ends.
pub fn serve<A: Adapter>(mut runner: Runner<A>) -> io::Result<()> {
    let mut out = BufWriter::new(claim_stdout()?);
    send(&mut out, &Greeting { protocol: VERSION, ..Greeting::default() })?;
    for line in io::stdin().lock().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let mut written = Ok(());
        let closed = runner.run(&request, |seen| {
            written = std::mem::replace(&mut written, Ok(())).and_then(|()| send(&mut out, &seen))
        });
        written?;
        send(&mut out, &Observation { closed, ..Observation::default() })?;
    }
    Ok(())
}

fn send(out: &mut impl Write, message: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, message)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Keeps standard output for the protocol, and sends what the subject prints to standard error.
#[cfg(unix)]
fn claim_stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    let protocol = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(protocol))
}

#[cfg(not(unix))]
fn claim_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}
