use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/corrupt-entry-skipped",
    level: Level::Should,
    statement: "A file on the path that is not a jar is skipped.",
    stakes: "One stray file in `lib/` hides every class behind it.",
    example: "A path with an empty file; load anything.",
    fix: "The `ZipException` of one entry ends the search. If refusing is on purpose, declare `broken-entries = \
        false`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::BrokenEntries, Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::CorruptEntry)),
};
