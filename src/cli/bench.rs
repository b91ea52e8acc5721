//! The `bench` command: times a subject, and prints a table row by row.

use std::path::PathBuf;
use std::time::Duration;

use super::output::print;
use crate::bench::{Classpath, Contestant, JavaContestant, RustContestant, Workload, measure};
use crate::error::Result;
use crate::report::printable;
use crate::subject::java::JavaLoader;

/// Times `java` beside `URLClassLoader`, or else the reference loader.
pub fn bench(java: Option<&JavaLoader>, name: Option<&str>, jars: &[PathBuf], time: Duration) -> Result<u8> {
    let given = (!jars.is_empty()).then(|| Classpath::of_jars(jars)).transpose()?;
    let mut contestants: Vec<Box<dyn Contestant>> = match java {
        Some(loader) => vec![Box::new(JavaContestant::start(loader)?), Box::new(JavaContestant::stock_beside(loader)?)],
        None => vec![Box::new(RustContestant::reference())],
    };
    let name = name.or(java.map(|loader| loader.loader.as_str())).unwrap_or("the reference loader");
    print(&format!("Timing {}\n", printable(name)));
    let workloads = match given {
        Some(mut classpath) => {
            // Where URLClassLoader runs, it decides: a subject cannot gain by refusing classes.
            let refused = contestants.last_mut().expect("there is a subject").narrow(&mut classpath)?;
            print(&format!("{} classes; {refused} more do not load and are left out\n", classpath.classes.len()));
            Workload::on("given-jars", &classpath)
        }
        None => Workload::generated()?,
    };
    let beside = if java.is_some() { &["URLClassLoader", "speed"][..] } else { &[] };
    print(&format!("\n{}", row("workload", ["per load", "loads/s", "MB/s"].iter().chain(beside))));
    let mut contestants: Vec<_> = contestants.iter_mut().map(|each| &mut **each as &mut dyn Contestant).collect();
    for workload in &workloads {
        let rounds: Vec<_> = measure(workload, &mut contestants, time)?.into_iter().flatten().collect();
        print(&row(&workload.label, cells(workload, rounds[0], rounds.get(1).copied())));
    }
    Ok(0)
}

fn cells(workload: &Workload, round: Duration, stock: Option<Duration>) -> Vec<String> {
    let (loads, seconds) = (workload.names.len() as f64, round.as_secs_f64());
    let per_load = |round: Duration| match round.as_secs_f64() * 1e9 / loads {
        nanos @ ..1e3 => format!("{nanos:.0} ns"),
        nanos => format!("{:.1} us", nanos / 1e3),
    };
    let megabytes = workload.bytes().map_or("-".into(), |bytes| format!("{:.1}", bytes as f64 / 1e6 / seconds));
    let beside = stock.map(|stock| [per_load(stock), format!("{:.2}x", stock.div_duration_f64(round))]);
    [per_load(round), format!("{:.0}", loads / seconds), megabytes]
        .into_iter()
        .chain(beside.into_iter().flatten())
        .collect()
}

fn row(label: &str, cells: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let cells = cells.into_iter().zip([10, 11, 8, 16, 8]).map(|(cell, width)| format!("{cell:>width$}"));
    format!("{label:<27}{}\n", cells.collect::<String>())
}
