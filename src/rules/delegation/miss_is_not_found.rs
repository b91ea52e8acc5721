use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/miss-is-not-found",
    level: Level::Must,
    statement: "A name that no loader within reach has gives `ClassNotFoundException`, never null and never \
        another exception.",
    stakes: "Optional dependencies cannot be probed for, and a child stops searching.",
    example: "An empty loader; load `p.A`.",
    fix: "`findClass` returns null, or reads from a null stream. Throw `ClassNotFoundException`.",
    source: "Javadoc of ClassLoader.loadClass",
    needs: &[],
    scope: Scope::Graph,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Miss)),
};
