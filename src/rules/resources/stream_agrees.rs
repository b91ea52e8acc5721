use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/stream-agrees",
    level: Level::Must,
    statement: "`getResourceAsStream` gives the bytes that `getResource` points to.",
    stakes: "Two libraries read different files under one name.",
    example: "`r.txt` in parent and child; ask the child by both methods.",
    fix: "Only one of the two methods is overridden, or they open jars differently.",
    ground: Ground::OwnAnswers,
    source: "What getResource gives; Javadoc of ClassLoader.getResourceAsStream",
    needs: &[Capability::Resources, Capability::ResourceUrls],
    scope: Scope::Any,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.method() == Method::ResourceAsStream && !call.files_changed_since(0))?;
    let lookup = call.lookup()?;
    only_if(matches!(lookup.url[..], [] | [Content::Bytes(_)]))?;
    expect(lookup.stream == lookup.url, "a stream of what getResource gives")
}
