use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/path-may-grow",
    level: Level::Should,
    statement: "A request gets its usual answer while another thread adds entries.",
    stakes: "Loading fails now and then with `ConcurrentModificationException` while plugins are installed.",
    example: "An empty loader; ask for `p.A` over and over while another thread calls `addURL`.",
    fix: "The list of entries is walked without the lock under which it grows.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jvm, Capability::JavaApi, Capability::AddEntry, Capability::BrokenEntries, Capability::Folders],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Growing)),
};
