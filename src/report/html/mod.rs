//! Reports as one HTML page, with no script and nothing to fetch.

mod conflicts;
mod finding;
mod graph;
mod results;
mod text;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::data::Report;
use super::describe::printable;
use super::standing::{Standing, title};
use super::terminal;
use text::{anchor, badge, breakable, prose};

/// Should escaping ever fail, the page can still run and load nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The whole page.
pub fn render(report: &Report) -> String {
    let (runs, verdict) = (report.runs(), terminal::verdict(report));
    let heading = if runs.len() > 1 { format!("{} runs compared", runs.len()) } else { printable(&report.subject) };
    let tone = ["passed", "failed", "warning"][usize::from(report.exit_code())];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (heading) ": " (verdict) " · loadercheck" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    p.product { "loadercheck · class loader conformance" }
                    h1 { (breakable(&heading)) " " span.badge.(tone) { (verdict) } }
                }
                main {
                    div.runs {
                        @for (position, run) in runs.iter().enumerate() { (overview(position, run, runs.len() > 1)) }
                    }
                    @if runs.len() > 1 { (results::render(report)) }
                    (findings(runs))
                    @for found in runs.iter().flat_map(|run| &run.conflicts) { (conflicts::render(found)) }
                    @if runs.len() == 1 { (results::render(report)) }
                }
            }
        }
    };
    page.into_string()
}

fn overview(position: usize, run: &Report, is_one_of_several: bool) -> Markup {
    let counts = Standing::ALL.map(|standing| (standing, standing.count(run, &run.rules)));
    let counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).collect();
    html! {
        section.card.run {
            @if is_one_of_several { h3 { (breakable(&title(run))) } }
            p.quiet { "Judged as " (printable(&run.profile)) ", on Java " (run.release) br; (terminal::totals(run)) }
            div.share aria-hidden="true" {
                @for (standing, count) in &counts { span.(text::tone(*standing)) style={ "flex-grow:" (count) } {} }
            }
            ul.counts {
                @for (standing, count) in &counts { li.(text::tone(*standing)) { b { (count) } " " (standing.word()) } }
            }
            @if run.failed().next().is_some() {
                ul.index {
                    @for (place, (result, found)) in run.findings().into_iter().enumerate() {
                        li {
                            (badge(Standing::of_finding(run, result, found)))
                            a href={ "#" (anchor(position, place)) } { code { (printable(&result.id)) } }
                        }
                    }
                }
            }
            @for rule in &run.stale { p.note.failed { (printable(&terminal::stale_note(rule))) } }
            @for gap in run.gaps() { p.note.failed { (printable(gap)) } }
            @for note in run.notes.iter().chain(&terminal::unreached(run)).chain(&terminal::accounts(run)) { p.note { (prose(note)) } }
        }
    }
}

fn findings(runs: &[Report]) -> Markup {
    html! {
        @for (position, run) in runs.iter().enumerate().filter(|(_, run)| run.failed().next().is_some()) {
            h2 { "Findings" @if runs.len() > 1 { " of " (printable(&title(run))) } }
            @for (place, (result, found)) in run.findings().into_iter().enumerate() {
                div id=(anchor(position, place)) { (finding::render(run, result, found)) }
            }
        }
    }
}
