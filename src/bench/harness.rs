//! The standard workloads as criterion benchmarks.

use std::path::PathBuf;

use criterion::{Criterion, SamplingMode, Throughput};

use super::classpath::Classpath;
use super::contestant::Contestant;
use super::workload::Workload;
use crate::error::Result;

/// Runs the standard benchmarks as the group `name`: on generated classpaths, and on the jars that
/// the environment variable `LOADERCHECK_JARS` lists, in the manner of `PATH`.
///
/// ```no_run
/// use loadercheck::bench::{self, RustContestant, criterion::Criterion};
/// # let my_adapter = loadercheck::Reference(Default::default());
///
/// let mut criterion = Criterion::default().configure_from_args();
/// bench::register(&mut criterion, "my-loader", RustContestant::new(my_adapter))?;
/// # Ok::<(), loadercheck::Error>(())
/// ```
///
/// # Errors
/// If a jar cannot be read, or a load goes wrong in the round that precedes timing.
///
/// # Panics
/// If one goes wrong later.
pub fn register(criterion: &mut Criterion, name: &str, mut contestant: impl Contestant) -> Result<()> {
    let mut workloads = Workload::generated()?;
    if let Some(jars) = std::env::var_os("LOADERCHECK_JARS").filter(|jars| !jars.is_empty()) {
        let mut classpath = Classpath::of_jars(&std::env::split_paths(&jars).collect::<Vec<PathBuf>>())?;
        let refused = contestant.narrow(&mut classpath)?;
        eprintln!("LOADERCHECK_JARS: timing {} classes; {refused} do not load", classpath.classes.len());
        workloads.extend(Workload::on("given-jars", &classpath));
    }
    let mut group = criterion.benchmark_group(name);
    // A round takes milliseconds, too long for samples of growing length.
    group.sampling_mode(SamplingMode::Flat);
    for workload in &workloads {
        let Some(mut stopwatch) = contestant.prepare(workload)? else { continue };
        stopwatch(1)?;
        let elements = workload.names.len() as u64;
        group.throughput(match workload.bytes() {
            Some(bytes) => Throughput::ElementsAndBytes { elements, bytes },
            None => Throughput::Elements(elements),
        });
        group.bench_function(&workload.label, |bencher| {
            bencher.iter_custom(|rounds| stopwatch(rounds).unwrap_or_else(|error| panic!("{error}")));
        });
    }
    group.finish();
    Ok(())
}
