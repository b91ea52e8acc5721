//! Every finding's reproducer fails while the fault is there, and passes once it is gone.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use loadercheck::scenario::Scenario;
use loadercheck::{Check, JavaLoader, Profile, Report, Subject};
use support::toy_vm::{Flaw, ToyVm};
use support::{JavaFixture, in_parallel};

const FIXED: &str = "-Dfault.removed=true";
/// These only make short runs start sooner.
const QUICK: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// Replays the loader's saved scenario, or searches if that shows nothing on this JDK.
fn findings_of(loader: &JavaFixture) -> Report {
    let (check, saved) = (loader.check().jobs(1).fail_fast(true), support::witness(loader.name()));
    let replayed = Scenario::read(&saved).ok().map(|scenario| check.replay(vec![scenario]).unwrap());
    replayed
        .filter(|report| report.exit_code() == 1 || report.release < loader.since)
        .unwrap_or_else(|| check.run().unwrap())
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
    let printed = String::from_utf8_lossy(&output.stderr);
    let explains = printed.contains("expected: ") && printed.contains("observed: ");
    let right = output.status.code() == Some(status) && explains == (status == 1);
    (!right).then(|| format!("{what}: {}, not {status}\n{printed:.1500}", output.status))
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn every_faulty_loader_fails_its_reproducer_until_it_is_fixed() {
    let mut loaders = [support::faulty(), support::by_policy("faulty-written-blind")].concat();
    let wanted = std::env::var("LOADERCHECK_LOADERS").unwrap_or_default();
    loaders.retain(|loader| wanted.split(',').any(|name| loader.name().contains(name)));
    let mut programs = BTreeMap::<PathBuf, Vec<_>>::new();
    let mut complaints = Vec::new();
    for (report, loader) in in_parallel(loaders, |loader| (findings_of(&loader), loader)) {
        if report.exit_code() != 1 && report.release >= loader.since {
            complaints.push(format!("{} has no finding", loader.class));
        }
        for (number, found) in report.rules.iter().flat_map(|rule| rule.findings()).enumerate() {
            if std::env::var_os("LOADERCHECK_UPDATE").is_some() && loader.rule.is_none() {
                fs::write(support::witness(loader.name()), found.content.to_toml()).unwrap();
            }
            let program = (format!("Repro{}{number}", loader.name()), found.reproducer.clone().unwrap());
            programs.entry(support::classes(loader.folder)).or_default().push(program);
        }
    }
    // The folder stays, so that a reproducer that fails here can be read.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reproducers");
    let (mut runs, mut lengths, mut with_base64) = (Vec::new(), Vec::new(), 0);
    for (subject, programs) in &programs {
        support::compile_reproducers(&folder, subject, programs);
        runs.extend(programs.iter().map(|(class, _)| (class, subject)));
        lengths.extend(programs.iter().map(|(_, text)| text.lines().count()));
        with_base64 += programs.iter().filter(|(_, text)| text.contains("Base64")).count();
    }
    lengths.sort_unstable();
    let median = lengths[lengths.len() / 2];
    let sizes = format!("{} reproducers: a median of {median} lines, {with_base64} with base64", lengths.len());
    println!("{sizes}");
    complaints.extend((wanted.is_empty() && (median > 60 || with_base64 * 10 > lengths.len())).then_some(sizes));
    let outcomes = in_parallel(runs, |(class, subject)| {
        let classpath = [subject.as_path(), &folder];
        [complaint(class, &java(&classpath, &[], class), 1), complaint(class, &java(&classpath, &[FIXED], class), 0)]
    });
    complaints.extend(outcomes.into_iter().flatten().flatten());
    assert!(complaints.is_empty(), "in {}:\n{}", folder.display(), complaints.join("\n"));
}

/// A factory in a package, with a byte order mark, whose loaders find nothing until it is edited.
const FACTORY: &str = "\u{feff}package demo;
import java.net.*;
class Factory implements java.util.function.BiFunction<URL[], ClassLoader, ClassLoader> {
    public ClassLoader apply(URL[] path, ClassLoader parent) {
        return new URLClassLoader(path, parent) {
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.contains(\"*\")) throw new ClassNotFoundException(\"*/ \\\\u000a \\\" \\u001b\\n\");
                return super.findClass(name);
            }
        };
    }
}";

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn reproducer_of_a_source_file_runs_as_saved_with_awkward_names_in_the_c_locale() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("Factory.java");
    // The loader fails only for this very name, so that shrinking keeps it.
    let name = "p.A*\"é";
    fs::write(&source, FACTORY.replace("contains(\"*\")", "contains(\"*\\\"é\")")).unwrap();
    let text = format!("version = 1\nloader = [{{ path = [0] }}]\nentry = [{{ class = [{{ name = {name:?} }}] }}]\n");
    let text = format!("{text}step = [{{ op = \"load\", loader = 0, name = {name:?} }}]");
    let subject = Subject::java(&JavaLoader::new(source.to_str().unwrap())).unwrap();
    let check = Check::new(subject).profile(Profile::parent_first()).out(folder.path().join("out"));
    let report = check.replay(vec![Scenario::from_toml("text".as_ref(), &text).unwrap()]).unwrap();
    let found = report.failed().next().and_then(|rule| rule.open_finding()).unwrap_or_else(|| panic!("{report}"));
    let (saved, text) = (found.repro.as_ref().unwrap(), found.reproducer.clone().unwrap());
    assert_eq!(saved, &found.scenario.as_ref().unwrap().with_file_name("Repro.java"));
    assert_eq!(fs::read_to_string(saved).unwrap(), text);
    assert!(text.is_ascii() && text.contains(r#"loadClass("p.A*\"\u00e9")"#) && !text.contains("Racer"), "{text}");

    assert!(!text.contains(folder.path().to_str().unwrap()), "{text}");

    // Java 8 cannot launch a source file.
    let compiled = folder.path().join("compiled");
    support::compile_reproducers(&compiled, &compiled, &[("Repro".into(), text)]);
    let program = if report.release > 8 { saved.clone() } else { PathBuf::from("Repro") };
    assert_eq!(java(&[&compiled], &[], &program).status.code(), Some(2), "the subject is not compiled yet");
    let build = || {
        let mut javac = support::jdk_tool("javac");
        assert!(javac.args(["-encoding", "UTF-8", "-d"]).arg(&compiled).arg(&source).status().unwrap().success());
    };
    fs::write(&source, fs::read_to_string(&source).unwrap().trim_start_matches('\u{feff}')).unwrap();
    build();
    assert_eq!(complaint("faulty", &java(&[&compiled], &[], &program), 1), None);
    fs::write(&source, FACTORY.replace("name.contains(\"*\")", "false").trim_start_matches('\u{feff}')).unwrap();
    build();
    assert_eq!(complaint("fixed", &java(&[&compiled], &[], &program), 0), None);
}

/// The test that is generated below, as a user would paste it. Its VM is sound unless the variable is set.
mod pasted {
    use super::{Flaw, ToyVm};

    fn flaw() -> Flaw {
        if std::env::var_os("TOY_VM_IS_FLAWED").is_some() { Flaw::CastsByName } else { Flaw::None }
    }

    include!("../../fixtures/repro.rs");
}

#[test]
fn rust_subject_gets_a_test_that_fails_while_the_fault_is_there() {
    fn flaw() -> Flaw {
        Flaw::CastsByName
    }
    let folder = tempfile::tempdir().unwrap();
    let check = Check::new(loadercheck::subject!(ToyVm::new(flaw()))).profile(Profile::parent_first());
    let rule = "identity/casts-follow-identity";
    let report = check.out(folder.path()).jobs(1).fail_fast(true).run().unwrap();
    let saved = report.rule(rule).unwrap().open_finding().unwrap().repro.clone().unwrap();
    assert!(saved.ends_with("repro.rs"));
    if std::env::var_os("LOADERCHECK_UPDATE").is_some() {
        fs::copy(&saved, support::fixture("repro.rs")).unwrap();
    }
    assert_eq!(fs::read_to_string(saved).unwrap(), fs::read_to_string(support::fixture("repro.rs")).unwrap());

    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    let output = tests.arg("pasted::").env("TOY_VM_IS_FLAWED", "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        !output.status.success() && printed.contains("expected: the cast fails\nobserved: the cast succeeds"),
        "{printed}"
    );
}
