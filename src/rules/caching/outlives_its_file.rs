use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/outlives-its-file",
    level: Level::Must,
    statement: "A loaded class stays what it is when its file is replaced or deleted.",
    stakes: "A running application fails halfway through a deployment.",
    example: "Load `p.A`, replace its entry, load it again.",
    fix: "The file is checked before the cache. To reload, make a new loader.",
    source: "JVMS 5.3, on well-behaved loaders",
    needs: &[Capability::Redeploy],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Outlived)),
};
