use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/no-fallback",
    level: Level::Should,
    statement: "When the first copy of a class cannot be defined, no later copy is used in its place.",
    stakes: "An older version of the class runs, unnoticed, among newer neighbours.",
    example: "A truncated `p.A` in the first entry and a good one in the second; load it.",
    fix: "The loop over entries, or the fallback to the parent, catches `LinkageError`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.findClass",
    needs: &[Capability::ClassFiles],
    scope: Scope::Neighbour,
    check: each_of(Aspect::CLASSES).when(set!(Fact::LaterCopy)).broken_by(set!(Symptom::Accepted)),
};
