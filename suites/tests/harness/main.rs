//! What an implementer sees of `conformance!`.
//!
//! With `TROUBLE` set, this program is an implementer's test target. Without, it tests itself as one.

mod vm;

use std::path::Path;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};
use loadercheck::scenario::Scenario;

mod implementer {
    use std::time::Duration;

    fn variable(name: &str) -> String {
        std::env::var(name).unwrap_or_default()
    }

    loadercheck::conformance!(super::vm::Vm::new(variable("TROUBLE")), |check| {
        println!("nor is what the set-up prints");
        let check = check.timeout(Duration::from_secs(1)).jobs(1);
        match &*variable("SETTING") {
            "strict" => check.strict(true),
            "isolated" => check.isolated(),
            "in-process" => check.in_process(),
            _ => check,
        }
    });

    pub fn run() -> std::process::ExitCode {
        main()
    }
}

/// One run of the implementer's tests.
struct Run {
    folder: tempfile::TempDir,
    code: Option<i32>,
    printed: String,
}

fn command(folder: &Path, trouble: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.current_dir(folder).env_remove("NEXTEST").env("TROUBLE", trouble).env("LOADERCHECK_CASES", "416");
    command
}

impl Run {
    fn new(trouble: &str, setting: &str, arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = command(folder.path(), trouble).env("SETTING", setting).args(arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { folder, code: output.status.code(), printed }
    }

    /// What the line of a rule's test ends with.
    fn outcome(&self, rule: &str) -> &str {
        let line = self.printed.lines().find(|line| line.starts_with(&format!("test {rule} ")));
        line.and_then(|line| line.split_once("... ")).unwrap_or_else(|| panic!("{}", self.printed)).1
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        assert!(self.printed.contains(text), "no {text:?} in:\n{}", self.printed);
        self
    }

    /// Sees that `rule` fails and no other does, and gives the saved scenario.
    #[track_caller]
    fn fails_only(&self, rule: &str) -> Scenario {
        assert_eq!((self.code, self.outcome(rule)), (Some(101), "FAILED"), "{}", self.printed);
        self.shows(" passed; 1 failed;");
        self.scenarios().remove(0)
    }

    /// The scenario of each finding that is shown, whose reproducer is saved and not printed.
    fn scenarios(&self) -> Vec<Scenario> {
        assert!(!self.printed.contains("#[test]"));
        let read = |reproducer: &str| {
            let reproducer = self.folder.path().join(reproducer);
            assert!(std::fs::read_to_string(&reproducer).unwrap().contains("#[test]"));
            Scenario::read(&reproducer.with_file_name("scenario.toml")).unwrap()
        };
        self.printed.lines().filter_map(|line| line.strip_prefix("  reproducer  ")).map(read).collect()
    }
}

fn size(scenario: &Scenario) -> (usize, usize, usize) {
    (scenario.loaders.len(), scenario.class_count(), scenario.steps.len())
}

fn a_sound_adapter_passes_wherever_it_runs() {
    for (trouble, setting) in
        [("none", "strict"), ("has-no-marks", "strict"), ("none", "isolated"), ("none", "in-process")]
    {
        let run = Run::new(trouble, setting, &[]);
        assert_eq!((run.code, run.outcome("concurrency/no-deadlock")), (Some(0), "ok"), "{}", run.printed);
    }
}

fn an_abort_or_an_overflow_is_a_shrunk_finding() {
    for (trouble, observed) in [("aborts", "SIGABRT"), ("overflows", "overflowed its stack")] {
        let run = Run::new(trouble, "", &[]);
        assert_eq!(size(&run.shows(observed).fails_only("lifecycle/never-crashes")), (1, 1, 1));
    }
}

fn a_panic_has_its_place_and_the_usual_cause() {
    let line = include_str!("vm.rs").lines().position(|line| line.contains("no such tag")).unwrap() + 1;
    let cause = loadercheck::RULES.iter().find(|rule| rule.id == "lifecycle/never-crashes").unwrap().fix;
    for setting in ["", "in-process"] {
        let run = Run::new("panics", setting, &[]);
        run.shows(&format!("it panicked at suites/tests/harness/vm.rs:{line}:")).shows(&format!("usual cause {cause}"));
        run.fails_only("lifecycle/never-crashes");
        Run::new("panics-at-start", setting, &[])
            .shows("making the adapter: it panicked at suites/tests/harness/vm.rs:");
    }
}

/// Nearly every step of the search goes wrong, in whatever way the earlier scenarios have prepared.
fn a_global_cache_is_charged_only_to_the_rules_against_sharing() {
    let run = Run::new("caches-globally", "", &[]);
    let failed: Vec<_> =
        run.printed.lines().filter_map(|line| line.strip_prefix("FAILED ")?.split(' ').next()).collect();
    let is_about_sharing = |rule: &&str| rule.ends_with("-invisible") || *rule == "identity/siblings-distinct";
    assert!(failed.contains(&"identity/siblings-distinct") && failed.iter().all(is_about_sharing), "{}", run.printed);
    assert!(run.scenarios().iter().all(|scenario| size(scenario) == (2, 1, 2)), "{}", run.printed);
}

fn a_deadlock_at_a_supertype_is_forced_and_named() {
    let run = Run::new("deadlocks", "", &["concurrency/"]);
    let scenario = run.fails_only("concurrency/no-deadlock");
    assert!(scenario.steps.len() == 1 && scenario.to_toml().contains("pause = \"supertype\""), "{}", run.printed);
}

fn a_broken_should_is_shown_and_counted() {
    let run = Run::new("fails-to-close", "", &["lifecycle/"]);
    assert_eq!(run.code, Some(0));
    assert!(run.outcome("lifecycle/close-does-not-throw").contains("observed java.io.IOException: stuck"));
    run.shows("WARNING lifecycle/close-does-not-throw").shows("warning: 1 of the ");
    Run::new("fails-to-close", "strict", &["lifecycle/"]).fails_only("lifecycle/close-does-not-throw");
}

fn a_skip_names_the_method_that_would_lift_it() {
    let run = Run::new("none", "", &[]);
    assert!(run.outcome("identity/casts-follow-identity").contains("needs cast (`Adapter::is_assignable`)"));
    for rule in ["resources/stream-agrees", "resources/url-opens"] {
        assert!(run.outcome(rule).contains("`Adapter::resource_stream`"));
    }
}

fn a_rule_fails_in_place_of_a_cause_that_is_filtered_out() {
    let run = Run::new("caches-globally", "", &["delegation/sibling-invisible"]);
    run.shows("FAILED delegation/child-invisible").fails_only("delegation/sibling-invisible");
}

fn streams_are_judged_once_an_adapter_has_them() {
    assert_eq!(Run::new("streams-the-first", "", &["resources/"]).outcome("resources/stream-agrees"), "ok");
    Run::new("streams-the-last", "", &["resources/"]).fails_only("resources/stream-agrees");
    assert_eq!(Run::new("cannot-read", "", &["resources/"]).code, Some(101));
}

/// Calls the program as nextest does: twice for the list, and then once for each test.
fn under_nextest_only_what_held_passes_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let call = |arguments: &[&str]| {
        let output = command(folder.path(), "fails-to-close").env("NEXTEST", "1").args(arguments).output().unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    };
    let (all, ignored) = (call(&["--list", "--format", "terse"]).1, call(&["--list", "--ignored"]).1);
    assert!(ignored.contains("identity/casts-follow-identity: test") && !ignored.contains("close-does-not-throw"));
    let mut names = all.lines().filter_map(|line| line.strip_suffix(": test"));
    let warning = names.find(|name| name.contains("close-does-not-throw")).unwrap();
    assert_eq!(
        warning,
        "warning: lifecycle/close-does-not-throw is broken: expected `close` returns; observed java.io.IOException: stuck"
    );
    // A second check would save the finding again.
    std::fs::remove_dir_all(folder.path().join("loadercheck-out")).unwrap();
    let (passed, printed) = call(&["--exact", warning]);
    assert!(passed && printed.contains("WARNING lifecycle/close-does-not-throw"), "{printed}");
    assert!(call(&["--exact", "delegation/finds-own-classes"]).1.contains("ok. 1 passed"));
    assert!(!call(&["--exact", "identity/casts-follow-identity", "--ignored"]).0);
    assert!(!folder.path().join("loadercheck-out").exists());
}

macro_rules! trials {
    ($($test:ident),+ $(,)?) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        }).with_ignored_flag(!cfg!(unix))),+]
    };
}

fn main() -> ExitCode {
    if std::env::var_os("TROUBLE").is_some() {
        return implementer::run();
    }
    let trials = trials![
        a_sound_adapter_passes_wherever_it_runs,
        an_abort_or_an_overflow_is_a_shrunk_finding,
        a_panic_has_its_place_and_the_usual_cause,
        a_global_cache_is_charged_only_to_the_rules_against_sharing,
        a_deadlock_at_a_supertype_is_forced_and_named,
        a_broken_should_is_shown_and_counted,
        a_skip_names_the_method_that_would_lift_it,
        a_rule_fails_in_place_of_a_cause_that_is_filtered_out,
        streams_are_judged_once_an_adapter_has_them,
        under_nextest_only_what_held_passes_under_its_own_name,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
