use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/collectable",
    level: Level::Should,
    statement: "A loader that is closed and dropped can be collected, whatever it was asked before.",
    stakes: "Each redeployment leaks all its classes, until metaspace runs out.",
    example: "Load or miss a class; close and drop the loader.",
    fix: "A static, a `ThreadLocal`, a thread or the parent holds the loader, one of its classes or an \
        exception.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Collect],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Collection)),
};
