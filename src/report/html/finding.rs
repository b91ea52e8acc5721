//! One finding on the page.

use maud::{Markup, html};

use super::graph;
use super::text::{badge, prose};
use crate::history::Moment;
use crate::report::data::{Counterexample, Report, RuleResult};
use crate::report::describe::{self, printable};
use crate::report::standing::Standing;
use crate::report::terminal;
use crate::rules;

pub fn render(run: &Report, result: &RuleResult, found: &Counterexample) -> Markup {
    let rule = rules::find(&result.id).ok();
    html! {
        article.card.finding {
            h3 {
                (badge(Standing::of_finding(run, result, found)))
                code { (printable(&result.id)) } span.level { (result.level) }
            }
            @if let Some(statement) = result.statement() { p.lead { (prose(&printable(statement))) } }
            @if let Some(reason) = &found.accepted { p.note { "Accepted: " (printable(reason)) } }
            @if let Some(rate) = found.flaky { p.note { "It comes and goes: " (terminal::recurrence(rate)) "." } }
            div.columns {
                (graph::render(found))
                div { (scenario(found)) (contrast(found)) }
            }
            (threads(found))
            (same_cause(found))
            @if let Some(rule) = rule {
                dl.advice {
                    dt { "Why it matters" } dd { (prose(rule.stakes)) }
                    dt { "Usual cause and fix" } dd { (prose(rule.fix)) }
                    dt { "Ground" } dd { (prose(&result.grounds().unwrap_or_default())) }
                }
            }
            (again(found))
        }
    }
}

fn scenario(found: &Counterexample) -> Markup {
    let files = describe::files(&found.content);
    html! {
        @if !files.is_empty() {
            h4 { "Files" }
            ul.files { @for line in &files { li { (printable(line)) } } }
        }
        h4 { "Steps" }
        ol.steps {
            @for (position, step) in terminal::steps(found).iter().enumerate() {
                @let guilty = position + 1 == found.step;
                li.failed[guilty] { (printable(step)) @if guilty { " " span.badge.failed { "fails" } } }
            }
        }
    }
}

fn contrast(found: &Counterexample) -> Markup {
    html! {
        dl.contrast {
            div.passed { dt { "Expected" } dd { (printable(&found.expected)) } }
            div.failed { dt { "Observed" } dd { (printable(&found.observed)) } }
            @if let Some(stock) = &found.stock {
                div.skipped { dt { "Stock URLClassLoader" } dd { (printable(stock)) } }
            }
        }
    }
}

fn threads(found: &Counterexample) -> Markup {
    let (count, moments) = terminal::timeline(found);
    html! {
        @if !moments.is_empty() {
            h4 { "Threads, from first to last" }
            div.scrolls { table.timeline {
                thead { tr { @for number in 1..=count { th { "thread " (number) } } } }
                tbody { @for (thread, moment, text) in &moments {
                    @let waits = matches!(moment, Moment::Paused | Moment::Blocked);
                    tr { @for column in 0..count {
                        td { @if column == *thread { span.moment.warning[waits] { (printable(text)) } } }
                    } }
                } }
            } }
        }
        @for (title, text) in [("Stack", &found.stack), ("What the loader printed", &found.printed)] {
            @if let Some(text) = text { details open { summary { (title) } pre { (printable(text)) } } }
        }
        @for stuck in &found.stuck {
            details open {
                summary { (printable(&format!("{} waits for {}, held by {}", stuck.thread, stuck.lock, stuck.owner))) }
                pre { @for frame in &stuck.stack { "at " (printable(frame)) "\n" } }
            }
        }
    }
}

fn same_cause(found: &Counterexample) -> Markup {
    html! {
        @if !found.also.is_empty() {
            h4 { "It also breaks" }
            p { @for rule in &found.also { code { (printable(rule)) } " " } }
        }
        @if !found.variants.is_empty() {
            h4 { "It also shows with" }
            ul.files { @for variant in &found.variants { li { (printable(&terminal::variant(variant))) } } }
        }
    }
}

/// The ways to see the finding again.
fn again(found: &Counterexample) -> Markup {
    let place = |path: &Option<std::path::PathBuf>| {
        html! { @if let Some(path) = path { " " span.quiet { (printable(&path.to_string_lossy())) } } }
    };
    html! {
        @if let Some(text) = &found.reproducer {
            details { summary { "Reproducer" (place(&found.repro)) } pre.whole { (printable(text)) } }
        }
        details { summary { "Scenario" (place(&found.scenario)) } pre.whole { (printable(&found.content.to_toml())) } }
        @if let Some(command) = &found.replay {
            details { summary { "Replay command" } pre.whole { (printable(command)) } }
        }
    }
}
