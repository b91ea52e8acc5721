//! The small pieces that every part of the page uses.

use maud::{Markup, html};

use crate::report::data::RuleResult;
use crate::report::describe::printable;
use crate::report::standing::Standing;

/// Text in which backticks mark code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (position, part) in printable(text).split('`').enumerate() {
            @if position % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A class name that wraps between its parts.
pub fn breakable(name: &str) -> Markup {
    html! {
        @for part in printable(name).split_inclusive(['.', '$']) { (part) @if part.ends_with(['.', '$']) { wbr; } }
    }
}

/// The CSS class that gives a standing its colour.
pub fn tone(standing: Standing) -> String {
    standing.word().replace(' ', "-")
}

pub fn badge(standing: Standing) -> Markup {
    html! { span.badge.(tone(standing)) { (standing.word()) } }
}

/// The id of the findings of one rule in one run.
pub fn anchor(run: usize, result: &RuleResult) -> String {
    format!("run{}-{}", run + 1, result.id.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}
