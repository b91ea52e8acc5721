use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/caller-may-lock",
    level: Level::Should,
    statement: "A caller that holds the loader's monitor gets the answers that others get.",
    stakes: "Loading fails only inside code that synchronises on the loader, as the VM does for a serial one.",
    example: "An empty loader; load `p.A` in a block that synchronises on it.",
    fix: "The loader takes another path if `Thread.holdsLock(this)`, and that path is rarely tried.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.loadClass",
    needs: &[Capability::JavaApi],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Locked)),
};
