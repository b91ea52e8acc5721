use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/missing-entry-skipped",
    level: Level::Should,
    statement: "An entry that does not exist is skipped.",
    stakes: "A module with no resources folder cannot run.",
    example: "A path with a missing jar; load anything.",
    fix: "The `IOException` of one entry ends the search. If refusing is on purpose, declare `broken-entries = \
        false`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::BrokenEntries],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::MissingEntry)),
};
