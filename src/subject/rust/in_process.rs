//! Drives a Rust subject on a thread of this process, which survives its panics and hangs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use super::adapter::Adapter;
use super::host::{self, Racing};
use super::race::THREAD_NAME;
use crate::error::{Error, Result};
use crate::history::{History, Loss, Observation};
use crate::stage::Location;
use crate::subject::driver::{Driver, Launcher};
use crate::subject::patience::{Patience, TICK, Watched};
use crate::subject::protocol::{Greeting, Request, VERSION};

const STACK_BYTES: usize = 16 << 20;

pub struct InProcess<A: Adapter> {
    pub make: Arc<dyn Fn() -> A + Send + Sync>,
    pub racing: Racing<A>,
}

type Partial = Arc<Mutex<Vec<Observation>>>;

fn lock(partial: &Partial) -> MutexGuard<'_, Vec<Observation>> {
    partial.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<A: Adapter> Launcher for InProcess<A> {
    fn start(&self, _: &Location, _: bool, _: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        silence_subject_panics();
        let (requests, queue) = mpsc::channel::<Vec<Arc<Request>>>();
        let (answer, histories) = mpsc::channel();
        let (announce, started) = mpsc::channel();
        let partial = Partial::default();
        let (make, racing, observations) = (Arc::clone(&self.make), self.racing.clone(), Arc::clone(&partial));
        let serve = move || {
            let adapter = make();
            announce.send(Watched::this_thread()).ok()?;
            queue.iter().flatten().try_for_each(|request| {
                lock(&observations).reserve(request.steps.len());
                let run = catch_unwind(AssertUnwindSafe(|| {
                    host::run(&adapter, &racing, &request, |seen| lock(&observations).push(seen))
                }));
                let loss = run.err().map(|panic| Loss::Crash(panic_words(&*panic)));
                let lost = loss.is_some();
                answer
                    .send(History { observations: std::mem::take(&mut lock(&observations)), loss, new_branches: 0 })
                    .ok()
                    .filter(|()| !lost)
            })
        };
        let thread = std::thread::Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES).spawn(serve);
        let thread = thread.map_err(|error| Error::Start(format!("cannot start a thread: {error}")))?;
        match started.recv() {
            Ok(watched) => Ok((
                Box::new(ThreadDriver { requests, histories, partial, watched }),
                Greeting { protocol: VERSION, ..Greeting::default() },
            )),
            Err(_) => Err(Error::Start(format!(
                "making the adapter: {}",
                thread.join().err().map(|panic| panic_words(&*panic)).unwrap_or_default()
            ))),
        }
    }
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
    histories: Receiver<History>,
    partial: Partial,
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
            match self.histories.recv_timeout(TICK) {
                Ok(history) => return Ok(history),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Protocol("the adapter's thread has ended".into()));
                }
                Err(RecvTimeoutError::Timeout) => {
                    let done = lock(&self.partial).len();
                    waiting.take_if(|(earlier, _)| *earlier != done);
                    if waiting
                        .get_or_insert_with(|| (done, Patience::new(limit, self.watched.clone())))
                        .1
                        .is_exhausted()
                    {
                        return Ok(History {
                            observations: lock(&self.partial).clone(),
                            loss: Some(Loss::Hang),
                            new_branches: 0,
                        });
                    }
                }
            }
        }
    }
}
