use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/reads-jars",
    level: Level::Must,
    statement: "A class in a jar on the path loads.",
    stakes: "No library can be used.",
    example: "`p.A` in a jar; load it.",
    fix: "Every URL is taken for a folder, or the size of a streamed entry, which can be -1, is trusted.",
    ground: Ground::Profile,
    source: "It reads `jars`",
    needs: &[Capability::Jars],
    scope: Scope::Container,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Jar)).unless(set!(Fact::Miss)),
};
