//! Serves a Rust subject over the JSON-lines protocol.

use std::io::{self, BufRead, Write};

use super::adapter::Adapter;
use super::host::Runner;
use super::{compact, panics};
use crate::history::Observation;
use crate::subject::protocol::{Ending, Greeting, Request, VERSION};

/// The stream for the protocol.
pub type Channel = Box<dyn Write + Send>;

/// Answers requests on standard input until it ends, or the adapter panics.
pub fn serve<A: Adapter>(make: impl FnOnce() -> Runner<A> + Send, mut out: Channel) -> io::Result<()> {
    let work = move || {
        let mut runner = match panics::catch(make) {
            Ok(runner) => runner,
            Err(panic) => {
                let error = Some(format!("making the adapter: {}", panic.0));
                return send(&mut out, json(&Greeting { protocol: VERSION, error, ..Greeting::default() }));
            }
        };
        send(&mut out, json(&Greeting { protocol: VERSION, ..Greeting::default() }))?;
        panics::catch(|| answer_all(&mut runner, &mut out)).unwrap_or_else(|panic| {
            // Its state may be broken, and dropping it could panic again.
            std::mem::forget(runner);
            send(&mut out, json(&Ending::Crashed(panic.0)))
        })
    };
    std::thread::scope(|scope| {
        panics::thread()
            .spawn_scoped(scope, work)?
            .join()
            .map_err(|_| io::Error::other("dropping the adapter panicked"))?
    })
}

fn answer_all<A: Adapter>(runner: &mut Runner<A>, out: &mut Channel) -> io::Result<()> {
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        // Only a suite that writes the short form reads it.
        let is_compact = compact::is_compact(&line);
        let request: Request = if is_compact {
            compact::read_request(&line).ok_or(io::ErrorKind::InvalidData)?
        } else {
            serde_json::from_slice(&line)?
        };
        let mut written = Ok(());
        let closed = runner.run(&request, |seen| {
            if written.is_ok() {
                written = send(out, if is_compact { shortest(seen) } else { json(&seen) });
            }
        });
        written?;
        send(out, json(&Observation { closed, ..Observation::default() }))?;
    }
    Ok(())
}

fn shortest(mut seen: Observation) -> Vec<u8> {
    let loads = std::mem::take(&mut seen.loads);
    let short = if seen == Observation::default() { compact::write_loads(&loads) } else { None };
    short.unwrap_or_else(|| json(&Observation { loads, ..seen }))
}

fn json(message: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have only JSON types")
}

/// Each line goes out at once, so that the suite knows in which step a process died.
fn send(out: &mut Channel, mut line: Vec<u8>) -> io::Result<()> {
    line.push(b'\n');
    out.write_all(&line)?;
    out.flush()
}

/// Keeps standard output for the protocol, and sends what the subject prints to standard error.
#[cfg(unix)]
pub fn claim_stdout() -> io::Result<Channel> {
    use std::os::fd::AsFd;
    static CLAIMED: std::sync::OnceLock<std::os::fd::OwnedFd> = std::sync::OnceLock::new();
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    let protocol = CLAIMED.get_or_init(|| original).try_clone()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(Box::new(std::fs::File::from(protocol)))
}

#[cfg(not(unix))]
pub fn claim_stdout() -> io::Result<Channel> {
    Ok(Box::new(io::stdout()))
}
