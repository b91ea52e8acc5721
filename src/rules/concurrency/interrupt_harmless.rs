use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/interrupt-harmless",
    level: Level::Should,
    statement: "An interrupted thread loads like any other, and leaves the loader working.",
    stakes: "Cancelling one task makes classes unloadable for good.",
    example: "Interrupt the thread; load `p.A`.",
    fix: "Files are read through a `FileChannel`, which an interrupt closes.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jvm],
    scope: Scope::Event,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Interrupted)),
};
