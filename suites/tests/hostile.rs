//! Subjects that hang, die, flood, lie or remember, and runs that are interrupted.

mod support;

use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use loadercheck::reference::{Class, ClassLoader, LoadError, Order};
use loadercheck::scenario::Scenario;
use loadercheck::{
    Adapter, Check, Error, Failure, JavaLoader, Location, Outcome, Profile, Reference, Report, Status, Subject,
};
use rstest::rstest;

const CASES: u64 = 416;

fn java(class: &str, how: &str) -> Check {
    let loader = JavaLoader {
        classpath: Some(support::classes("hostile").into()),
        jvm_options: vec![format!("-Dhostile={how}").into()],
        ..JavaLoader::new(class)
    };
    Check::new(Subject::java(&loader).unwrap()).profile(Profile::parent_first()).cases(CASES).jobs(1)
}

fn failed(report: &Report) -> Vec<&str> {
    report.failed().map(|rule| rule.id.as_str()).collect()
}

#[rstest]
#[case::spins("spin", "lifecycle/never-hangs")]
#[case::sleeps("sleep", "lifecycle/never-hangs")]
#[case::exits("exit", "lifecycle/never-crashes")]
#[case::halts("halt", "lifecycle/never-crashes")]
#[case::runs_out_of_memory("memory", "lifecycle/never-crashes")]
#[case::overflows_its_stack("overflow", "definition/truncated")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_lost_jvm_is_a_shrunk_finding_and_the_run_goes_on(#[case] how: &str, #[case] rule: &str) {
    // Filling a heap takes a busy machine more than a second.
    let seconds = if how == "memory" { 20 } else { 1 };
    let report = java("Hostile", how).timeout(Duration::from_secs(seconds)).run().unwrap();
    assert_eq!(failed(&report), [rule], "{report}");
    let found = report.rule(rule).unwrap().counterexample.as_ref().unwrap();
    assert_eq!((found.loaders, found.classes, found.steps, report.scenarios), (1, 1, 1, CASES), "{report}");
}

#[rstest]
#[case::floods_its_output("flood")]
#[case::is_slow("slow")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn noise_and_slowness_are_no_findings(#[case] how: &str) {
    let report = java("Hostile", how).only(["definition", "lifecycle/never-*"]).cases(96).run().unwrap();
    assert_eq!(report.exit_code(), 0, "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_failure_that_comes_and_goes_is_reported_with_its_rate() {
    let report = java("Hostile", "flaky").run().unwrap();
    let rates: Vec<_> = report.failed().map(|rule| rule.counterexample.as_ref().unwrap().flaky).collect();
    assert!(rates.iter().flatten().any(|rate| rate.failed < rate.runs / 2), "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_finding_that_needs_earlier_scenarios_replays_by_itself() {
    let report = java("RemembersNames", "").fail_fast(true).run().unwrap();
    let found = report.failed().next().unwrap().counterexample.as_ref().unwrap();
    assert!(found.flaky.is_none() && found.steps <= 3, "{report}");
    assert_eq!(java("RemembersNames", "").replay(vec![found.content.clone()]).unwrap().exit_code(), 1);
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn what_a_loader_remembers_is_not_taken_for_its_order() {
    let profile = java("RemembersNames", "").infer().unwrap();
    assert_eq!(profile.to_string(), "parent-first");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_common_failure_does_not_mask_a_rare_one() {
    let report = java("CommonAndRare", "").cases(4608).run().unwrap();
    let failed = failed(&report);
    assert!(failed.contains(&"delegation/miss-is-not-found") && failed.contains(&"definition/any-vm-name"), "{report}");
}

/// Only a change of outcome would show that a forced race depends on timing.
#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn forced_races_replay_every_time(
    #[values("Unlocked", "ChecksOutsideLock", "SharesABuffer")] fault: &str,
    #[values("", "ChildFirst")] order: &str,
) {
    let loader = support::faulty_named(&format!("{fault}{order}"));
    let scenario = Scenario::read(&support::witness(loader.name())).unwrap();
    let report = loader.check().replay(vec![scenario; 100]).unwrap();
    assert_eq!(report.rule(&loader.rule.unwrap()).unwrap().violated, 100, "{report}");
}

/// The reference loader, but for what it does on a malformed class.
struct Fragile<F>(F);

impl<F: Fn() -> Outcome<()> + 'static> Adapter for Fragile<F> {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        Reference(Order::ParentFirst).new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        let result = loader.load_class(name);
        if matches!(result, Err(LoadError::ClassFormat(_))) {
            self.0()?;
        }
        Ok(result?)
    }

    fn name(&self, class: &Class) -> String {
        class.name().to_owned()
    }

    fn same_class(&self, a: &Class, b: &Class) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Class, loader: &ClassLoader) -> bool {
        class.loader().as_ref() == Some(loader)
    }
}

#[rstest]
#[case::panics(|| panic!("no such tag"), "lifecycle/never-crashes", "no such tag")]
#[case::hangs(|| loop { std::thread::park() }, "lifecycle/never-hangs", "never did")]
fn a_rust_subject_is_survived_in_process(
    #[case] mishap: fn() -> Outcome<()>,
    #[case] rule: &str,
    #[case] observed: &str,
) {
    let check = Check::new(Subject::serial(move || Fragile(mishap))).profile(Profile::parent_first());
    let report = check.timeout(Duration::from_secs(1)).cases(CASES).jobs(1).run().unwrap();
    assert_eq!(failed(&report), [rule]);
    assert!(report.to_string().contains(observed) && report.scenarios == CASES, "{report}");
}

/// Chance can look like state that earlier scenarios left, and a cause that it suggests may never be confirmed.
#[test]
fn a_failure_that_comes_by_chance_is_never_explained_away() {
    for seed in 0..12 {
        let dice = Arc::new(Mutex::new(fastrand::Rng::with_seed(seed)));
        let mishap = move || match dice.lock().unwrap().u8(..4) {
            0 => Err(Failure::threw("java.lang.IllegalStateException", "bad luck")),
            _ => Ok(()),
        };
        let check = Check::new(Subject::serial(move || Fragile(mishap.clone()))).profile(Profile::parent_first());
        let report = check.only(["definition"]).cases(128).jobs(1).run().unwrap();
        assert_eq!(report.exit_code(), 1, "{seed}: {report}");
    }
}

#[expect(unconditional_recursion)]
fn overflow() -> Outcome<()> {
    std::hint::black_box([0_u8; 1024]);
    overflow()?;
    std::hint::black_box(Ok(()))
}

/// Not a test: the child process of the next one. The harness's own lines go before the greeting.
#[test]
#[ignore = "is run by a_served_rust_subject_may_abort"]
fn serve() {
    let Ok(how) = std::env::var("SERVE") else { return };
    println!("\nserving");
    Subject::serial(move || Fragile(if how == "abort" { || std::process::abort() } else { overflow })).serve().unwrap();
}

#[rstest]
#[cfg(unix)]
fn a_served_rust_subject_may_abort(#[values("abort", "overflow")] how: &str) {
    let program = std::env::current_exe().unwrap();
    let command = format!(
        "SERVE={how} '{}' --ignored --exact serve --nocapture | {{ while read -r l && [ \"$l\" != serving ]; do :; done; cat; }}",
        program.display()
    );
    let report =
        Check::new(Subject::exec(&command)).profile(Profile::parent_first()).cases(CASES).jobs(1).run().unwrap();
    assert_eq!((failed(&report), report.scenarios), (vec!["lifecycle/never-crashes"], CASES), "{report}");
}

#[test]
fn the_python_example_is_clean() {
    let subject = Subject::exec(&format!("python3 '{}'", support::fixture("python/subject.py").display()));
    let report = Check::new(subject).strict(true).cases(CASES).run().unwrap();
    assert_eq!(report.exit_code(), 0, "{report}");
    assert_eq!(report.rule("delegation/declared-order").unwrap().status, Status::Passed);
    assert_eq!(report.rule("resources/list-in-order").unwrap().status, Status::Passed);
    assert_eq!(report.rule("identity/array-follows-element").unwrap().status, Status::Skipped);
}

/// The report on the Python example, with every `old` in its text replaced.
fn edited_python_example(old: &str, new: &str) -> Report {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), std::fs::read_to_string(support::fixture("python/subject.py")).unwrap());
    assert!(text.contains(old));
    let program = folder.path().join("subject.py");
    std::fs::write(&program, text.replace(old, new)).unwrap();
    let subject = Subject::exec(&format!("python3 '{}'", program.display()));
    Check::new(subject).profile(Profile::parent_first()).cases(CASES).jobs(1).run().unwrap()
}

#[rstest]
#[case::leaves_the_package_off_its_exceptions("Thrown(\"java.lang.", "Thrown(\"")]
#[case::overlooks_the_suites_loaders("not plan.get(\"suite\") and ", "")]
fn a_program_is_not_blamed_for_a_shortcut(#[case] old: &str, #[case] new: &str) {
    let report = edited_python_example(old, new);
    assert_eq!(report.exit_code(), 0, "{report}");
    assert_eq!(report.rule("delegation/miss-is-not-found").unwrap().status, Status::Passed);
    assert_eq!(report.rule("delegation/through-child-agrees").unwrap().status, Status::Skipped);
}

#[test]
fn off_a_jvm_swallowed_errors_are_one_cause_and_no_unchecked_defect_is_planted() {
    let swallowing = "    def load(self, name):
        try:
            return self.strictly(name)
        except Thrown:
            parent, self.parent = self.parent, None
            try:
                return self.strictly(name) if parent else None
            finally:
                self.parent = parent

    def strictly(self, name):";
    let report = edited_python_example("    def load(self, name: str) -> Json | None:", swallowing);
    assert_eq!(failed(&report), ["definition/wrong-name"], "{report}");
    let found = report.rule("definition/wrong-name").unwrap().counterexample.as_ref().unwrap();
    assert_eq!(found.also, ["definition/no-fallback"], "{report}");
}

#[rstest]
#[case::no_greeting("echo Starting up; cat", "Starting up")]
#[case::other_version(r#"echo '{"protocol":7}'; cat"#, "speaks protocol 1")]
#[case::nonsense(r#"echo '{"protocol":1}'; read -r r; echo '{"laods":[]}'; cat"#, r#"{"laods":[]}"#)]
#[case::too_little(r#"echo '{"protocol":1}'; read -r r; echo '{}'; cat"#, "expected 1 item(s)")]
#[case::endless_line(r#"echo '{"protocol":1}'; yes | tr -d '\n'"#, "8 MiB")]
#[cfg(unix)]
fn a_protocol_error_quotes_the_line(#[case] command: &str, #[case] expected: &str) {
    let error = Check::new(Subject::exec(command)).jobs(1).run().unwrap_err();
    assert!(matches!(&error, Error::Protocol(text) if text.contains(expected)), "{error}");
}

/// The processes whose environment has this temporary folder, but for `except`.
fn processes_using(temporary: &Path, except: u32) -> usize {
    let needle = format!("TMPDIR={}\0", temporary.display());
    let all = std::fs::read_dir("/proc").unwrap().flatten().filter(|entry| *entry.file_name() != *except.to_string());
    all.filter(|entry| {
        std::fs::read(entry.path().join("environ")).is_ok_and(|text| String::from_utf8_lossy(&text).contains(&needle))
    })
    .count()
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    assert!((0..3000).any(|_| condition() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
}

#[rstest]
#[cfg(target_os = "linux")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn nothing_is_left_behind(#[values("", "INT", "TERM", "KILL")] signal: &str, #[values(true, false)] java: bool) {
    let (folder, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let python = format!("sleep 600 & python3 '{}'", support::fixture("python/subject.py").display());
    let mut command = support::command(folder.path());
    command.arg("check").args(if java { ["--java-loader", "java.net.URLClassLoader"] } else { ["--exec", &python] });
    command.args(if signal.is_empty() { ["--cases", "32"] } else { ["--time", "5m"] }).env("TMPDIR", temporary.path());
    let mut run: Child = command.stdout(Stdio::null()).spawn().unwrap();
    if !signal.is_empty() {
        let is_staging = |scratch: std::fs::DirEntry| scratch.path().read_dir().is_ok_and(|files| files.count() > 1);
        wait_until(|| {
            processes_using(temporary.path(), run.id()) >= 2
                && temporary.path().read_dir().unwrap().flatten().any(is_staging)
        });
        assert!(
            std::process::Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{signal} {}", run.id()))
                .status()
                .unwrap()
                .success()
        );
    }
    assert_eq!(run.wait().unwrap().success(), signal.is_empty());
    wait_until(|| processes_using(temporary.path(), 0) == 0);
    assert!(signal == "KILL" || temporary.path().read_dir().unwrap().count() == 0);
}
