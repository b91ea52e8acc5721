//! Reports as a Markdown summary, for the page of a CI job.

use std::fmt::Write as _;

use super::data::{Report, RuleResult};
use super::describe::printable;
use super::standing::{Standing, families, title};
use super::terminal;

/// GitHub drops a summary of more than 1 MiB.
const MAX_DETAILS_BYTES: usize = 500_000;

/// `text` on one line, with nothing that Markdown, HTML or GitHub would act on.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".to_owned(),
        _ if "\\`*_[]<>|~&$#!@:".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", printable(text.trim_end()))
}

fn table(out: &mut String, header: &[String], rows: impl Iterator<Item = Vec<String>>) {
    let _ = writeln!(out, "\n| {} |\n|{}", header.join(" | "), "---|".repeat(header.len()));
    rows.for_each(|row| _ = writeln!(out, "| {} |", row.join(" | ")));
}

/// The whole summary.
pub fn render(report: &Report) -> String {
    let mut out = format!("## loadercheck: {}\n", terminal::verdict(report));
    if report.runs().len() > 1 {
        comparison(&mut out, report);
    }
    report.runs().iter().for_each(|run| summary(&mut out, run));
    out
}

/// The rules that some run breaks, side by side.
fn comparison(out: &mut String, report: &Report) {
    let titles = report.runs().iter().map(|run| plain(&title(run)));
    let row = |result: &RuleResult| {
        let word = |run: &Report| run.rule(&result.id).map_or("not selected", |own| Standing::of(run, own).word());
        [plain(&result.id)].into_iter().chain(report.runs().iter().map(|run| word(run).to_owned())).collect()
    };
    if report.failed().next().is_some() {
        table(out, &["Rule".to_owned()].into_iter().chain(titles).collect::<Vec<_>>(), report.failed().map(row));
    }
}

fn summary(out: &mut String, run: &Report) {
    let _ =
        writeln!(out, "\n### {}\n\nJudged as {}. {}.", plain(&title(run)), plain(&run.profile), terminal::totals(run));
    let met: Vec<_> = Standing::ALL.into_iter().filter(|standing| standing.count(run, &run.rules) > 0).collect();
    let header: Vec<_> = ["family"].into_iter().chain(met.iter().map(|each| each.word())).map(String::from).collect();
    let row = |(family, results): (&str, &[RuleResult])| {
        let counts = met.iter().map(|standing| standing.count(run, results));
        [plain(family)]
            .into_iter()
            .chain(counts.map(|count| if count > 0 { count.to_string() } else { String::new() }))
            .collect()
    };
    table(out, &header, families(run).map(row));
    let stale = run.stale.iter().map(|rule| terminal::stale_note(rule));
    for note in run
        .notes
        .iter()
        .chain(run.gaps())
        .cloned()
        .chain(terminal::unreached(run))
        .chain(terminal::accounts(run))
        .chain(stale)
    {
        let _ = writeln!(out, "\n> {}", plain(&note));
    }
    for (result, found) in run.findings() {
        let standing = Standing::of_finding(run, result, found);
        let _ = writeln!(out, "\n#### {}: {}\n", plain(&result.id), standing.word());
        let details = fenced(&terminal::finding(result, found, standing));
        match &found.accepted {
            Some(reason) => _ = writeln!(out, "Reason: {}", plain(reason)),
            None if out.len() + details.len() > MAX_DETAILS_BYTES => out.push_str("See the full report.\n"),
            None => out.push_str(&details),
        }
    }
}
