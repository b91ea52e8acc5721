use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/guards-hold-in-races",
    level: Level::Should,
    statement: "Threads that race into a sealed or signed package get what they would get in some order.",
    stakes: "A seal holds or not, by chance.",
    example: "`p.B` of a plain jar waits before `definePackage` while `p.A` of a sealed jar loads.",
    fix: "The thread that loses the race for the package swallows `IllegalArgumentException`, and does not check the \
        seal again.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Races, Capability::Sealing, Capability::Jars, Capability::SeveralEntries],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::RaceForPackage)).broken_by(set!(Symptom::Accepted)),
};
