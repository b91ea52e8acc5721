use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/repeat-same-class",
    level: Level::Must,
    statement: "Asking again gives the same class.",
    stakes: "Statics are lost and casts fail between two uses of one name.",
    example: "`p.A` on the loader's path; load it twice.",
    fix: "Each request makes a new inner loader, or the cache is consulted after the search.",
    source: "JVMS 5.3, on well-behaved loaders",
    needs: &[],
    scope: Scope::Past,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Repeat | Fact::DefinedElsewhere)),
};
