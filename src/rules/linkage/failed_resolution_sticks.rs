use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/failed-resolution-sticks",
    level: Level::Must,
    statement: "A reference that failed to resolve fails in the same way for ever.",
    stakes: "One instruction means different things at different times.",
    example: "`p.A` refers to a missing `p.B`; run it, add an entry with `p.B`, run it again.",
    fix: "Only successful resolutions are remembered.",
    ground: Ground::Specification,
    source: "JVMS 5.4.3",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Resolution)).when(set!(Fact::FailedBefore)),
};
