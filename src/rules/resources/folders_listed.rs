use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/folders-listed",
    level: Level::Should,
    statement: "The folder of a resource is a resource too, with or without its last slash, as it was asked for.",
    stakes: "Component scanning finds no class in the package.",
    example: "`p/r.txt` in a jar; ask for `p/` and for `p`.",
    fix: "Only files are indexed, a lookup demands `isFile`, or the last slash is added or cut off.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::ResourceSpellings],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(matches!(call.way()?, Way::Folder | Way::BareFolder) && call.name().contains('/'))?;
    expect_listed(call, |entry| (!entry.no_directories).then_some(true))
}
