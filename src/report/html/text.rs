//! The small pieces that every part of the page uses.

use maud::{Markup, html};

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

/// The id of one cause of one run, by their positions.
pub fn anchor(run: usize, cause: usize) -> String {
    format!("run{}-cause{}", run + 1, cause + 1)
}
