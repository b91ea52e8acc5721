use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/list-in-order",
    level: Level::Must,
    statement: "`getResources` lists the copies in the declared order, so that its first is what `getResource` \
        gives.",
    stakes: "The provider or configuration that should be overridden wins.",
    example: "`r.txt` in a child-first loader and its parent; list it.",
    fix: "`getResource` is overridden and `getResources` is not.",
    source: "Javadoc of ClassLoader.getResources; the declared order",
    needs: &[Capability::Resources],
    scope: Scope::Order,
    check: each_of(set!(Aspect::List)).when(set!(Fact::Shadowed)).broken_by(set!(Symptom::Misordered)),
};
