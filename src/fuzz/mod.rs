//! What fuzz targets call: one entry for a subject, and one for each parser of the suite's.

mod parsers;
mod seeds;

use std::sync::OnceLock;

use parking_lot::Mutex;
pub use parsers::{profile, reply, scenario};
pub use seeds::seeds;

use crate::campaign::Guided;
pub use crate::reference::fuzz::{class_file, jar, manifest};
use crate::run::Check;

/// Defines a `cargo fuzz` target for an [`Adapter`](crate::Adapter); it takes what [`conformance!`](crate::conformance) does.
///
/// The crate must depend on `libfuzzer-sys`. A finding is shrunk, saved and printed, and then aborts.
#[macro_export]
macro_rules! fuzz_target {
    ($adapter:expr $(,)?) => {
        $crate::fuzz_target!($adapter, |check| check);
    };
    ($adapter:expr, $adjust:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            let adjust: fn($crate::Check) -> $crate::Check = $adjust;
            $crate::fuzz::subject(bytes, || adjust($crate::Check::new($crate::subject!($adapter))));
        });
    };
}

/// Panics with the report if `bytes` lead to a finding. `check` is called once for the process.
pub fn subject(bytes: &[u8], check: impl FnOnce() -> Check) {
    static GUIDED: OnceLock<Mutex<Guided>> = OnceLock::new();
    let guided = GUIDED.get_or_init(|| Mutex::new(Guided::new(check()).unwrap_or_else(|error| panic!("{error}"))));
    match guided.lock().run(bytes) {
        Ok(None) => {}
        Ok(Some(report)) => panic!("\n{report}"),
        Err(error) => panic!("{error}"),
    }
}
