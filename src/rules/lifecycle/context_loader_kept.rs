use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/context-loader-kept",
    level: Level::Should,
    statement: "A lookup leaves the calling thread's context loader as it was.",
    stakes: "The caller goes on to load from the wrong place, and the thread pins the loader.",
    example: "Miss a class, and read the context loader.",
    fix: "The context loader is switched and not put back in a `finally`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jvm],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::ContextLoader)),
};
