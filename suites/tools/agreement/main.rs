//! Compares the reference loader with the outcomes that `Outcomes.java` printed for the same jar.
//!
//! Usage: `agreement JAVA_HOME JAR < outcomes`. Exits with 1 if any class differs.

use std::error::Error;
use std::io;
use std::iter::once;
use std::process::ExitCode;

use loadercheck::reference::{Class, Jdk, Runtime};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [java_home, jar] = &arguments[..] else {
        return Err("usage: agreement JAVA_HOME JAR < outcomes".into());
    };
    let runtime = Runtime::with_jdk(Jdk::from_home(java_home)?, [jar]);
    let (mut loaded, mut refused, mut different) = (0, 0, 0);
    for line in io::stdin().lines() {
        let line = line?;
        let (name, hotspot) = line.split_once('\t').ok_or("expected a name, a tab and an outcome")?;
        let result = runtime.application().load_class(name);
        let reference = match &result {
            Ok(class) => definers(class, &runtime),
            Err(error) => error.java_name().to_owned(),
        };
        if reference != hotspot {
            different += 1;
            eprintln!("{name}: HotSpot {hotspot}, reference {reference} ({result:?})");
        } else if result.is_ok() {
            loaded += 1;
        } else {
            refused += 1;
        }
    }
    println!("{loaded} loaded alike, {refused} refused alike, {different} different");
    Ok(if different == 0 && loaded > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The definer of the class and of each of its direct supertypes.
fn definers(class: &Class, runtime: &Runtime) -> String {
    let classes = once(class).chain(class.superclass()).chain(class.interfaces());
    let definers = classes.map(|class| match class.loader().as_ref() {
        Some(loader) if loader == runtime.application() => " own",
        Some(loader) if loader == runtime.platform() => " platform",
        Some(loader) if loader == runtime.bootstrap() => " bootstrap",
        _ => " unknown",
    });
    once("defined").chain(definers).collect()
}
