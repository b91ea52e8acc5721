use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/malformed-manifest",
    level: Level::Should,
    statement: "A jar with a malformed manifest serves its resources, and for a class gives the class or \
        `ClassNotFoundException`.",
    stakes: "One bad line in one jar ends in an exception that no caller expects.",
    example: "A jar whose manifest has a line that is no header; load `p.A`.",
    fix: "The `IOException` of `getManifest` is wrapped in an unchecked one.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::BrokenEntries, Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::MalformedManifest)),
};
