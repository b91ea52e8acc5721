//! Times the reference loader beside its peers. Each figure is printed as a line of JSON.

mod floor;
mod ristretto;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use loadercheck::JavaLoader;
use loadercheck::bench::{Classpath, Contestant, JavaContestant, RustContestant, Task, Workload, measure};
use serde_json::json;

use floor::Floor;
use ristretto::Ristretto;

/// Any error ends the comparison.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TIME: Duration = Duration::from_millis(500);
/// A round takes tens of milliseconds, and its target is a matter of a few percent.
const WHOLE_JAR_TIME: Duration = Duration::from_secs(3);
const JIT_WARM_UP: Duration = Duration::from_secs(2);
const ONE_THREAD: Task = Task::Cold { threads: 1 };

/// Contestants by name.
struct Field(Vec<(&'static str, Box<dyn Contestant>)>);

impl Field {
    fn reference_and_floor() -> Self {
        Self(vec![("reference", Box::new(RustContestant::reference())), ("floor", Box::new(Floor))])
    }

    /// Each jar of the command line by its name, with the classes that all contestants load.
    fn libraries(&mut self) -> Result<Vec<(String, Classpath)>> {
        let mut libraries = Vec::new();
        for jar in std::env::args_os().skip(1).map(PathBuf::from) {
            let mut classpath = Classpath::of_jars(&[&jar])?;
            for (_, contestant) in &mut self.0 {
                contestant.narrow(&mut classpath)?;
            }
            libraries.push((jar.file_stem().unwrap_or_default().display().to_string(), classpath));
        }
        Ok(libraries)
    }

    fn race(&mut self, kind: &str, input: &str, task: Task, classpath: &Classpath) -> Result {
        let workload = Workload::new(format!("{kind}/{input}"), task, classpath);
        let mut contestants: Vec<_> = self.0.iter_mut().map(|(_, each)| &mut **each as &mut dyn Contestant).collect();
        let time = if matches!(kind, "one-thread" | "system-allocator") { WHOLE_JAR_TIME } else { TIME };
        let rounds = measure(&workload, &mut contestants, time)?;
        for ((side, _), round) in self.0.iter().zip(rounds) {
            if let Some(round) = round {
                print_figure(kind, input, side, round.as_secs_f64(), workload.names.len());
            }
        }
        Ok(())
    }
}

fn print_figure(kind: &str, input: &str, side: &str, value: f64, loads: usize) {
    println!("{}", json!({"kind": kind, "input": input, "side": side, "value": value, "loads": loads}));
}

/// The reference loader beside the floor alone, for a second allocator.
pub fn against_floor() -> Result {
    let mut field = Field::reference_and_floor();
    let libraries = field.libraries()?;
    libraries.iter().try_for_each(|(name, classpath)| field.race("system-allocator", name, ONE_THREAD, classpath))
}

/// The reference loader beside the floor, HotSpot and ristretto.
pub fn against_all() -> Result {
    let mut field = Field::reference_and_floor();
    field.0.push(("ristretto", Box::new(Ristretto::default())));
    let mut hotspot = JavaContestant::stock_beside(&JavaLoader::default())?;
    let warm_up = Workload::new("warm-up", ONE_THREAD, &Classpath::generated_jars(10, 2000)?);
    measure(&warm_up, &mut [&mut hotspot], JIT_WARM_UP)?;
    field.0.push(("hotspot", Box::new(hotspot)));

    for (name, classpath) in field.libraries()? {
        field.race("one-thread", &name, ONE_THREAD, &classpath)?;
        field.race("two-threads", &name, Task::Cold { threads: 2 }, &classpath)?;
        field.race("hit", &name, Task::Hit { depth: 1 }, &classpath)?;
    }
    for jars in [10, 200, 1000] {
        field.race("miss", &format!("{jars} jars"), Task::Miss, &Classpath::generated_jars(jars, 20 * jars)?)?;
    }
    Ok(())
}

/// The reference loader's time and memory on large classpaths.
pub fn growth() -> Result {
    let mut field = Field(vec![("reference", Box::new(RustContestant::reference()))]);
    for (classes, jars) in [(10_000, 100), (10_000, 1000), (100_000, 100), (100_000, 1000)] {
        let (input, classpath) = (format!("{classes} {jars}"), Classpath::generated_jars(jars, classes)?);
        field.race("growth-time", &input, ONE_THREAD, &classpath)?;
        // Counting allocations would slow the timed loads, so another program does it.
        let mut counter = Command::new(std::env::current_exe()?.with_file_name("compare-memory"));
        let counted = counter.args(classpath.locations.iter().map(|location| &location.path)).output()?;
        if !counted.status.success() {
            return Err(String::from_utf8_lossy(&counted.stderr).into());
        }
        print_figure("growth-memory", &input, "reference", str::from_utf8(&counted.stdout)?.trim().parse()?, classes);
    }
    Ok(())
}
