use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/added-entry",
    level: Level::Must,
    statement: "An entry that is added later is searched, after the earlier ones.",
    stakes: "Plugins and drivers that are added at run time are not found.",
    example: "Add an entry with `p.A` to an empty loader; load `p.A`.",
    fix: "An index is built once, in the constructor.",
    ground: Ground::Profile,
    source: "It takes more entries, which are appended as by URLClassLoader.addURL",
    needs: &[Capability::AddEntry],
    scope: Scope::Event,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::AddedEntry)),
};
