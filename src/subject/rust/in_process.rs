//! Drives a Rust subject on a thread of this process, which survives its panics and hangs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use super::adapter::Adapter;
use super::host::{Racing, Runner};
use super::panics;
use crate::error::{Error, Result};
use crate::history::{History, Loss, Observation};
use crate::subject::driver::{Driver, Launcher};
use crate::subject::protocol::{Greeting, Request, VERSION};
use crate::subject::silence::{SilenceTimer, TICK, Watched};

pub struct InProcess<A: Adapter> {
    pub make: Arc<dyn Fn() -> A + Send + Sync>,
    pub racing: Racing<A>,
}

/// What the subject's thread has done. The suite is woken once for a batch, and otherwise looks now and then.
#[derive(Default)]
struct Done {
    histories: VecDeque<History>,
    /// Of the scenario that is running.
    observations: Vec<Observation>,
}

impl<A: Adapter> Launcher for InProcess<A> {
    fn start(&self, _: bool, _: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let (requests, queue) = mpsc::channel::<Vec<Arc<Request>>>();
        let (wake, woken) = mpsc::channel();
        let (announce, started) = mpsc::channel();
        let done = Arc::<Mutex<Done>>::default();
        let (make, racing, record) = (Arc::clone(&self.make), self.racing.clone(), Arc::clone(&done));
        let serve = move || {
            let mut runner = match panics::catch(|| make()) {
                Ok(adapter) => Runner::new(adapter, racing),
                Err(panic) => return announce.send(Err(panic.0)).ok(),
            };
            announce.send(Ok(Watched::this_thread())).ok()?;
            queue.iter().try_for_each(|batch| {
                // Without a driver, nobody waits for the rest of the batch.
                let goes_on =
                    |request: &Arc<Request>| Arc::strong_count(&record) > 1 && survives(&mut runner, request, &record);
                let alive = batch.iter().all(goes_on);
                wake.send(()).ok().filter(|()| alive)
            })
        };
        panics::thread().spawn(serve).map_err(|error| Error::Start(format!("cannot start a thread: {error}")))?;
        let watched = started.recv().unwrap_or_else(|error| Err(error.to_string()));
        let watched = watched.map_err(|cause| Error::Start(format!("making the adapter: {cause}")))?;
        let driver = ThreadDriver { requests, woken, done, watched };
        Ok((Box::new(driver), Greeting { protocol: VERSION, ..Greeting::default() }))
    }
}

/// Runs one scenario and records its history.
fn survives<A: Adapter>(runner: &mut Runner<A>, request: &Request, done: &Mutex<Done>) -> bool {
    done.lock().observations.reserve(request.steps.len());
    let run = || runner.run(request, |seen| done.lock().observations.push(seen));
    let ending = match panics::catch(run) {
        Ok(closed) => History { closed, ..History::default() },
        Err(panic) => History { loss: Some(Loss::Crash(panic.0)), ..History::default() },
    };
    let (alive, done) = (ending.loss.is_none(), &mut *done.lock());
    done.histories.push_back(History { observations: std::mem::take(&mut done.observations), ..ending });
    alive
}

struct ThreadDriver {
    requests: Sender<Vec<Arc<Request>>>,
    woken: Receiver<()>,
    done: Arc<Mutex<Done>>,
    watched: Watched,
}

impl Driver for ThreadDriver {
    fn send(&mut self, requests: &[Arc<Request>]) {
        // If the thread is gone, receiving says so.
        let _ = self.requests.send(requests.to_vec());
    }

    fn receive(&mut self, _: &Request, limit: Duration) -> Result<History> {
        let mut waiting: Option<(usize, SilenceTimer)> = None;
        loop {
            if let Some(history) = self.done.lock().histories.pop_front() {
                return Ok(history);
            }
            let signal = self.woken.recv_timeout(TICK);
            let done = self.done.lock();
            match signal {
                _ if !done.histories.is_empty() => {}
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Protocol("the adapter's thread has ended".into()));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let steps = done.observations.len();
                    waiting.take_if(|(earlier, _)| *earlier != steps);
                    let (_, timer) =
                        waiting.get_or_insert_with(|| (steps, SilenceTimer::new(limit, self.watched.clone())));
                    if timer.is_exhausted() {
                        let observations = done.observations.clone();
                        return Ok(History { observations, loss: Some(Loss::Hang), ..History::default() });
                    }
                }
            }
        }
    }
}
