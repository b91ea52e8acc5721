use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/package-attributes",
    level: Level::Should,
    statement: "A package has the attributes in the manifest of the jar that its first class came from.",
    stakes: "Libraries report no version, or another library's.",
    example: "`p.A` in a jar with `Implementation-Version`; load it and read its package.",
    fix: "`definePackage` is not called, is called with another jar's manifest, or ignores the package's \
        section.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.definePackage",
    needs: &[Capability::PackageAttributes, Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Package)),
};
