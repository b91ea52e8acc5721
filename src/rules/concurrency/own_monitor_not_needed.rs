use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/own-monitor-not-needed",
    level: Level::Should,
    statement: "A parallel-capable loader loads while another thread holds its monitor.",
    stakes: "It deadlocks under a parent that delegates downward.",
    example: "Hold the loader's monitor; load `p.A` on another thread.",
    fix: "`loadClass` is `synchronized`, or `registerAsParallelCapable` returned false since a superclass is \
        not registered.",
    source: "Javadoc of ClassLoader.getClassLoadingLock and ClassLoader.registerAsParallelCapable",
    needs: &[Capability::Parallel, Capability::LockOwners],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Monitor)),
};
