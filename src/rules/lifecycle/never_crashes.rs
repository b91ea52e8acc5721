use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/never-crashes",
    level: Level::Must,
    statement: "No input makes the loader exit, abort, panic or use up the heap.",
    stakes: "One bad file takes down the process.",
    example: "Whatever input ends the process.",
    fix: "Bad input reaches an `unwrap`, an unbounded recursion or `System.exit`.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.loadClass: it returns a class or throws",
    needs: &[],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Survival)),
};
