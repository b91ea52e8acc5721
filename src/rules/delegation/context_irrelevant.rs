use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/context-irrelevant",
    level: Level::Should,
    statement: "A loader gives the same answers whatever the thread's context loader is.",
    stakes: "A lookup overflows the stack once the plugin runs as the context loader, or finds the files of \
        whichever plugin called.",
    example: "An empty loader that is the context loader; ask it for a resource.",
    fix: "The loader falls back on the context loader, which may be null or lead back to itself.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::JavaApi],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Context)),
};
