//! How the user's jars get in each other's way: a picture of which jar meets which, and the list behind it.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::report::{Conflicts, printable};

const ROW: usize = 30;
/// Where the lines start and end. The names stand on either side.
const COLUMNS: [usize; 2] = [350, 650];
const WIDTH: usize = 1_000;
const MAX_LINES: usize = 40;
const SORTS: [(&str, &str); 3] =
    [("failed", "types that cross"), ("warning", "split packages"), ("skipped", "classes that are hidden")];

pub fn render(conflicts: &Conflicts) -> Markup {
    html! {
        h2 { "What this order does to the jars" }
        section.card {
            p.quiet { "None of this is the loader's fault, and none of it fails the run." }
            (picture(conflicts))
            @for group in &conflicts.crossings {
                h4 { (printable(&format!("{}: in {} and in the parent's {}", group.package, group.own, group.parent))) }
                @for each in &group.types { p.note.failed { (printable(&each.words())) } }
            }
            @if let Some(line) = &conflicts.share {
                h4 { "To share those, have the loader follow this line of a profile" }
                pre.whole { (printable(line)) }
            }
            @for split in &conflicts.splits { p.note.warning { (printable(&split.words())) } }
            @for duplicate in &conflicts.duplicates {
                details.note { summary { (printable(&duplicate.words())) } code { (printable(&duplicate.classes.join(", "))) } }
            }
        }
    }
}

/// The jars that win are on the left, and those that they hide or clash with on the right.
fn picture(conflicts: &Conflicts) -> Markup {
    let crossings = conflicts.crossings.iter().map(|group| ((0, &group.own, &group.parent), group.types.len()));
    let splits = conflicts.splits.iter().flat_map(|split| {
        let mut jars = split.own.iter().chain(&split.parent);
        jars.next().map(|first| jars.map(move |other| ((1, first, other), 1))).into_iter().flatten()
    });
    let hidden = conflicts.duplicates.iter().map(|each| ((2, &each.winner, &each.loser), each.classes.len()));
    let mut counts = BTreeMap::<_, usize>::new();
    crossings.chain(splits).chain(hidden).for_each(|(line, count)| *counts.entry(line).or_default() += count);
    let lines: Vec<_> = counts.into_iter().take(MAX_LINES).collect();
    let left: BTreeSet<_> = lines.iter().map(|((_, jar, _), _)| *jar).collect();
    let right: BTreeSet<_> = lines.iter().map(|((_, _, jar), _)| *jar).collect();
    let height_of =
        |column: &BTreeSet<&String>, jar: &String| ROW * (column.iter().take_while(|each| **each != jar).count() + 1);
    let ([start, end], middle) = (COLUMNS, WIDTH / 2);
    html! {
        svg.jars viewBox={ "0 0 " (WIDTH) " " (ROW * (left.len().max(right.len()) + 1)) } role="img" aria-label="Which jars meet" {
            @for ((sort, from, to), count) in lines.iter().rev() {
                @let (from, to) = (height_of(&left, from) + 5 * sort - 5, height_of(&right, to) + 5 * sort - 5);
                path.(SORTS[*sort].0) d=(format!("M{start} {from}C{middle} {from} {middle} {to} {end} {to}"))
                    stroke-width=(1 + count.max(&1).ilog(8).min(3)) { title { (count) " " (SORTS[*sort].1) } }
            }
            @for (column, x, anchor) in [(&left, start - 10, "end"), (&right, end + 10, "start")] {
                @for jar in column { text x=(x) y=(height_of(column, jar) + 4) text-anchor=(anchor) { (printable(&format!("{jar:.42}"))) } }
            }
        }
        ul.counts { @for (tone, words) in SORTS { li.(tone) { (words) } } }
    }
}
