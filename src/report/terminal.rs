//! Reports as plain text.

use std::fmt::Write as _;

use super::causes::Variant;
use super::data::{Counterexample, Rate, Report, RuleResult, Status};
use super::describe::{self, printable};
use super::standing::{Standing, families, tally};
use crate::history::{Event, Moment};
use crate::scenario::Step;

const LABEL_WIDTH: usize = 12;
const SHOWN_VARIANTS: usize = 8;
const STACK_FRAMES: usize = 12;

/// A labelled block of lines.
fn block(out: &mut String, label: &str, lines: impl IntoIterator<Item = String>) {
    for (position, line) in
        lines.into_iter().flat_map(|text| text.lines().map(printable).collect::<Vec<_>>()).enumerate()
    {
        let label = if position == 0 { label } else { "" };
        let _ = writeln!(out, "  {label:LABEL_WIDTH$}{}", line.trim_end());
    }
}

/// One finding in full.
pub fn finding(result: &RuleResult, found: &Counterexample, standing: Standing) -> String {
    let scenario = &found.content;
    let mut out = format!("{} {} ({})", standing.word().to_uppercase(), printable(&result.id), result.level);
    if let Some(line) = &found.declare {
        let advice = format!(": {}. If that is on purpose, declare it: [capabilities] {line}", found.observed);
        return out + &printable(&advice).replace('\n', " ") + "\n";
    }
    out.push('\n');
    result.statement().iter().for_each(|statement| _ = writeln!(out, "  {}\n", printable(statement)));
    block(&mut out, "loaders", describe::loader_tree(scenario));
    block(&mut out, "files", describe::files(scenario));
    let numbered = |(position, step)| {
        format!("{}. {step}{}", position + 1, if position + 1 == found.step { "   <-- fails" } else { "" })
    };
    block(&mut out, "steps", steps(found).into_iter().enumerate().map(numbered));
    block(&mut out, "threads", interleaving(found));
    block(&mut out, "expected", [found.expected.clone()]);
    block(&mut out, "observed", [found.observed.clone()]);
    block(&mut out, "stack", found.stack.clone());
    block(&mut out, "printed", found.printed.clone());
    for stuck in &found.stuck {
        block(
            &mut out,
            &printable(&stuck.thread).replace('\n', " "),
            stuck.stack.iter().take(STACK_FRAMES).map(|frame| format!("at {frame}")),
        );
    }
    block(&mut out, "stock", found.stock.iter().map(|stock| format!("URLClassLoader gives {stock}")));
    block(&mut out, "flaky", found.flaky.map(recurrence));
    block(&mut out, "also breaks", found.also.chunks(3).map(|rules| rules.join(", ")));
    let more = found.variants.len().checked_sub(SHOWN_VARIANTS + 1).map(|more| format!("and {} more", more + 1));
    block(&mut out, "also with", found.variants.iter().take(SHOWN_VARIANTS).map(variant).chain(more));
    block(&mut out, "ground", result.grounds());
    block(&mut out, "replay", found.replay.clone());
    block(&mut out, "reproducer", found.repro.iter().map(|path| path.display().to_string()));
    out
}

pub(super) fn recurrence(Rate { failed, runs }: Rate) -> String {
    match failed {
        0 => format!("seen once, and in none of {runs} further runs"),
        _ => format!("it showed in {failed} of {runs} further runs"),
    }
}

/// Its files and its steps, with what came of them.
pub(super) fn variant(Variant { content, observed, .. }: &Variant) -> String {
    let steps = content.steps.iter().map(|step| describe::step(content, step));
    let parts: Vec<_> = describe::files(content).into_iter().chain(steps).collect();
    let cut =
        |text: &str, most: usize| format!("{text:.most$}{}", if text.chars().count() > most { "..." } else { "" });
    format!("{}: {}", cut(&parts.join("; "), 200), cut(observed.lines().next().unwrap_or_default(), 100))
}

/// The finding's steps, with the closing of the loaders if that is what failed.
pub(super) fn steps(found: &Counterexample) -> Vec<String> {
    let steps = found.content.steps.iter().map(|step| describe::step(&found.content, step));
    steps.chain((found.step > found.content.steps.len()).then(|| "close the loaders".into())).collect()
}

/// The number of threads in a forced race, and what they did in order.
pub(super) fn timeline(found: &Counterexample) -> (usize, Vec<(usize, Moment, String)>) {
    match found.content.steps.get(found.step.wrapping_sub(1)) {
        Some(Step::Race { threads }) if !found.content.has_unforced_race() => {
            let told =
                |&Event(thread, moment): &Event| Some((thread, moment, describe::moment(threads.get(thread)?, moment)));
            (threads.len(), found.events.iter().filter_map(told).collect())
        }
        _ => (0, Vec::new()),
    }
}

/// A column for each thread, and a row for each thing that one of them did.
fn interleaving(found: &Counterexample) -> Vec<String> {
    let (threads, cells) = timeline(found);
    let Some(width) = cells.iter().map(|(.., text)| text.chars().count() + 3).max() else { return Vec::new() };
    let header = (1..=threads).map(|number| format!("{:width$}", format!("thread {number}"))).collect();
    std::iter::once(header).chain(cells.iter().map(|(thread, _, text)| " ".repeat(thread * width) + text)).collect()
}

/// Every open cause, the most serious first, and then a line for each family.
pub fn render(report: &Report) -> String {
    let mut out = String::new();
    for (result, found) in report.findings().into_iter().filter(|(_, found)| found.accepted.is_none()) {
        let _ = writeln!(out, "{}", finding(result, found, Standing::of_finding(report, result, found)));
    }
    for part in report.runs() {
        if let Some(conflicts) = &part.conflicts {
            out.push_str("What this order does to the jars, which is not the loader's fault:\n");
            conflicts.lines().iter().for_each(|line| _ = writeln!(out, "  {}", printable(line).replace('\n', " ")));
            out.push('\n');
        }
        summary(&mut out, part);
    }
    out
}

fn summary(out: &mut String, report: &Report) {
    let _ = writeln!(out, "{} on Java {}: {}", printable(&report.subject), report.release, printable(&report.profile));
    for (family, results) in families(report) {
        let _ = writeln!(out, "  {:13}{}", printable(family), tally(report, results));
    }
    let mut needs: Vec<_> = report
        .rules
        .iter()
        .filter_map(|rule| rule.reason.as_deref()?.strip_prefix("needs "))
        .flat_map(|list| list.split(", "))
        .collect();
    needs.sort_unstable();
    needs.dedup();
    let mut notes: Vec<_> = report.notes.clone();
    notes.extend((!needs.is_empty()).then(|| format!("Skipped for lack of: {}.", needs.join(", "))));
    notes.extend(hidden_note(report));
    notes.extend(unreached(report));
    for (result, found) in report.findings() {
        let note = match &found.accepted {
            Some(reason) => format!("accepted: {}. {reason}", result.id),
            None if report.fails_on(result) => format!("failed: {}", result.id),
            None => format!("warning: {} is only a `should`; --strict would count it", result.id),
        };
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    notes.extend(accounts(report));
    notes.extend(report.stale.iter().map(|rule| stale_note(rule)));
    notes.extend(report.gaps().cloned());
    notes.iter().for_each(|note| _ = writeln!(out, "{}", printable(note)));
    let _ = writeln!(out, "{}: {}", verdict(report), totals(report));
}

/// A line for each method of the loader that did not run in full.
pub(super) fn unreached(report: &Report) -> Vec<String> {
    match report.unreached.as_deref() {
        Some([]) => vec!["Every line of the loader ran.".to_owned()],
        methods => methods.into_iter().flatten().map(|method| format!("never ran: {method}")).collect(),
    }
}

fn hidden_note(report: &Report) -> Option<String> {
    let hidden =
        report.rules.iter().filter(|rule| rule.status == Status::NotExercised && !rule.explained_by.is_empty());
    let ids: Vec<_> = hidden.map(|rule| rule.id.as_str()).collect();
    let more = if ids.len() > 3 { format!(" and {} more", ids.len() - 3) } else { String::new() };
    (!ids.is_empty())
        .then(|| format!("Hidden by the findings of other rules: {}{more}.", ids[..ids.len().min(3)].join(", ")))
}

/// What became of the violations, if there were any.
pub(super) fn accounts(report: &Report) -> Option<String> {
    let parts = report.violations.parts().into_iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts.map(|(count, word)| format!("{count} {word}")).collect();
    (!parts.is_empty()).then(|| format!("{} violation(s): {}.", report.violations.seen, parts.join(", ")))
}

pub(super) fn stale_note(rule: &str) -> String {
    format!("stale: the baseline's witness for {rule} now passes; remove its entry")
}

pub(super) fn verdict(report: &Report) -> &'static str {
    match report.exit_code() {
        0 => "ok",
        1 => "FAILED",
        _ if report.gaps().next().is_some() => "INCOMPLETE",
        _ => "nothing was exercised",
    }
}

pub(super) fn totals(Report { scenarios, operations, unjudged, seconds, seed, shards, .. }: &Report) -> String {
    let counted = |count: &u64, noun| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
    let seeds: std::collections::BTreeSet<_> = shards.iter().map(|share| share.seed).chain([*seed]).collect();
    let seeds: Vec<_> = seeds.iter().map(u64::to_string).collect();
    let seeds = format!("{} {}", if seeds.len() == 1 { "seed" } else { "seeds" }, seeds.join(", "));
    let mut text =
        format!("{}, {} in {seconds:.1} s, {seeds}", counted(scenarios, "scenario"), counted(operations, "operation"));
    if !unjudged.is_empty() {
        let share = 100.0 * unjudged.values().map(|&steps| steps as f64).sum::<f64>() / (*operations).max(1) as f64;
        let _ = write!(text, "; the model left {share:.1}% of the operations unjudged");
    }
    text
}

impl std::fmt::Display for Report {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&render(self))
    }
}

/// Its finding in full, or else its status.
impl std::fmt::Display for RuleResult {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.counterexample {
            Some(found) => formatter.write_str(&finding(self, found, Standing::Failed)),
            None => write!(formatter, "{}: {}", printable(&self.id), Standing::from(self.status).word()),
        }
    }
}
