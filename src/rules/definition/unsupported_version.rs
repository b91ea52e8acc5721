use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/unsupported-version",
    level: Level::Must,
    statement: "A class file of a version that the runtime does not have gives `UnsupportedClassVersionError`.",
    stakes: "The user is not told that a newer Java is needed.",
    example: "`p/A.class` of major version 200; load `p.A`.",
    fix: "The error is caught, or the version is never checked.",
    ground: Ground::Vm,
    source: "JVMS 4.1 and 5.3.5, step 2",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::BadVersion)),
};
