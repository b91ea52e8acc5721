use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/split-packages",
    level: Level::Must,
    statement: "A package can be spread over several entries.",
    stakes: "Tests, and libraries that share a package, lose classes.",
    example: "`p.A` in one entry and `p.B` in the next; load `p.B`.",
    fix: "An index maps each package to one entry.",
    ground: Ground::Profile,
    source: "It takes `several-entries` and `split-packages`",
    needs: &[Capability::SeveralEntries, Capability::SplitPackages],
    scope: Scope::Route,
    check: each_of(Aspect::CLASSES).when(set!(Fact::SplitPackage)),
};
