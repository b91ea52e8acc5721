use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/symbolic-links",
    level: Level::Should,
    statement: "An entry that is a symbolic link, or a folder of links, is read like any other.",
    stakes: "Nothing loads under builds and package managers that lay out links.",
    example: "A folder whose `p/A.class` is a link; load `p.A`.",
    fix: "Links are not followed, or the real path is checked against the folder. If that is on purpose, declare \
        `symbolic-links = false`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::SymbolicLinks],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Linked)),
};
