use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/jar-connection",
    level: Level::Should,
    statement: "A `JarURLConnection` gives the entry of its resource, and with caches off, a jar that the caller may close.",
    stakes: "Scanners that list the jar behind a URL read another file, or fail.",
    example: "`r.txt` in a jar; read it through `getJarFile` and `getJarEntry`.",
    fix: "The loader's own connection implements only `getInputStream`, or hands out the jar that the loader reads \
        from.",
    ground: Ground::Specification,
    source: "Javadoc of JarURLConnection and URLConnection.useCaches",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::Jars],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let urls = &call.lookup()?.list;
    only_if(matches!(call.way()?, Way::JarConnection) && !urls.is_empty())?;
    expect(call.contents()? == urls, "the copies that getResources gives")
}
