use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/declared-order",
    level: Level::Must,
    statement: "When several loaders within reach have a class, the first in the declared order defines it.",
    stakes: "The wrong version of a library runs, or an API type exists twice and casts fail.",
    example: "`p.A` in parent and child; load it through the child.",
    fix: "The search runs in another order than the declared one. If that is on purpose, say so in a profile.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[],
    scope: Scope::Order,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Shadowed)),
};
