//! Gets a violation to show again: as it was, with its race forced, by chance, or after other scenarios.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::trial::{Effort, Isolation, Runner};
use super::violation::Violation;
use crate::error::Result;
use crate::report::Rate;
use crate::scenario::{Class, Entry, Loader, Pause, Route, Scenario, Step};
use crate::shrink::{edited, up_to_step};

/// A failure that shows this many more times in a row is taken to show every time.
const REPEATS: usize = 5;
/// The runs in which a failure has to show again, or count as seen once.
const RATE_RUNS: usize = 192;
/// A failure that shows again less often than this cannot be shrunk.
pub const LEAST_RECURRENCES: u32 = 3;
/// The runs for a failure that costs a process each time.
const FATAL_RATE_RUNS: usize = 24;
/// With this many times the runs that a failure needs on average, it is missed once in 400.
const MARGIN: usize = 6;
const MAX_NAMESAKES: usize = 16;

/// The effort for a violation that shows every time.
pub fn steadily(violation: &Violation, isolation: Isolation) -> Effort {
    Effort { isolation, attempts: 1, repeats: if violation.kind.failure.is_fatal() { 0 } else { 2 } }
}

/// The effort for one that shows at `rate`.
pub fn patiently(rate: Rate, isolation: Isolation) -> Effort {
    let attempts = (MARGIN * rate.runs as usize).div_ceil(rate.failed.max(1) as usize);
    Effort { isolation, attempts: attempts.min(2 * RATE_RUNS), repeats: 0 }
}

/// The violation again, if it shows every time. A race that was left to chance is forced at each pause point in turn.
pub fn every_time(runner: &mut Runner<'_>, violation: &Violation, isolation: Isolation) -> Result<Option<Violation>> {
    let effort =
        Effort { isolation, attempts: 1, repeats: if violation.kind.failure.is_fatal() { 0 } else { REPEATS } };
    let scenario = up_to_guilty_step(violation);
    let unforced = scenario.has_unforced_race();
    let guilty = scenario.steps.get(violation.case.step);
    let is_race = matches!(guilty, Some(Step::Race { .. } | Step::Load { route: Route::Growing, .. }));
    let points = if unforced { &Pause::COMMON[..] } else { &[] };
    let forced = points.iter().flat_map(|&point| [false, true].map(|reversed| forced(&scenario, point, reversed)));
    // Later steps can tell the model what kind of loader it is judging.
    let mut as_it_was = vec![scenario.clone(), (*violation.scenario).clone()];
    as_it_was.dedup();
    // A race can fail several times in a row by chance.
    as_it_was.retain(|_| !(unforced && is_race));
    for candidate in forced.chain(as_it_was) {
        if let Some(again) = runner.find(candidate, effort, |seen| violation.is_repeated_by(seen))? {
            return Ok(Some(again));
        }
    }
    Ok(None)
}

/// A process may be seen to die some steps after the one that killed it, or before.
pub fn up_to_guilty_step(violation: &Violation) -> Scenario {
    let fatal = violation.kind.failure.is_fatal();
    up_to_step(&violation.scenario, if fatal { violation.scenario.steps.len() } else { violation.case.step })
}

/// A growing path cannot be forced, so it is left out to see whether the failure needs it.
fn forced(scenario: &Scenario, point: Pause, reversed: bool) -> Scenario {
    edited(scenario, |copy| {
        for step in &mut copy.steps {
            if let Step::Load { route: route @ Route::Growing, .. } = step {
                *route = Route::Direct;
            }
            if let Step::Race { threads } = step
                && threads.iter().all(|ask| ask.pause.is_none())
            {
                if reversed {
                    threads.reverse();
                }
                threads[0].pause = Some(point);
            }
        }
    })
}

/// How often the violation shows again, and one of the times that it does.
pub fn rate(runner: &mut Runner<'_>, violation: &Violation, isolation: Isolation) -> Result<(Rate, Option<Violation>)> {
    let runs = if violation.kind.failure.is_fatal() { FATAL_RATE_RUNS } else { RATE_RUNS };
    let scenario = Arc::new(up_to_guilty_step(violation));
    let mut again = runner.count(&scenario, isolation, runs, |seen| violation.is_repeated_by(seen))?;
    Ok((Rate { failed: again.len() as u32, runs: runs as u32 }, again.pop()))
}

/// The failure of `violations`, shown every time by a new copy of the subject once other scenarios come first: their own
/// a second time, one that defines one of the same names, or the `earlier` ones of the search, oldest first.
pub fn after_other_scenarios(
    runner: &mut Runner<'_>,
    violations: &[&Violation],
    earlier: &[&Scenario],
) -> Result<Option<Violation>> {
    let Some(last) = violations.last() else { return Ok(None) };
    let twice =
        violations.iter().map(|&violation| (after_closing(&violation.scenario, &violation.scenario), violation));
    let after_namesake = namesakes(last).map(|first| (after_closing(&first, &last.scenario), *last));
    let after = |count: usize| {
        let latest = earlier.iter().rev().take(count);
        (latest.fold((*last.scenario).clone(), |later, first| after_closing(first, &later)), *last)
    };
    let mut candidates: Vec<_> = twice.chain(after_namesake).chain([2, 8, 24, 64].map(after)).collect();
    candidates.dedup_by(|(one, _), (other, _)| one == other);
    let effort = Effort { isolation: Isolation::Isolated, attempts: 1, repeats: 3 };
    for (candidate, violation) in candidates {
        // State that breaks some other step does not explain this one.
        let step = candidate.steps.len() - violation.scenario.steps.len() + violation.case.step;
        let is_again = |seen: &Violation| {
            seen.kind.failure == violation.kind.failure && (seen.case.step == step || seen.kind.failure.is_fatal())
        };
        if let Some(found) = runner.find(candidate, effort, is_again)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// For each name that the step of `violation` needs, a loader like its first that defines a plain class of that name. What
/// left the state behind may lie too far back in the search to be run again.
fn namesakes(violation: &Violation) -> impl Iterator<Item = Scenario> {
    let (deviation, scenario) = (violation.deviation(), &violation.scenario);
    let touched = deviation.touched.iter().map(|(_, name)| name);
    let names: BTreeSet<_> = deviation.ask.iter().map(|ask| &ask.name).chain(touched).take(MAX_NAMESAKES).collect();
    names.into_iter().filter_map(|name| {
        let entry = Entry::new(scenario.entries.first()?.kind, [Class::new(name.clone())]);
        let loaders = vec![Loader::new(scenario.loaders.first()?.parent, [0])];
        Some(Scenario::new(loaders, vec![entry], vec![Step::load(0, name.clone())])).filter(Scenario::is_valid)
    })
}

/// `first` as a process ran it, closing included, and then `later`.
fn after_closing(first: &Scenario, later: &Scenario) -> Scenario {
    let closing = (0..first.loaders.len()).rev().map(|loader| Step::Dispose { loader });
    edited(first, |copy| copy.steps.extend(closing)).followed_by(later)
}
