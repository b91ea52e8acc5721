use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/supertype-access",
    level: Level::Must,
    statement: "A package-private supertype is accessible exactly within its run-time package: the same name \
        and the same loader.",
    stakes: "A plugin gets at the host's internals by naming its package.",
    example: "A package-private `p.B` in the parent and `p.A extends p.B` in the child; load `p.A`.",
    fix: "Packages are compared by name only, or a transformer makes classes public.",
    ground: Ground::Vm,
    source: "JVMS 5.4.4",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::PrivateSupertype)),
};
