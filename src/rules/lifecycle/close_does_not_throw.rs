use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/close-does-not-throw",
    level: Level::Should,
    statement: "Closing a loader returns normally, unless a file cannot be closed.",
    stakes: "An undeploy stops halfway, and what was to be released after the loader stays open.",
    example: "Build a loader; close it.",
    fix: "`close` uses something that only a lookup sets up, or that it has already released.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.close",
    needs: &[Capability::Close],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Closing)),
};
