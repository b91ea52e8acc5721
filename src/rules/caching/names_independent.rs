use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/names-independent",
    level: Level::Must,
    statement: "No lookup, hit or miss, changes the answer for another name.",
    stakes: "Whether a class loads depends on what happened to be loaded before.",
    example: "Miss `q.A`, then load `p.A`.",
    fix: "A cache is keyed by a hash, a simple name, a package or a lower-cased name.",
    ground: Ground::OwnAnswers,
    source: "What it gives when the other name was not asked for; JVMS 5.3 recommends one class for one name",
    needs: &[],
    scope: Scope::AnyPast,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::AfterUnrelated)),
};
