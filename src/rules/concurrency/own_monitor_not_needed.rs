use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/own-monitor-not-needed",
    level: Level::Should,
    statement: "A loader that is meant to be parallel-capable loads while another thread holds its monitor.",
    stakes: "It deadlocks under a parent that delegates downward.",
    example: "Hold the loader's monitor; load `p.A` on another thread.",
    fix: "`loadClass` is `synchronized`, or `registerAsParallelCapable` returned false since a superclass is \
        not registered.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.getClassLoadingLock",
    needs: &[Capability::MeantParallel, Capability::LockOwners],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Monitor)),
};
