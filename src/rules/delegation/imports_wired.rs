use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/imports-wired",
    level: Level::Must,
    statement: "A name in an imported package comes from the sibling that exports it.",
    stakes: "Two plugins that share an API each get their own copy, and casts between them fail.",
    example: "A sibling exports `q`, with `q.A`; load it.",
    fix: "The imports are asked too late, or only for classes, or only by one `loadClass` method.",
    ground: Ground::Profile,
    source: "The declared order, which has `imports`",
    needs: &[Capability::Imports],
    scope: Scope::Neighbour,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Imported)),
};
