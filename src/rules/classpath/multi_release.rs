use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/multi-release",
    level: Level::Should,
    statement: "A multi-release jar serves the highest version that the runtime allows, and any other entry \
        serves the base.",
    stakes: "A library runs its Java 8 code on a Java that no longer allows it.",
    example: "A multi-release jar with `p.A` in the base and under `versions/9`; load it.",
    fix: "The jar is opened without `Runtime.version()`, in at least one method.",
    ground: Ground::Specification,
    source: "JAR File Specification, Multi-release JAR files",
    needs: &[Capability::MultiRelease, Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::MultiRelease)),
};
