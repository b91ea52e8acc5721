//! The suite as `cargo test` tests, one for each rule.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::report::{Report, Status};
use crate::rules::Rule;
use crate::run::Check;
use crate::subject::Subject;

/// Fewer than the command runs, since tests are usually built without optimisation.
const TEST_CASES: u64 = 2080;
const SERVE: &str = "--loadercheck-serve";

/// Defines `main` for a test target with `harness = false`: one test for each rule.
///
/// The first argument makes your [`Adapter`](crate::Adapter). The second, if given, adjusts the [`Check`].
///
/// ```no_run
/// use loadercheck::{Profile, Reference, reference::Order};
///
/// loadercheck::conformance!(Reference(Order::ChildFirst), |check| check.profile(Profile::child_first()));
/// ```
#[macro_export]
macro_rules! conformance {
    ($adapter:expr $(,)?) => {
        $crate::conformance!($adapter, |check| check);
    };
    ($adapter:expr, $adjust:expr $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            let adjust: fn($crate::Check) -> $crate::Check = $adjust;
            adjust($crate::Check::new($crate::subject!($adapter))).test()
        }

        // The standard harness would skip `main`, and pass with no test run. Only it compiles this.
        #[test]
        fn loadercheck_needs_its_own_harness() {
            panic!("set `harness = false` for this [[test]] in Cargo.toml");
        }
    };
}

impl Check {
    /// Runs the adapter in child processes of this test program, so that an abort, a stack
    /// overflow or an endless loop is a finding. Only for use with [`Check::test`].
    pub fn isolated(mut self) -> Self {
        if std::env::args().any(|argument| argument == SERVE) {
            std::process::exit(i32::from(self.subject.serve().is_err()));
        }
        let program = std::env::current_exe().unwrap_or_default();
        let command = format!(
            "{} {SERVE}",
            if cfg!(windows) {
                format!("\"{}\"", program.display())
            } else {
                format!("exec {}", shell_words::quote(&program.to_string_lossy()))
            }
        );
        self.subject = Subject { launcher: Subject::exec(&command).launcher, ..self.subject };
        self
    }

    /// Acts as a test harness, with the arguments of `cargo test` or nextest.
    ///
    /// `LOADERCHECK_SEED`, `LOADERCHECK_CASES` and `LOADERCHECK_WRITE_BASELINE` override the options.
    pub fn test(mut self) -> ExitCode {
        let arguments = Arguments::from_args();
        let is_wanted = |rule: &&&Rule| !arguments.is_filtered_out(&Trial::test(rule.id, || Ok(())));
        let rules = self.rules();
        let mut families: Vec<_> = rules.iter().filter(is_wanted).map(|rule| rule.family()).collect();
        families.dedup();
        // A filter narrows the scenarios, but each finding is charged to the same rule as without it.
        let share = if families.len() == 1 { TEST_CASES / 4 } else { TEST_CASES };
        self.write_baseline |=
            std::env::var_os("LOADERCHECK_WRITE_BASELINE").is_some_and(|value| !value.is_empty() && value != "0");
        self.focus = Some(families).filter(|families| !families.is_empty() && !self.write_baseline);
        self.out.get_or_insert_with(|| "loadercheck-out".into());
        let run = move || {
            self.seed = variable("LOADERCHECK_SEED")?.unwrap_or(self.seed);
            self.cases = variable("LOADERCHECK_CASES")?.or(self.cases).or(self.time.is_none().then_some(share));
            self.run().map_err(|error| crate::report::printable(&error.to_string()))
        };
        let report = Arc::new(LazyLock::new(run));
        let told = Arc::new(AtomicBool::new(false));
        let trial = |rule: &&'static Rule| {
            let (report, told, id) = (Arc::clone(&report), Arc::clone(&told), rule.id);
            Trial::ignorable_test(id, move || match &**report {
                Ok(report) => outcome(report, id),
                Err(_) if told.swap(true, Relaxed) => Ok(Completion::ignored_with("could not check")),
                Err(error) => Err(error.into()),
            })
        };
        libtest_mimic::run(&arguments, rules.iter().map(trial).collect()).exit_code()
    }
}

fn variable(name: &str) -> Result<Option<u64>, String> {
    std::env::var(name)
        .ok()
        .map(|value| value.parse().map_err(|_| format!("{name} must be a number, not {value:?}")))
        .transpose()
}

fn outcome(report: &Report, id: &str) -> Result<Completion, Failed> {
    if report.stale.iter().any(|stale| stale == id) {
        return Err("the baseline's witness for this rule now passes; remove its entry".into());
    }
    if report.exit_code() == 2 {
        return Err("no rule was exercised".into());
    }
    let Some(result) = report.rule(id) else { return Ok(Completion::ignored_with("not selected")) };
    match (&result.counterexample, result.status) {
        (Some(found), _) if report.fails_on(result) => {
            let test = found.reproducer.as_deref().filter(|text| text.contains("#[test]")).unwrap_or_default();
            Err(format!("{result}\n{}", crate::report::printable(test)).into())
        }
        (Some(found), _) => Ok(Completion::ignored_with(match &found.accepted {
            Some(reason) => format!("broken, and accepted: {}", crate::report::printable(reason)),
            None => {
                let saved = found.scenario.iter().map(|path| format!(": {}", path.display())).collect::<String>();
                format!("broken, but only a `should`, which `check.strict(true)` would count{saved}")
            }
        })),
        (None, Status::Passed) => Ok(Completion::Completed),
        (None, _) => Ok(Completion::ignored_with(result.reason.as_deref().unwrap_or("not exercised"))),
    }
}
