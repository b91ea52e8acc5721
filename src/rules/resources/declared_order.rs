use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/declared-order",
    level: Level::Must,
    statement: "`getResource` gives the first copy in the declared order.",
    stakes: "A plugin's classes run with the host's configuration.",
    example: "`r.txt` in parent and child; ask the child.",
    fix: "Classes are searched child-first, but `getResource` is left as it was.",
    ground: Ground::Profile,
    source: "The declared order, which is that of classes unless resources have their own",
    needs: &[Capability::Resources],
    scope: Scope::Order,
    check: each_of(set!(Aspect::Url)).when(set!(Fact::Delegated | Fact::Shadowed)).broken_by(set!(Symptom::Absent | Symptom::WrongCopy)),
};
