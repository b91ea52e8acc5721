use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/interrupt-flag-kept",
    level: Level::Should,
    statement: "A lookup leaves the thread's interrupt flag set.",
    stakes: "A task that happens to load a class cannot be cancelled.",
    example: "Interrupt the thread; load `p.A`; read the flag.",
    fix: "The flag is cleared to protect a read, and not set again.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jvm],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::InterruptFlag)),
};
