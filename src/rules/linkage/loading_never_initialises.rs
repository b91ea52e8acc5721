use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/loading-never-initialises",
    level: Level::Must,
    statement: "Loading a class does not run its initialiser.",
    stakes: "Scanning a classpath starts threads, opens connections and deadlocks.",
    example: "`p.A` with an initialiser, in the parent; load it through the child.",
    fix: "The loader delegates with `Class.forName(name, true, parent)`. Pass `false`.",
    ground: Ground::Specification,
    source: "JVMS 5.5",
    needs: &[Capability::Jvm],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Laziness)),
};
