use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/no-deadlock",
    level: Level::Must,
    statement: "Racing loads end. A loader that is registered or declared as parallel-capable ends them even where \
        delegation is not a tree.",
    stakes: "The application freezes at start-up, now and then.",
    example: "Two loaders that need each other's supertypes; a thread loads through each.",
    fix: "One lock guards the whole loader, or two locks are taken in either order.",
    ground: Ground::OwnAnswers,
    source: "Each load ends by itself; where delegation is no tree, it has also said that it is parallel-capable",
    needs: &[Capability::Races, Capability::LockOwners],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Deadlock)),
};
