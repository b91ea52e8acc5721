//! What the test for each rule says.

use serde::{Deserialize, Serialize};

use crate::profile::Capability;
use crate::report::{Counterexample, Report, RuleResult, Standing, Status, printable, terminal};
use crate::rules::{self, Level, Rule};

/// How one rule's test ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Held,
    Failed(String),
    /// A broken `should`, in a check that is not strict: in one line, and in full.
    Warning {
        summary: String,
        text: String,
    },
    /// It was skipped, not exercised or accepted, for this reason.
    Ignored(String),
}

/// The outcome of each of `rules`. If the run is not to be trusted, one of them fails and none has held.
pub fn outcomes(result: &Result<Report, String>, rules: &[&Rule]) -> Vec<Outcome> {
    let (mut outcomes, trouble) = match result {
        Ok(report) => (rules.iter().map(|rule| outcome_among(report, rule, rules)).collect(), trouble(report)),
        Err(error) => (vec![Outcome::Held; rules.len()], Some(error.clone())),
    };
    if let Some(trouble) = trouble
        && !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Failed(_)))
    {
        for outcome in outcomes.iter_mut().filter(|outcome| **outcome == Outcome::Held) {
            *outcome = Outcome::Ignored("could not check".into());
        }
        if let Some(first) = outcomes.first_mut() {
            *first = Outcome::Failed(format!("could not check: {}", printable(&trouble)));
        }
    }
    outcomes
}

fn trouble(report: &Report) -> Option<String> {
    let gaps: Vec<_> = report.gaps().cloned().collect();
    if gaps.is_empty() {
        (report.exit_code() == 2).then(|| "no rule was exercised".into())
    } else {
        Some(gaps.join("\n"))
    }
}

/// A filter may leave out the test of the cause that breaks `rule`. Then the test of `rule` fails in its place.
fn outcome_among(report: &Report, rule: &Rule, rules: &[&Rule]) -> Outcome {
    let own = outcome(report, rule);
    let is_left_out = |result: &&RuleResult| rules.iter().all(|rule| rule.id != result.id);
    let breaks = |found: &Counterexample| found.accepted.is_none() && found.also.iter().any(|id| id == rule.id);
    let mut failing = report.rules.iter().filter(is_left_out).filter(|result| report.fails_on(result));
    let cause = failing.find(|result| result.findings().any(breaks)).and_then(|result| rules::find(&result.id).ok());
    match cause {
        Some(cause) if (report.strict || rule.level == Level::Must) && !matches!(own, Outcome::Failed(_)) => {
            outcome(report, cause)
        }
        _ => own,
    }
}

fn outcome(report: &Report, rule: &Rule) -> Outcome {
    if report.stale.iter().any(|stale| stale == rule.id) {
        return Outcome::Failed("the baseline's witness for this rule now passes; remove its entry".into());
    }
    let Some(result) = report.rule(rule.id) else { return Outcome::Ignored("not selected".into()) };
    let in_full = || {
        let open = result.findings().filter(|found| found.accepted.is_none());
        let unsaved = report.unsaved.iter().map(|why| format!("It was not saved: {}\n", printable(why)));
        open.map(|found| finding(report, rule, result, found)).chain(unsaved).collect::<Vec<_>>().join("\n")
    };
    match &result.counterexample {
        Some(_) if report.fails_on(result) => Outcome::Failed(in_full()),
        Some(Counterexample { accepted: Some(reason), .. }) => {
            Outcome::Ignored(format!("broken, and accepted: {}", one_line(reason)))
        }
        Some(Counterexample { expected, observed, .. }) => Outcome::Warning {
            summary: format!("expected {:.100}; observed {:.100}", one_line(expected), one_line(observed)),
            text: in_full(),
        },
        None if result.status == Status::Passed => Outcome::Held,
        None => Outcome::Ignored(result.reason.as_deref().map_or("not exercised".into(), with_remedies)),
    }
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

fn finding(report: &Report, rule: &Rule, result: &RuleResult, found: &Counterexample) -> String {
    let text = terminal::finding(result, found, Standing::of_finding(report, result, found));
    // A finding that says what to declare has its remedy already, and a user's rule has none.
    if found.declare.is_some() || rule.fix.is_empty() { text } else { format!("{text}  usual cause {}\n", rule.fix) }
}

/// Adds to "needs a, b" what would bring each of them.
fn with_remedies(reason: &str) -> String {
    let Some(needs) = reason.strip_prefix("needs ") else { return reason.to_owned() };
    let explained = needs.split(", ").map(|name| {
        let capability = enumset::EnumSet::<Capability>::all().iter().find(|each| each.to_string() == name);
        format!("{name} ({})", capability.map_or(OF_THE_LOADER, remedy))
    });
    format!("needs {}", explained.collect::<Vec<_>>().join(", "))
}

const OF_THE_LOADER: &str = "the loader lacks it, or its profile says so";

fn remedy(capability: Capability) -> &'static str {
    use Capability as C;
    match capability {
        C::ApplicationLoader => "`Adapter::application_loader`",
        C::ForName => "`Adapter::for_name`",
        C::FindLoaded => "`Adapter::find_loaded`",
        C::Define => "`Adapter::define`",
        C::Run => "`Adapter::run`",
        C::Cast => "`Adapter::is_assignable`",
        C::PackageAttributes | C::Sealing | C::CodeSource => "`Adapter::origin`",
        C::Resources => "`Adapter::resources`",
        C::ResourceUrls => "`Adapter::resource_stream`",
        C::AddEntry => "`Adapter::add_entry`",
        C::Close => "`Adapter::close`",
        C::Descriptors => "`Adapter::close`, on a system with /proc",
        C::Collect => "`Adapter::watch`",
        C::Races | C::LockOwners => "an adapter and a `Loader` that are `Sync`, and a `Class` that is `Send`",
        C::Imports | C::OwnedPackages => "a profile by which a package has one owner",
        C::Http | C::Parallel | C::MeantParallel => "declare it with `Profile::with`",
        C::HiddenNames => "a profile that hides something",
        C::Jvm | C::JavaApi | C::Signers | C::Modules | C::NamedModules => "only for Java subjects",
        C::UnicodeFiles | C::CaseSensitiveFiles => "another file system",
        _ => OF_THE_LOADER,
    }
}
