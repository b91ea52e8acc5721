use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/reentrant",
    level: Level::Should,
    statement: "A loader that is asked for a class while the same thread is finding it there gives the one class.",
    stakes: "A parent or an agent that calls back ends in a deadlock, or in \"recursive update\".",
    example: "`p.A` on the loader's path, and a parent that asks the loader for it.",
    fix: "The search runs inside `computeIfAbsent`, under a lock that is not reentrant, or behind a guard against \
        cycles.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.loadClass",
    needs: &[Capability::JavaApi],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Reentered)),
};
