use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/fails-every-time",
    level: Level::Must,
    statement: "A class that cannot be defined gives its error each time it is asked for.",
    stakes: "The first error is swallowed somewhere, and all that the user sees is \"not found\".",
    example: "A truncated `p.A`; load it twice.",
    fix: "Failures go into the cache of misses, or the bytes are thrown away after the first try.",
    source: "JVMS 5.3.5",
    needs: &[],
    scope: Scope::Past,
    check: each_of(Aspect::CLASSES).when(set!(Fact::RepeatedFailure)),
};
