use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/array-follows-element",
    level: Level::Must,
    statement: "An array class belongs to the defining loader of its element, and there is one for each element \
        class.",
    stakes: "Arrays of two plugins' classes are confused, and array stores are checked against the wrong class.",
    example: "Two loaders with `p.A` each; ask both for `[Lp.A;`.",
    fix: "Array classes are made by name, without loading the element, or are all kept in the bootstrap loader.",
    source: "JVMS 5.3.3",
    needs: &[Capability::ForName],
    scope: Scope::Array,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Array)),
};
