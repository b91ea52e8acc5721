use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/wrong-kind-supertype",
    level: Level::Must,
    statement: "Extending an interface, or implementing a class, gives `IncompatibleClassChangeError`.",
    stakes: "An incompatible upgrade is reported as something else.",
    example: "`p.A extends p.B`, where `p.B` is an interface; load `p.A`.",
    fix: "The error is caught, or the kind is not checked.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, steps 3 and 4",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::WrongKindSupertype)),
};
