use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/lists-each-once",
    level: Level::Should,
    statement: "`getResources` lists each copy once.",
    stakes: "Providers are registered twice, and tools that want exactly one file give up.",
    example: "`r.txt` on the loader's path; list it.",
    fix: "The result of `findResources` is joined to that of `super.getResources`, which has it already.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.getResources",
    needs: &[Capability::Resources],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::List)).unless(set!(Fact::Miss)).broken_by(set!(Symptom::Doubled)),
};
