use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/no-directory-entries",
    level: Level::Must,
    statement: "A jar that lists only files is read.",
    stakes: "Jars from some build tools look empty.",
    example: "`p.A` in a jar with no entry for `p/`; load it.",
    fix: "An index of packages is built from directory entries.",
    ground: Ground::Profile,
    source: "It reads `jars`, and the zip format needs no entries for folders",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::NoDirectories)),
};
