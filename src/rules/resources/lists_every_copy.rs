use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/lists-every-copy",
    level: Level::Should,
    statement: "`getResources` lists every copy within reach.",
    stakes: "`ServiceLoader` misses providers.",
    example: "`r.txt` in two entries; list it.",
    fix: "`findResources` is not overridden, stops at the first copy, or leaves out the parent.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.getResources, and of ClassLoader.findResources, which loaders \"should override\"",
    needs: &[Capability::Resources],
    scope: Scope::Any,
    check: each_of(set!(Aspect::List)).unless(set!(Fact::Miss)).broken_by(set!(Symptom::Absent | Symptom::Incomplete)),
};
