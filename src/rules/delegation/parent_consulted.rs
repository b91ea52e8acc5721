use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/parent-consulted",
    level: Level::Must,
    statement: "A class that only another loader in the declared order has comes from that loader.",
    stakes: "A plugin cannot see its host's API.",
    example: "`p.A` in the parent only; load it through the child.",
    fix: "The constructor does not pass the parent to `super`, or a child-first search has no fallback.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[],
    scope: Scope::Order,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Delegated)).unless(set!(Fact::Shadowed)),
};
