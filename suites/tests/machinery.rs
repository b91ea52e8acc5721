//! The suite's own machinery, and the machine that it runs on, are never the subject's fault.

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use loadercheck::reference::{Class, ClassLoader, Order};
use loadercheck::scenario::{self, Ask, Entry, EntryKind, Loader, Parent, Scenario, Step};
use loadercheck::{Adapter, Check, Error, Failure, JavaLoader, Location, Outcome, Profile, Reference, Status, Subject};
use rstest::rstest;

const STOCK: &str = "java.net.URLClassLoader";
const CLOSE_RULE: &str = "lifecycle/close-does-not-throw";

/// `loadercheck check` on a few scenarios, with `arguments` for the subject.
fn check(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = support::command(folder);
    command.args(["check", "--policy", "parent-first", "--strict", "--jobs", "1", "--cases", "16"]).args(arguments);
    command
}

/// Sees the exit code, and gives all that was printed.
#[track_caller]
fn ends_with(code: i32, command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert_eq!(status.code(), Some(code), "{printed}");
    printed
}

/// A loader of `fixtures/machinery`.
fn java(class: &str, options: &[&str]) -> Check {
    let loader = JavaLoader {
        classpath: Some(support::classes("machinery").into()),
        jvm_options: options.iter().map(Into::into).collect(),
        ..JavaLoader::new(class)
    };
    Check::new(Subject::java(&loader).unwrap()).profile(Profile::parent_first()).strict(true).jobs(1)
}

/// One loader over a jar with `p.A`.
fn scenario(steps: Vec<Step>) -> Scenario {
    let entry = Entry::new(EntryKind::Jar, [scenario::Class::new("p.A")]);
    Scenario::new(vec![Loader::new(Parent::Null, [0])], vec![entry], steps)
}

#[rstest]
#[case::as_an_option(None)]
#[case::for_every_tool(Some("JAVA_TOOL_OPTIONS"))]
#[case::with_the_last_word(Some("_JAVA_OPTIONS"))]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn the_users_jvm_options_win(#[case] variable: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    let source = support::fixture("machinery/NeedsItsOptions.java");
    let mut command = check(folder.path(), &["--java-loader", source.to_str().unwrap()]);
    match variable {
        Some(variable) => command.env(variable, "-XX:+UseG1GC -Xmx128m"),
        None => command.args(["--jvm-option=-XX:+UseG1GC", "--jvm-option=-Xmx128m"]),
    };
    ends_with(0, &mut command);
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_mistyped_jvm_option_is_named() {
    let options = ["-Da=b", "-XX:+UseG1GCC", "-ea"].map(Into::into).into();
    let error = Subject::java(&JavaLoader { jvm_options: options, ..JavaLoader::new(STOCK) }).unwrap_err();
    assert!(error.to_string().starts_with("java does not take --jvm-option=-XX:+UseG1GCC:"), "{error}");
}

/// Reflection, once warm, asks a class's loader for classes of its own.
#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn running_a_class_often_asks_its_loader_for_nothing_more() {
    let mut often = scenario(vec![Step::Run { loader: 0, name: "p.A".into() }; 40]);
    Arc::make_mut(&mut often.entries)[0].classes[0].code = Some(scenario::Code::Count);
    let report = java("Quirks$DiesOnReflection", &[]).replay(vec![often]).unwrap();
    assert_eq!((report.exit_code(), report.rule("linkage/initialised-once").unwrap().violated), (0, 0), "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_loader_that_handles_a_lack_of_memory_has_not_crashed() {
    let report = java("Quirks$TriesAHugeBuffer", &[]).replay(vec![scenario(vec![Step::load(0, "p.A")])]).unwrap();
    assert_eq!(report.rule("lifecycle/never-crashes").unwrap().status, Status::Passed, "{report}");
}

#[rstest]
#[case::cleared(&[], Status::Passed)]
#[case::kept(&["-XX:SoftRefLRUPolicyMSPerMB=100000"], Status::Skipped)]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_soft_reference_is_no_leak(#[case] options: &[&str], #[case] status: Status) {
    let steps = vec![Step::load(0, "p.A"), Step::Collect { loader: 0 }];
    let report = java("Quirks$SoftlyHeld", options).replay(vec![scenario(steps)]).unwrap();
    assert_eq!(report.rule("lifecycle/collectable").unwrap().status, status, "{report}");
}

/// The subject breaks the driver's next use of `URL`, which is the nearest that a test gets to a bug in the driver.
#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_failure_in_the_driver_is_an_error() {
    let mut over_http = scenario(vec![Step::load(0, "p.A")]);
    Arc::make_mut(&mut over_http.entries)[0].kind = EntryKind::Http;
    let text = java("Quirks$BreaksHttpUrls", &[]).replay(vec![over_http]).unwrap_err().to_string();
    assert!(text.contains("driver failed") && text.contains("at loadercheck.Run.url"), "{text}");
}

/// The management classes are there, as on Espresso, and throw when they are used.
#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_rule_is_skipped_if_the_vm_cannot_tell_who_holds_a_lock() {
    let (folder, race) = (tempfile::tempdir().unwrap(), Step::Race { threads: vec![Ask::new(0, "p.A"); 2] });
    let usual = java(STOCK, &[]).replay(vec![scenario(vec![race.clone()])]).unwrap();
    assert_eq!(usual.rule("concurrency/no-deadlock").unwrap().status, Status::Passed, "{usual}");

    let (source, patch) = (folder.path().join("ManagementFactory.java"), folder.path().join("patch"));
    let text = "package java.lang.management; public class ManagementFactory {
        public static ThreadMXBean getThreadMXBean() { throw new UnsupportedOperationException(); } }";
    fs::write(&source, text).unwrap();
    fs::create_dir(&patch).unwrap();
    let mut javac = support::jdk_tool("javac");
    ends_with(0, javac.args(["-source", "8", "-target", "8", "-d"]).arg(&patch).arg(&source));
    let option = if usual.release == 8 { "-Xbootclasspath/p:" } else { "--patch-module=java.management=" };
    let report = java(STOCK, &[&format!("{option}{}", patch.display())]).replay(vec![scenario(vec![race])]).unwrap();
    assert_eq!((report.exit_code(), report.rule("concurrency/no-deadlock").unwrap().status), (0, Status::Skipped));
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_loader_that_exits_with_the_drivers_status_has_crashed() {
    let report = java("Quirks$ExitsWith70", &[]).replay(vec![scenario(vec![Step::load(0, "p.Missing")])]).unwrap();
    assert_eq!(report.rule("lifecycle/never-crashes").unwrap().status, Status::Failed, "{report}");
}

#[test]
#[cfg(unix)]
fn a_program_can_say_that_its_own_code_failed() {
    let program = r#"echo '{"protocol":1}'; read -r r; echo '{"error":"no such table"}'"#;
    let error = Check::new(Subject::exec(program)).jobs(1).run().unwrap_err();
    assert!(matches!(&error, Error::Protocol(text) if text.ends_with("loader: no such table")), "{error}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_loader_that_needs_a_path_is_seen_to_be_parallel() {
    let held =
        Step::Load { loader: 0, name: "p.A".into(), route: <_>::default(), interrupted: false, monitor_held: true };
    let report = java("Quirks$NeedsAPath", &[]).replay(vec![scenario(vec![held])]).unwrap();
    assert_eq!(report.rule("concurrency/own-monitor-not-needed").unwrap().status, Status::Passed, "{report}");
}

#[cfg(target_os = "linux")]
fn with_descriptors(limit: u32, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", &format!("ulimit -n {limit} && exec \"$@\""), "sh"]);
    command.args([env!("CARGO_BIN_EXE_loadercheck"), "check", "--policy", "parent-first", "--jobs", "1"]);
    command.args(arguments);
    command
}

#[rstest]
#[cfg(target_os = "linux")]
fn too_few_descriptors_are_named(#[values(&[][..], &["--java-loader", STOCK][..])] subject: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    assert!(ends_with(2, &mut with_descriptors(40, folder.path(), subject)).contains("ulimit -n"));
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_loader_that_leaks_descriptors_gets_that_finding_and_no_other() {
    let (folder, classes) = (tempfile::tempdir().unwrap(), support::classes("machinery"));
    let subject = ["--java-loader", "Quirks$LeaksAJar", "--classpath", classes.to_str().unwrap()];
    let mut command = with_descriptors(256, folder.path(), &subject);
    let printed = ends_with(0, command.args(["--cases", "416", "--json", "report.json"]));
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("report.json")).unwrap()).unwrap();
    let violated = report["rules"].as_array().unwrap().iter().filter(|rule| rule["violated"] != 0);
    assert_eq!(violated.map(|rule| &rule["id"]).collect::<Vec<_>>(), ["lifecycle/close-releases-files"], "{printed}");
}

#[rstest]
#[cfg(unix)]
fn files_are_staged_under_a_plain_path(#[values("a b", "a%20b", "é", "a:b")] name: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(name)).unwrap();
    let program = r#"echo '{"protocol":1}'; read -r request; printf %s "$request" > request; echo stop"#;
    ends_with(2, check(folder.path(), &["--exec", program]).env("TMPDIR", folder.path().join(name)));
    let request: serde_json::Value = serde_json::from_slice(&fs::read(folder.path().join("request")).unwrap()).unwrap();
    let root = request["root"].as_str().unwrap();
    assert!(root.chars().all(|c| c.is_ascii_alphanumeric() || "/-".contains(c)), "{root}");
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_damaged_driver_jar_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let run = || ends_with(0, check(folder.path(), &["--java-loader", STOCK]).env("XDG_CACHE_HOME", folder.path()));
    run();
    let jar = fs::read_dir(folder.path().join("loadercheck")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&jar).unwrap();
    fs::write(&jar, &whole[..whole.len() / 2]).unwrap();
    run();
    assert_eq!(fs::read(&jar).unwrap().len(), whole.len());
}

#[cfg(unix)]
fn write_script(path: &Path, text: &str) {
    // Through a shell, since a child that another thread starts could inherit our handle, and keep the file busy.
    let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    assert!(Command::new("sh").args(["-c", write, "sh"]).arg(path).arg(text).status().unwrap().success());
}

/// The error from compiling a source file with stand-ins for the two tools.
#[cfg(unix)]
fn error_with_tools(java: &str, javac: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("bin")).unwrap();
    write_script(&folder.path().join("java"), java);
    write_script(&folder.path().join("bin/javac"), javac);
    fs::write(folder.path().join("A.java"), "class A {}").unwrap();
    let mut command = check(folder.path(), &["--java-loader", "A.java", "--java", "./java"]);
    command.env("JAVA_HOME", folder.path()).env("HOME", folder.path()).env("XDG_CACHE_HOME", folder.path());
    ends_with(2, &mut command)
}

#[test]
#[cfg(unix)]
fn a_javac_failure_shows_both_streams() {
    let printed = error_with_tools("true", "echo from stdout; echo from stderr >&2; exit 1");
    assert!(printed.contains("from stdout") && printed.contains("from stderr"), "{printed}");
}

#[rstest]
#[case::older("1.8.0_452", true)]
#[case::the_same("17.0.1", false)]
#[cfg(unix)]
fn a_source_is_compiled_for_the_java_that_runs_it(#[case] version: &str, #[case] needs_release: bool) {
    let javac = r#"case "$*" in -version) echo javac 17.0.2;; */A.java) echo "$*"; exit 1;; esac"#;
    let printed = error_with_tools(&format!("echo 'openjdk version \"{version}\"' >&2"), javac);
    assert!(printed.contains("-sourcepath"), "{printed}");
    assert_eq!((printed.contains("--release"), printed.contains("--release 8")), (needs_release, needs_release));
}

#[rstest]
#[case::in_its_source_tree("src/a/b")]
#[case::in_any_folder("loose")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_source_and_its_reproducer_can_use_a_class_of_its_package(#[case] place: &str) {
    let folder = tempfile::tempdir().unwrap();
    let sources = folder.path().join(place);
    fs::create_dir_all(&sources).unwrap();
    let start = "package a.b; import java.net.*;";
    let factory = "class Factory implements java.util.function.BiFunction<URL[], ClassLoader, ClassLoader> {
        public ClassLoader apply(URL[] path, ClassLoader parent) { return new Helper(path, parent); } }";
    let helper = "class Helper extends URLClassLoader { Helper(URL[] path, ClassLoader parent) { super(path, parent); }
        public void close() { throw new IllegalStateException(\"stuck\"); } }";
    fs::write(sources.join("Factory.java"), format!("{start}{factory}")).unwrap();
    fs::write(sources.join("Helper.java"), format!("{start}{helper}")).unwrap();
    let subject = Subject::java(&JavaLoader::new(sources.join("Factory.java").to_str().unwrap())).unwrap();
    let check = Check::new(subject).profile(Profile::parent_first()).strict(true).out(folder.path().join("out"));
    let report = check.replay(vec![scenario(vec![Step::load(0, "p.A")])]).unwrap();
    let repro = report.rule(CLOSE_RULE).unwrap().open_finding().unwrap().repro.clone().unwrap();
    let sources = ["Factory.java", "Helper.java"].map(|name| sources.join(name));
    ends_with(0, support::jdk_tool("javac").arg("-d").arg(folder.path()).arg(repro).args(sources));
    let printed = ends_with(1, support::jdk_tool("java").arg("-cp").arg(folder.path()).arg("Repro"));
    assert!(printed.contains("Caused by: java.lang.IllegalStateException: stuck"), "{printed}");
}

#[test]
#[cfg(target_os = "linux")]
fn output_to_a_full_disk_is_an_error_and_to_a_closed_pipe_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let printed = ends_with(2, check(folder.path(), &["--json", "report.json"]).stdout(full));
    assert!(printed.contains("cannot write to standard output") && folder.path().join("report.json").exists());
    let (_, closed) = std::io::pipe().unwrap();
    ends_with(0, check(folder.path(), &[]).stdout(Stdio::from(closed)));
}

/// The reference loader, whose `close` fails.
struct FailsToClose;

impl Adapter for FailsToClose {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        Reference(Order::ParentFirst).new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        Ok(loader.load_class(name)?)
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

    fn close(&self, loader: &ClassLoader) -> Outcome<()> {
        loader.close();
        Err(Failure::threw("java.io.IOException", "stuck"))
    }

    fn watch(&self, loader: &ClassLoader) -> Outcome<Box<dyn FnOnce() -> bool>> {
        Reference(Order::ParentFirst).watch(loader)
    }
}

/// Each way for a scenario to close its loader.
fn closings() -> Vec<Scenario> {
    let last = [Step::load(0, "p.A"), Step::Dispose { loader: 0 }, Step::Release, Step::Collect { loader: 0 }];
    last.map(|last| scenario(vec![Step::load(0, "p.A"), last])).into()
}

#[track_caller]
fn assert_every_closing_is_caught(check: &Check) {
    let report = check.replay(closings()).unwrap();
    assert_eq!(
        report.failed().map(|rule| (&*rule.id, rule.violated)).collect::<Vec<_>>(),
        [(CLOSE_RULE, 4)],
        "{report}"
    );
}

#[test]
fn a_close_that_throws_is_a_finding_in_rust() {
    let check = Check::new(Subject::serial(|| FailsToClose));
    assert_every_closing_is_caught(&check.profile(Profile::parent_first()).strict(true));
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_close_that_throws_is_a_finding_in_java() {
    assert_every_closing_is_caught(&support::faulty_named("ClosesWhatItNeverOpened").check());
}

#[rstest]
#[case::says_nothing("{}", Status::NotExercised)]
#[case::returned(r#"{"closed":"returned"}"#, Status::Passed)]
#[case::threw(r#"{"closed":{"threw":{"class":"java.io.IOException"}}}"#, Status::Failed)]
fn a_program_may_say_how_closing_went(#[case] last_line: &str, #[case] status: Status) {
    let folder = tempfile::tempdir().unwrap();
    let program = format!(
        r#"
import json, sys
print('{{"protocol":1}}', flush=True)
found = {{"loads": [{{"class": {{"id": 0, "name": "p.A", "definer": {{"loader": 0}}}}}}]}}
for line in sys.stdin:
    for step in json.loads(line)["steps"]:
        print(json.dumps({{"load": found, "dispose": {{}}}}.get(step["op"], {{"unsupported": True}})))
    print('{last_line}', flush=True)
"#
    );
    fs::write(folder.path().join("subject.py"), program).unwrap();
    let subject = Subject::exec(&format!("python3 \"{}\"", folder.path().join("subject.py").display()));
    let check = Check::new(subject).profile(Profile::parent_first()).strict(true);
    let report = check.replay(vec![scenario(vec![Step::load(0, "p.A")])]).unwrap();
    assert_eq!(report.rule(CLOSE_RULE).unwrap().status, status, "{report}");
}
