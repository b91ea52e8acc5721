use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/package-access",
    level: Level::Must,
    statement: "Running code reaches package-private classes and methods exactly within its run-time package.",
    stakes: "Classes of one package cannot call each other, or those of two loaders can.",
    example: "`p.A` in the child calls a package-private method of `p.B` in the parent; run `p.A`.",
    fix: "Packages are compared by name only, or one package is spread over several inner loaders.",
    ground: Ground::Specification,
    source: "JVMS 5.4.4",
    needs: &[Capability::Run],
    scope: Scope::Link,
    check: each_of(set!(Aspect::Resolution)).when(set!(Fact::PrivateAccess)),
};
