use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/manifests-listed",
    level: Level::Should,
    statement: "The manifest of each jar is a resource.",
    stakes: "Libraries that look for their own version or bundle headers do not find them.",
    example: "A jar with a manifest; list `META-INF/MANIFEST.MF`.",
    fix: "The jar is indexed with `JarInputStream`, which keeps the manifest to itself.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::Jars],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.way()? == Way::Manifest)?;
    expect_listed(call, |entry| entry.has_manifest().then_some(true))
}
