//! Drives a Rust subject on a thread of this process, which survives its panics and hangs.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Once};
use std::time::Duration;

use parking_lot::Mutex;

use super::adapter::Adapter;
use super::host::{Racing, Runner};
use super::race::THREAD_NAME;
use crate::error::{Error, Result};
use crate::history::{History, Loss, Observation};
use crate::subject::driver::{Driver, Launcher};
use crate::subject::patience::{Patience, TICK, Watched};
use crate::subject::protocol::{Greeting, Request, VERSION};

const STACK_BYTES: usize = 16 << 20;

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
        silence_subject_panics();
        let (requests, queue) = mpsc::channel::<Vec<Arc<Request>>>();
        let (wake, woken) = mpsc::channel();
        let (announce, started) = mpsc::channel();
        let done = Arc::<Mutex<Done>>::default();
        let (make, racing, record) = (Arc::clone(&self.make), self.racing.clone(), Arc::clone(&done));
        let serve = move || {
            let mut runner = Runner::new(make(), racing);
            announce.send(Watched::this_thread()).ok()?;
            queue.iter().try_for_each(|batch| {
                // Without a driver, nobody waits for the rest of the batch.
                let goes_on =
                    |request: &Arc<Request>| Arc::strong_count(&record) > 1 && survives(&mut runner, request, &record);
                let alive = batch.iter().all(goes_on);
                wake.send(()).ok().filter(|()| alive)
            })
        };
        let thread = std::thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES).spawn(serve);
        let thread = thread.map_err(|error| Error::Start(format!("cannot start a thread: {error}")))?;
        match started.recv() {
            Ok(watched) => Ok((
                Box::new(ThreadDriver { requests, woken, done, watched }),
                Greeting { protocol: VERSION, ..Greeting::default() },
            )),
            Err(_) => Err(Error::Start(format!(
                "making the adapter: {}",
                thread.join().err().map(|panic| panic_words(&*panic)).unwrap_or_default()
            ))),
        }
    }
}

/// Runs one scenario and records its history.
fn survives<A: Adapter>(runner: &mut Runner<A>, request: &Request, done: &Mutex<Done>) -> bool {
    done.lock().observations.reserve(request.steps.len());
    let run = || runner.run(request, |seen| done.lock().observations.push(seen));
    let ending = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(closed) => History { closed, ..History::default() },
        Err(panic) => History { loss: Some(Loss::Crash(panic_words(&*panic))), ..History::default() },
    };
    let (alive, done) = (ending.loss.is_none(), &mut *done.lock());
    done.histories.push_back(History { observations: std::mem::take(&mut done.observations), ..ending });
    alive
}

fn panic_words(panic: &(dyn std::any::Any + Send)) -> String {
    let message = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    format!("it panicked: {}", message.unwrap_or("with no message"))
}

/// A subject's panic is a finding, and shrinking would print it a hundred times.
fn silence_subject_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            if std::thread::current().name() != Some(THREAD_NAME) {
                usual(info);
            }
        }));
    });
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
        let mut waiting: Option<(usize, Patience)> = None;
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
                    let (_, patience) =
                        waiting.get_or_insert_with(|| (steps, Patience::new(limit, self.watched.clone())));
                    if patience.is_exhausted() {
                        let observations = done.observations.clone();
                        return Ok(History { observations, loss: Some(Loss::Hang), ..History::default() });
                    }
                }
            }
        }
    }
}
