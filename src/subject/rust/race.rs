//! Runs loads of a Rust subject on several threads, in the interleaving that a race asks for.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::panics;
use crate::history::{Event, Moment};
use crate::scenario::{Ask, Pause};
use crate::subject::silence::Watched;

/// How long a thread gets before a paused one goes on anyway: where the system tells whether it
/// sleeps, and where it does not.
const BUSY: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(5)];

thread_local! {
    static ARMED: RefCell<Option<(Pause, Arc<Racer>)>> = const { RefCell::new(None) };
}

/// Lets the suite hold this thread here, to force a race. Call it from a hook of your loader's,
/// after the class file is read and before the class is defined. Outside a race it does nothing.
pub fn pause_point() {
    reach(Pause::Define);
}

/// Like [`pause_point`], for where your loader is about to load a superclass or an interface of the
/// class that it is defining. Two threads that take locks in opposite orders meet here.
pub fn supertype_pause_point() {
    reach(Pause::Supertype);
}

fn reach(point: Pause) {
    let armed = ARMED.with_borrow_mut(|armed| armed.take_if(|(wanted, _)| *wanted == point));
    if let Some((_, racer)) = armed.filter(|(_, racer)| !racer.released.load(SeqCst)) {
        racer.note(Moment::Paused);
        racer.paused.store(true, SeqCst);
        while !racer.released.load(SeqCst) {
            std::thread::park();
        }
        racer.note(Moment::Resumed);
        racer.paused.store(false, SeqCst);
    }
}

#[derive(Default)]
struct Racer {
    position: usize,
    events: Arc<Mutex<Vec<Event>>>,
    watched: OnceLock<Watched>,
    paused: AtomicBool,
    released: AtomicBool,
}

impl Racer {
    fn note(&self, moment: Moment) {
        self.events.lock().push(Event(self.position, moment));
    }

    /// Waits until the thread has paused or ended, or can do neither while another is paused.
    fn settle(&self, all: &[Arc<Self>], is_finished: impl Fn() -> bool) {
        let (start, mut asleep_rounds) = (Instant::now(), 0);
        while !is_finished() && !self.paused.load(SeqCst) {
            if all.iter().any(|other| other.paused.load(SeqCst)) {
                let asleep = self.watched.get().map_or(Some(false), Watched::is_asleep);
                asleep_rounds = if asleep == Some(true) { asleep_rounds + 1 } else { 0 };
                if asleep_rounds > 3 || start.elapsed() > BUSY[usize::from(asleep.is_none())] {
                    return self.note(Moment::Blocked);
                }
            } else if self.released.load(SeqCst) {
                return;
            }
            std::thread::yield_now();
        }
    }
}

pub fn run<L: Sync, T: Send>(threads: &[(&L, &Ask)], load: impl Fn(&L, &Ask) -> T + Sync) -> (Vec<T>, Vec<Event>) {
    let events = Arc::<Mutex<Vec<Event>>>::default();
    let racer = |position| Arc::new(Racer { position, events: Arc::clone(&events), ..Racer::default() });
    let racers: Vec<_> = (0..threads.len()).map(racer).collect();
    let forced = threads.iter().any(|(_, ask)| ask.pause.is_some());
    let ready = AtomicUsize::new(0);
    let work = |racer: &Arc<Racer>| {
        let (loader, ask) = threads[racer.position];
        ARMED.set(ask.pause.map(|point| (point, Arc::clone(racer))));
        ready.fetch_add(1, SeqCst);
        if forced {
            racer.watched.get_or_init(Watched::this_thread);
            racer.note(Moment::Called);
        }
        while !forced && ready.load(SeqCst) < threads.len() {
            std::thread::yield_now();
        }
        let result = panics::catch(|| load(loader, ask));
        racer.note(Moment::Returned);
        result
    };
    let results = std::thread::scope(|scope| {
        let mut handles = Vec::new();
        for racer in &racers {
            let handle = panics::thread().spawn_scoped(scope, || work(racer)).expect("the system can start a thread");
            if forced {
                racer.settle(&racers, || handle.is_finished());
            }
            handles.push(handle);
        }
        for (racer, handle) in racers.iter().zip(&handles) {
            racer.released.store(true, SeqCst);
            handle.thread().unpark();
            while racer.paused.load(SeqCst) {
                std::thread::yield_now();
            }
            racer.settle(&racers, || handle.is_finished());
        }
        handles.into_iter().map(|handle| handle.join().expect("a racer catches its panics")).collect::<Vec<_>>()
    });
    let results = results.into_iter().map(|result| result.unwrap_or_else(|panic| panic.resume())).collect();
    let events = events.lock().clone();
    (results, events)
}
