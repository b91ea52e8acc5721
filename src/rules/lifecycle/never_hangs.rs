use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/never-hangs",
    level: Level::Must,
    statement: "Every call returns or throws.",
    stakes: "The application freezes.",
    example: "Whatever input makes the loader loop or wait.",
    fix: "A loop does not end on a short read or a cycle, or a lock is not released after a failure.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.loadClass: it returns a class or throws",
    needs: &[],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Termination)),
};
