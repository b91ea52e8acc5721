use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/circular-supertype",
    level: Level::Must,
    statement: "A class that is its own supertype gives `ClassCircularityError`.",
    stakes: "Mixed versions of a library overflow the stack, or look absent.",
    example: "`p.A extends p.A`; load it.",
    fix: "A guard against re-entry answers \"not found\", or there is no guard at all.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, steps 3 and 4",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Circular)),
};
