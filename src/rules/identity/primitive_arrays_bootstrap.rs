use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/primitive-arrays-bootstrap",
    level: Level::Must,
    statement: "An array of a primitive type belongs to the bootstrap loader, whoever is asked.",
    stakes: "An `int[]` from one loader cannot be passed to another.",
    example: "Ask any loader for `[I`.",
    fix: "Each loader makes its own primitive array classes.",
    source: "JVMS 5.3.3",
    needs: &[Capability::ForName],
    scope: Scope::Array,
    check: each_of(Aspect::CLASSES).when(set!(Fact::PrimitiveArray)),
};
