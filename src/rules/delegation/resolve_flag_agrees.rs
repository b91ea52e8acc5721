use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/resolve-flag-agrees",
    level: Level::Must,
    statement: "`loadClass(name, true)` gives what `loadClass(name)` gives.",
    stakes: "Callers that ask for linking get another class, or none.",
    example: "`p.A` on the loader's path; load it with `resolve` set.",
    fix: "The branch for `resolve` returns early or searches differently.",
    source: "Javadoc of ClassLoader.loadClass(String, boolean)",
    needs: &[Capability::Jvm],
    scope: Scope::Route,
    check: each_of(Aspect::CLASSES).when(set!(Fact::ResolveFlag)),
};
