//! Every finding's reproducer fails while the fault is there, and passes once it is gone.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::Mutex;

use loadercheck::Report;
use loadercheck::scenario::Scenario;
use support::JavaFixture;

const FIXED: &str = "-Dfault.removed=true";
/// These only make short runs start sooner.
const QUICK: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (queue, results) = (Mutex::new(items), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let done: Vec<_> = std::iter::from_fn(next).map(&work).collect();
                results.lock().unwrap().extend(done);
            });
        }
    });
    results.into_inner().unwrap()
}

/// Replays the loader's saved scenario, or searches if that shows nothing on this JDK.
fn findings_of(loader: &JavaFixture) -> Report {
    let (check, saved) = (loader.check().jobs(1).fail_fast(true), support::witness(loader.name()));
    let replayed = Scenario::read(&saved).ok().map(|scenario| check.replay(vec![scenario]).unwrap());
    replayed
        .filter(|report| report.exit_code() == 1 || report.release < loader.since)
        .unwrap_or_else(|| check.run().unwrap())
}

/// Compiles each text in a package of its own, so that one call of javac will do. Gives the classes' names.
fn compile(folder: &Path, programs: &[(String, String)]) -> Vec<String> {
    let mut javac = support::jdk_tool("javac");
    javac.args(["-source", "8", "-target", "8", "-nowarn", "-encoding", "US-ASCII"]);
    for (package, text) in programs {
        let source = folder.join(package).join("Repro.java");
        fs::create_dir_all(folder.join(package)).unwrap();
        fs::write(&source, format!("package {package}; {text}")).unwrap();
        javac.arg(source);
    }
    let output = javac.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    programs.iter().map(|(package, _)| format!("{package}.Repro")).collect()
}

/// Runs a class or a source file, and sees that it leaves no file behind.
fn java(classpath: &[&Path], options: &[&str], program: impl AsRef<std::ffi::OsStr>) -> Output {
    let temporary = tempfile::tempdir().unwrap();
    let mut java = support::jdk_tool("java");
    java.args(QUICK).args(options).arg(format!("-Djava.io.tmpdir={}", temporary.path().display())).env("LC_ALL", "C");
    let output = java.arg("-cp").arg(std::env::join_paths(classpath).unwrap()).arg(program).output().unwrap();
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0, "files were left: {output:?}");
    output
}

/// What is wrong with a run that should have ended with `status`.
fn complaint(what: &str, output: &Output, status: i32) -> Option<String> {
    let printed = String::from_utf8_lossy(&output.stdout);
    let right =
        output.status.code() == Some(status) && printed.contains("expected: ") && printed.contains("observed: ");
    (!right).then(|| {
        format!("{what}: {}, not {status}\n{printed}{}", output.status, String::from_utf8_lossy(&output.stderr))
    })
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn every_faulty_loader_fails_its_reproducer_until_it_is_fixed() {
    let mut loaders = [support::faulty(), support::by_policy("unseen")].concat();
    let wanted = std::env::var("LOADERCHECK_LOADERS").unwrap_or_default();
    loaders.retain(|loader| wanted.split(',').any(|name| loader.name().contains(name)));
    let (mut programs, mut classpaths) = (Vec::new(), Vec::<PathBuf>::new());
    for (report, loader) in in_parallel(loaders, |loader| (findings_of(&loader), loader)) {
        assert!(report.exit_code() == 1 || report.release < loader.since, "{report}");
        for (number, found) in report.rules.iter().flat_map(|rule| rule.findings()).enumerate() {
            if std::env::var_os("LOADERCHECK_UPDATE").is_some() && loader.rule.is_none() {
                fs::write(support::witness(loader.name()), found.content.to_toml()).unwrap();
            }
            programs.push((format!("{}{number}", loader.name()), found.reproducer.clone().unwrap()));
            classpaths.push(support::classes(loader.folder));
        }
    }
    assert!(!programs.is_empty());
    // The folder stays, so that a reproducer that fails here can be read.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reproducers");
    let runs = compile(&folder, &programs).into_iter().zip(classpaths).collect();
    let complaints = in_parallel(runs, |(class, subject)| {
        let classpath = [subject.as_path(), &folder];
        [
            complaint(&class, &java(&classpath, &[], &class), 1),
            complaint(&class, &java(&classpath, &[FIXED], &class), 0),
        ]
    });
    let complaints: Vec<_> = complaints.into_iter().flatten().flatten().collect();
    assert!(complaints.is_empty(), "in {}:\n{}", folder.display(), complaints.join("\n"));
}
