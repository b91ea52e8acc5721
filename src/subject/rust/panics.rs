//! The threads that run a subject's code, and what is said of their panics.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind, resume_unwind};
use std::sync::Once;
use std::thread::Builder;

const THREAD_NAME: &str = "loadercheck-subject";
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    /// The words for this thread's latest panic.
    static LATEST: Cell<Option<String>> = const { Cell::new(None) };
}

/// A panic that was caught, in words.
pub struct Panic(pub String);

impl Panic {
    /// Goes on unwinding on this thread, which may be another.
    pub fn resume(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

/// A thread for a subject. Its panics are not printed: each is a finding, and shrinking would print it a hundred times.
pub fn thread() -> Builder {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            // Where a panic aborts, what it prints is all that is left of it.
            if std::thread::current().name() == Some(THREAD_NAME) && cfg!(panic = "unwind") {
                let _ = LATEST.try_with(|latest| latest.set(Some(words(info))));
            } else {
                usual(info);
            }
        }));
    });
    Builder::new().name(THREAD_NAME.into()).stack_size(STACK_BYTES)
}

fn words(info: &PanicHookInfo<'_>) -> String {
    let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
    format!("it panicked{place}: {}", info.payload_as_str().unwrap_or("with no message"))
}

/// Runs a subject's code on one of its threads.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    LATEST.set(None);
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Panic>() {
        Ok(resumed) => *resumed,
        // The hook has not seen it if the subject has set its own, or passes on another thread's panic.
        Err(payload) => Panic(LATEST.take().unwrap_or_else(|| {
            let message = payload.downcast_ref::<&str>().copied();
            let message = message.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
            format!("it panicked: {}", message.unwrap_or("with no message"))
        })),
    })
}
