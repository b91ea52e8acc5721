//! How the copies of a resource that a loader gave differ from those that were due.

use foldhash::HashMap;

use crate::history::{Content, Digest};
use crate::rules::{Copy, Symptom};

fn failure(observed: &[Content]) -> Option<Symptom> {
    observed.iter().find_map(|content| match content {
        Content::Threw(_) => Some(Symptom::Threw),
        Content::Unreadable(_) => Some(Symptom::Unreadable),
        Content::Bytes(_) => None,
    })
}

fn digests(observed: &[Content]) -> impl Iterator<Item = Digest> + '_ {
    observed.iter().filter_map(|content| if let Content::Bytes(digest) = content { Some(*digest) } else { None })
}

/// Compares what `getResources` gave, or with `due` cut to one copy, what the other two did.
/// A file that is reached twice may be listed once or twice. `known` tells a real file's digest.
pub fn compare_copies(due: &[Copy], observed: &[Content], known: impl Fn(Digest) -> bool) -> Option<Symptom> {
    match (due.is_empty(), observed.is_empty(), failure(observed)) {
        (_, _, Some(Symptom::Threw)) => return Some(Symptom::Threw),
        (true, true, _) => return None,
        (true, false, _) => return Some(Symptom::Phantom),
        (false, true, _) => return Some(Symptom::Absent),
        (false, false, Some(failure)) => return Some(failure),
        (false, false, None) => {}
    }
    let (allowed, due_order) = tally(due.iter().map(|copy| copy.digest));
    let (listed, listed_order) = tally(digests(observed));
    if let Some(stray) = listed_order.iter().find(|digest| !allowed.contains_key(digest)) {
        Some(if known(*stray) { Symptom::WrongCopy } else { Symptom::Unreadable })
    } else if listed.iter().any(|(digest, times)| *times > allowed[digest]) {
        Some(Symptom::Doubled)
    } else if listed.len() < allowed.len() {
        Some(Symptom::Incomplete)
    } else {
        (listed_order != due_order).then_some(Symptom::Misordered)
    }
}

/// Where a file is reached twice, a list without its first place may be short, or in another order.
pub fn could_be_short(due: &[Copy], observed: &[Content]) -> bool {
    let mut rest = due.iter().map(|copy| copy.digest);
    digests(observed).all(|digest| rest.any(|each| each == digest))
}

/// How often each digest occurs, and the order of their first occurrences.
fn tally(digests: impl Iterator<Item = Digest>) -> (HashMap<Digest, usize>, Vec<Digest>) {
    let (mut counts, mut order) = (HashMap::default(), Vec::new());
    for digest in digests {
        let count = counts.entry(digest).or_insert(0);
        order.extend((*count == 0).then_some(digest));
        *count += 1;
    }
    (counts, order)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("aba", "ab", None, true)]
    #[case("aba", "ba", Some(Symptom::Misordered), true)]
    #[case("aba", "baa", Some(Symptom::Misordered), false)]
    #[case("ab", "ba", Some(Symptom::Misordered), false)]
    #[case("ab", "abb", Some(Symptom::Doubled), false)]
    #[case("ab", "b", Some(Symptom::Incomplete), true)]
    fn lists_are_told_apart(
        #[case] due: &str,
        #[case] listed: &str,
        #[case] symptom: Option<Symptom>,
        #[case] short: bool,
    ) {
        let due: Vec<_> = due.bytes().map(|file| Copy { file: None, digest: Digest::of(&[file]) }).collect();
        let listed: Vec<_> = listed.bytes().map(|file| Content::Bytes(Digest::of(&[file]))).collect();
        assert_eq!((compare_copies(&due, &listed, |_| true), could_be_short(&due, &listed)), (symptom, short));
    }
}
