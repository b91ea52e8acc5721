use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/missing-supertype",
    level: Level::Must,
    statement: "A class whose supertype is missing gives `NoClassDefFoundError`, not \"not found\".",
    stakes: "The user looks for a class that is there, and not for the one that is missing.",
    example: "`p.A extends p.B`, with no `p.B`; load `p.A`.",
    fix: "`NoClassDefFoundError` is caught and turned into `ClassNotFoundException`.",
    ground: Ground::Vm,
    source: "JVMS 5.3 and 5.3.5",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::MissingSupertype)).unless(set!(Fact::SupertypeBelow)),
};
