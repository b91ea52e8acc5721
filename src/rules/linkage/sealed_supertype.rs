use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/sealed-supertype",
    level: Level::Must,
    statement: "Only the permitted classes of the same loader can extend a sealed class.",
    stakes: "An exhaustive switch meets a class that it does not know.",
    example: "`p.B` permits only `p.C`, and `p.A extends p.B`; load `p.A`.",
    fix: "The `PermittedSubclasses` attribute is dropped or not checked.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, steps 3 and 4",
    needs: &[Capability::Supertypes, Capability::SealedClasses, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::SealedSupertype)),
};
