use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/miss-not-remembered",
    level: Level::Should,
    statement: "A name that was missed is found once an entry that has it is added.",
    stakes: "A dependency that is added on demand is never seen.",
    example: "Miss `p.A`, add an entry with it, load it again.",
    fix: "A cache of misses is not cleared by `addURL`, or hides what the parent has gained.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.addURL",
    needs: &[Capability::AddEntry, Capability::ForgetsMisses],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::MissedBefore)),
};
