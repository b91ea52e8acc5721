use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/duplicate-files",
    level: Level::Should,
    statement: "A jar that has a file twice serves it once.",
    stakes: "Jars that a build has merged carelessly do not open, or their providers are registered twice.",
    example: "A jar with two entries called `p/A.class`; load `p.A`.",
    fix: "The entries are collected into a map that refuses a second key, or into a list.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Duplicates)),
};
