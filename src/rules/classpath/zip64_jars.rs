use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/zip64-jars",
    level: Level::Should,
    statement: "A jar with zip64 records is read, also one with so many files that it needs them.",
    stakes: "A jar of more than 65,535 files looks empty.",
    example: "`p.A` in a zip64 jar; load it.",
    fix: "A zip reader of the loader's own knows only the short records.",
    ground: Ground::Jdk,
    source: "Behaviour of java.util.zip.ZipFile",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Zip64)),
};
