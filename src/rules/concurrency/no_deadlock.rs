use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/no-deadlock",
    level: Level::Must,
    statement: "Racing loads end. A loader that is parallel-capable, or says so, ends them even where \
        delegation is not a tree.",
    stakes: "The application freezes at start-up, now and then.",
    example: "Two loaders that need each other's supertypes; a thread loads through each.",
    fix: "One lock guards the whole loader, or a superclass was never registered as parallel-capable.",
    source: "Javadoc of ClassLoader, on parallel-capable loaders",
    needs: &[Capability::Races, Capability::LockOwners],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Deadlock)),
};
