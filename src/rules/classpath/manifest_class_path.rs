use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/manifest-class-path",
    level: Level::Should,
    statement: "The entries in a jar's `Class-Path` are searched right after that jar.",
    stakes: "Thin launchers and pathing jars find none of their libraries.",
    example: "A jar whose manifest lists a folder with `p.A`; load `p.A`.",
    fix: "The attribute is ignored, appended at the end, not decoded, or read without joining wrapped lines.",
    ground: Ground::Specification,
    source: "JAR File Specification, Class-Path Attribute",
    needs: &[Capability::ManifestClassPath, Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::ClassPath)),
};
