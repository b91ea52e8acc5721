use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/roots-listed",
    level: Level::Should,
    statement: "The empty name lists each folder on the path, and no plain jar.",
    stakes: "Scanning from the root finds nothing, or takes a jar for a folder.",
    example: "A folder on the path; ask for the empty name.",
    fix: "The empty name is refused, or matches every entry.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::ResourceSpellings],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.way()? == Way::Root)?;
    expect_listed(call, |entry| Some(entry.kind != EntryKind::Jar))
}
