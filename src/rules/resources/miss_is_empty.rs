use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/miss-is-empty",
    level: Level::Must,
    statement: "A name that no loader within reach has gives null, or an empty list.",
    stakes: "A look for an optional file throws, or finds one that is not there.",
    example: "An empty loader; ask for `r.txt`.",
    fix: "`findResources` returns null, or a URL is made without a check that the file exists.",
    ground: Ground::Profile,
    source: "The declared order; Javadoc of ClassLoader.getResource, on null",
    needs: &[Capability::Resources],
    scope: Scope::Graph,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::Miss)),
};
