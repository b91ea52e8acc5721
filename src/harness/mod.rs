//! The suite as `cargo test` tests, one for each rule.

mod nextest;
mod outcome;

use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Completion, Trial};

use outcome::{Outcome, outcomes};

use crate::rules::Rule;
use crate::run::Check;
use crate::subject::rust::claim_stdout;

/// Fewer than the command runs, since tests are usually built without optimisation.
const TEST_CASES: u64 = 2080;
const SERVE: &str = "--loadercheck-serve";

/// Defines `main` for a test target with `harness = false`: one test for each rule.
///
/// The first argument makes your [`Adapter`](crate::Adapter). The second, if given, adjusts the [`Check`].
/// On Unix the adapter runs in child processes, unless you call [`Check::in_process`].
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
            $crate::conformance_main(|| adjust($crate::Check::new($crate::subject!($adapter))))
        }

        // The standard harness would skip `main`, and pass with no test run. Only it compiles this.
        #[test]
        fn loadercheck_needs_its_own_harness() {
            panic!("set `harness = false` for this [[test]] in Cargo.toml");
        }
    };
}

/// The body of the `main` that [`conformance!`] defines.
#[doc(hidden)]
pub fn conformance_main(check: impl FnOnce() -> Check) -> ExitCode {
    // A child sets the check up too, since the adapter may rely on that. What it prints meanwhile is no greeting.
    if is_child() && claim_stdout().is_err() {
        return ExitCode::FAILURE;
    }
    let check = check();
    // Elsewhere, what an adapter prints cannot be kept out of the protocol.
    let isolate = cfg!(unix) && check.subject.rust.as_ref().is_some_and(|rust| !rust.is_placed);
    if isolate { check.isolated() } else { check }.test()
}

fn is_child() -> bool {
    std::env::args_os().any(|argument| argument == SERVE)
}

/// Shrinking an abort would leave a core file for every trial.
fn forbid_core_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
    }
}

impl Check {
    /// Runs the adapter in child processes of this test program, so that an abort, a stack overflow
    /// or an endless loop is a finding, and global state can be reset. Only for use with [`Check::test`].
    /// [`conformance!`] does this by default.
    pub fn isolated(mut self) -> Self {
        if is_child() {
            forbid_core_files();
            std::process::exit(i32::from(self.subject.serve().is_err()));
        }
        self.subject.place(Some(SERVE));
        self
    }

    /// Runs the adapter on threads of this process, where a debugger sees it and what it prints is shown.
    /// Only panics and hangs are then survived.
    pub fn in_process(mut self) -> Self {
        self.subject.place(None);
        self
    }

    /// Acts as a test harness, with the arguments of `cargo test` or nextest.
    ///
    /// `LOADERCHECK_SEED`, `LOADERCHECK_CASES` and `LOADERCHECK_WRITE_BASELINE` override the options.
    pub fn test(self) -> ExitCode {
        let arguments = Arguments::from_args();
        let rules = self.rules();
        if nextest::is_running() {
            self.test_for_nextest(&arguments, &rules)
        } else {
            self.test_for_cargo(&arguments, rules)
        }
    }

    fn test_for_cargo(self, arguments: &Arguments, rules: Vec<&'static Rule>) -> ExitCode {
        let is_wanted = |rule: &&Rule| !arguments.is_filtered_out(&Trial::test(rule.id, || Ok(())));
        let wanted: Vec<_> = rules.iter().copied().filter(is_wanted).collect();
        // The first test to need it runs the check, so that a listing runs nothing.
        let results = Arc::new(LazyLock::new(move || {
            wanted.iter().map(|rule| rule.id).zip(self.outcomes(&wanted)).collect::<Vec<_>>()
        }));
        let trial = |rule: &&'static Rule| {
            let (results, id) = (Arc::clone(&results), rule.id);
            Trial::ignorable_test(id, move || match results.iter().find(|(each, _)| *each == id) {
                Some((_, Outcome::Held)) => Ok(Completion::Completed),
                Some((_, Outcome::Failed(text))) => Err(text.into()),
                Some((_, Outcome::Warning { summary, .. })) => {
                    Ok(Completion::ignored_with(format!("BROKEN, but only a `should`: {summary}")))
                }
                Some((_, Outcome::Ignored(reason))) => Ok(Completion::ignored_with(reason)),
                None => Ok(Completion::ignored_with("not selected")),
            })
        };
        let conclusion = libtest_mimic::run(arguments, rules.iter().map(trial).collect());
        let warnings = LazyLock::get(&results).into_iter().flatten().filter_map(|(_, outcome)| match outcome {
            Outcome::Warning { text, .. } => Some(text.as_str()),
            _ => None,
        });
        if let warnings @ [_, ..] = &warnings.collect::<Vec<_>>()[..] {
            // Standard output may be JSON.
            eprintln!(
                "{}\nwarning: {} of the {} ignored are broken `should`s, which `.strict(true)` would fail\n",
                warnings.join("\n"),
                warnings.len(),
                conclusion.num_ignored
            );
        }
        conclusion.exit_code()
    }

    fn test_for_nextest(self, arguments: &Arguments, rules: &[&'static Rule]) -> ExitCode {
        let trial = |(rule, outcome): (&&Rule, Outcome)| {
            let (name, is_ignored) = (nextest::test_name(rule.id, &outcome), matches!(outcome, Outcome::Ignored(_)));
            let run = move || match outcome {
                Outcome::Held => Ok(()),
                Outcome::Failed(text) => Err(text.into()),
                Outcome::Warning { text, .. } => {
                    println!("{text}");
                    Ok(())
                }
                // It was asked for all the same, and must not read as passed.
                Outcome::Ignored(reason) => Err(format!("not checked: {reason}").into()),
            };
            Trial::test(name, run).with_ignored_flag(is_ignored)
        };
        let outcomes = nextest::shared(|| self.outcomes(rules));
        libtest_mimic::run(arguments, rules.iter().zip(outcomes).map(trial).collect()).exit_code()
    }

    /// Runs the check for the tests of `rules`.
    fn outcomes(mut self, rules: &[&'static Rule]) -> Vec<Outcome> {
        let mut families: Vec<_> = rules.iter().map(|rule| rule.family()).collect();
        families.dedup();
        // A filter narrows the scenarios, but each finding is charged to the same rule as without it.
        let share = if families.len() == 1 { TEST_CASES / 4 } else { TEST_CASES };
        self.write_baseline |=
            std::env::var_os("LOADERCHECK_WRITE_BASELINE").is_some_and(|value| !value.is_empty() && value != "0");
        self.focus = Some(families).filter(|families| !families.is_empty() && !self.write_baseline);
        self.out.get_or_insert_with(|| "loadercheck-out".into());
        let mut run = || {
            self.seed = variable("LOADERCHECK_SEED")?.unwrap_or(self.seed);
            self.cases = variable("LOADERCHECK_CASES")?.or(self.cases).or(self.time.is_none().then_some(share));
            self.run().map_err(|error| error.to_string())
        };
        outcomes(&run(), rules)
    }
}

fn variable(name: &str) -> Result<Option<u64>, String> {
    std::env::var(name)
        .ok()
        .map(|value| value.parse().map_err(|_| format!("{name} must be a number, not {value:?}")))
        .transpose()
}
