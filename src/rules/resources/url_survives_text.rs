use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/url-survives-text",
    level: Level::Should,
    statement: "A URL opens to the same bytes after a trip through its text.",
    stakes: "Parsers and frameworks that pass locations as strings cannot open the resource.",
    example: "`r.txt` in a jar; open `new URL(url.toString())`.",
    fix: "The URL has a handler of the loader's own, and a text that no installed handler can open.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let urls = &call.lookup()?.list;
    only_if(matches!(call.way()?, Way::Text) && !urls.is_empty())?;
    expect(call.contents()? == urls, "the copies that getResources gives")
}
