use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/broken-supertype",
    level: Level::Must,
    statement: "A class whose supertype cannot be defined gives that supertype's error.",
    stakes: "The cause of the failure is lost.",
    example: "`p.A extends p.B`, with a truncated `p.B`; load `p.A`.",
    fix: "Errors of nested loads are wrapped or replaced.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, steps 3 and 4",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::BrokenSupertype)),
};
