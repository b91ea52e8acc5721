use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/usable-after-failure",
    level: Level::Must,
    statement: "A class that cannot be defined leaves the loader as it was for every other name.",
    stakes: "One broken optional class takes the whole application down.",
    example: "A truncated `p.A` and a good `p.B`; load one, then the other.",
    fix: "A flag, lock or buffer is not reset in a `finally`.",
    ground: Ground::OwnAnswers,
    source: "What it gives when nothing has failed before",
    needs: &[],
    scope: Scope::Past,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::AfterFailure)),
};
