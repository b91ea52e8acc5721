use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/siblings-distinct",
    level: Level::Must,
    statement: "Two loaders that each define a name have two distinct classes.",
    stakes: "Two plugins, or two versions of one, run each other's code.",
    example: "Two loaders with `p.A` each; load it through both.",
    fix: "Classes are kept in one table by name. Key it by loader and name.",
    source: "JVMS 5.3: a class is its name and its defining loader",
    needs: &[],
    scope: Scope::Neighbour,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Twin)),
};
