use crate::rules::prelude::*;
use crate::scenario::names::SERVICES;

pub static RULE: Rule = Rule {
    id: "resources/lists-agree",
    level: Level::Should,
    statement: "However a list is read, by `nextElement` alone, by `resources` or by `ServiceLoader`, it has the \
        same copies.",
    stakes: "Code that takes the first element fails, or providers are skipped.",
    example: "`r.txt` on the loader's path; call `nextElement` with no `hasMoreElements`.",
    fix: "The enumeration moves on in `hasMoreElements`, or `resources` is overridden apart from `getResources`.",
    ground: Ground::OwnAnswers,
    source: "What getResources gives",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let (copies, given) = (&call.lookup()?.list, call.contents()?);
    let agrees = match call.way()? {
        Way::NextOnly | Way::AskTwice | Way::Resources => given == copies,
        // Each file must be one name, and a name that comes twice may be dropped.
        Way::Services if call.name() == SERVICES && copies.iter().all(is_one_name) => {
            copies.iter().all(|copy| given.contains(copy)) && given.iter().all(|copy| copies.contains(copy))
        }
        _ => return None,
    };
    expect(agrees, "the copies that getResources gives")
}

/// A mark with no padding.
fn is_one_name(copy: &Content) -> bool {
    matches!(copy, Content::Bytes(digest) if (1..40).contains(&digest.0))
}
