//! The standard benchmarks, on the reference loader.

use loadercheck::bench::criterion::Criterion;
use loadercheck::bench::{self, RustContestant};

fn main() -> Result<(), loadercheck::Error> {
    let mut criterion = Criterion::default().configure_from_args();
    bench::register(&mut criterion, "reference", RustContestant::reference())?;
    criterion.final_summary();
    Ok(())
}
