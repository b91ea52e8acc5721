use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/date-known",
    level: Level::Should,
    statement: "A `JarURLConnection` gives a date.",
    stakes: "Servers send no `Last-Modified`, and caches that go by the date never renew a file, or always do.",
    example: "`r.txt` in a jar; ask its connection for `getLastModified`.",
    fix: "The loader's own connection does not override `getLastModified`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let urls = &call.lookup()?.list;
    only_if(call.way()? == Way::Date && !urls.is_empty())?;
    expect(call.contents()? == urls, "a date for each copy")
}
