use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/url-is-uri",
    level: Level::Should,
    statement: "A URL is a valid URI, and one that names a file or a jar names the real one.",
    stakes: "`toURI` throws for a name with a space, and scanners cannot find the jar.",
    example: "`a b.txt` in a folder; open `new File(url.toURI())`.",
    fix: "The path goes into the URL unescaped, as with `File.toURL`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let urls = &call.lookup()?.list;
    only_if(matches!(call.way()?, Way::Uri | Way::File) && !urls.is_empty())?;
    expect(call.contents()? == urls, "the copies that getResources gives")
}
