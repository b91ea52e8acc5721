use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/stored-jars",
    level: Level::Must,
    statement: "A jar whose entries are not compressed is read.",
    stakes: "Nested and repackaged jars do not load.",
    example: "`p.A` in a stored jar; load it.",
    fix: "Every entry is inflated, whatever its method.",
    ground: Ground::Profile,
    source: "It reads `jars`, and the zip format allows stored entries",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Stored)),
};
