use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/signed-jars",
    level: Level::Should,
    statement: "Classes load from a signed jar, but not one that was tampered with, and one whose package has other \
        signers gives `SecurityException`.",
    stakes: "Changed code runs as if it were signed, or a signed library does not load.",
    example: "`p.A` in a signed jar and `p.B` in an unsigned one; load both.",
    fix: "The jar is opened with `ZipFile` or without verification, or `defineClass` is given no signers.",
    ground: Ground::Specification,
    source: "JAR File Specification, Signed JAR File; Javadoc of ClassLoader.defineClass",
    needs: &[Capability::Signers, Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Signed)).unless(set!(Fact::RaceForPackage)),
};
