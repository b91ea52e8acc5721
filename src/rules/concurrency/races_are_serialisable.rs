use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/races-are-serialisable",
    level: Level::Must,
    statement: "Threads that race for different names get what they would get one after another.",
    stakes: "Under load, classes get each other's bytes, or a package is defined twice.",
    example: "Two threads load `p.A` and `p.B`; the first pauses before it defines its class or package.",
    fix: "A buffer or field is shared under per-name locks, or `definePackage` is not ready for \
        `IllegalArgumentException`.",
    ground: Ground::OwnAnswers,
    source: "What it gives when the threads take turns",
    needs: &[Capability::Races],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::RaceForSeveral)),
};
