//! The tables of results: one for each family, with a column for each run.

use maud::{Markup, html};

use super::text::{anchor, badge, breakable, prose};
use crate::report::data::{Report, RuleResult};
use crate::report::describe::printable;
use crate::report::standing::{Standing, families, tally, title};

pub fn render(report: &Report) -> Markup {
    let runs = report.runs();
    let most = runs.iter().flat_map(|run| &run.rules).map(|result| result.exercised).max().unwrap_or(0);
    html! {
        h2 { "Results by family" }
        p.quiet { "Each number counts the scenarios that put the rule to the test. The bars are logarithmic." }
        @for (family, results) in families(report) {
            // Where some family has a finding, those without one start closed.
            @let is_broken = |result: &RuleResult| result.counterexample.is_some();
            details.card.family open[results.iter().any(is_broken) || !report.rules.iter().any(is_broken)] {
                summary {
                    h3 { (printable(family)) }
                    span.quiet { (tally(report, results)) }
                }
                div.scrolls {
                    table.results.compared[runs.len() > 1] {
                        thead { tr {
                            th { "Rule" }
                            @for run in runs {
                                th { @if runs.len() > 1 { (breakable(&title(run))) } @else { "Result" } }
                            }
                        } }
                        tbody { @for result in results { (row(runs, result, most)) } }
                    }
                }
            }
        }
    }
}

fn row(runs: &[Report], result: &RuleResult, most: u64) -> Markup {
    html! {
        tr {
            th scope="row" {
                code { (printable(&result.id)) } " " span.level { (result.level) }
                @if let Some(statement) = result.statement() { div.statement { (prose(&printable(statement))) } }
            }
            @for (position, run) in runs.iter().enumerate() {
                td { @match run.rule(&result.id) {
                    Some(own) => (cell(position, run, own, most)),
                    None => span.quiet { "not selected" },
                } }
            }
        }
    }
}

fn cell(position: usize, run: &Report, result: &RuleResult, most: u64) -> Markup {
    let (standing, scale) = (Standing::of(run, result), |count: u64| (count as f64).ln_1p());
    html! {
        div.outcome {
            @if let Some(cause) = run.causes.iter().position(|cause| cause.rule == result.id) {
                a href={ "#" (anchor(position, cause)) } { (badge(standing)) }
            } @else { (badge(standing)) }
            @if result.exercised > 0 { span.number { (result.exercised) } }
        }
        @if result.exercised > 0 {
            div.bar { span style=(format!("width:{:.0}%", 100.0 * scale(result.exercised) / scale(most))) {} }
        }
        @if let Some(reason) = &result.reason { div.statement { (printable(reason)) } }
    }
}
