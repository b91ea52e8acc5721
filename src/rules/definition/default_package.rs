use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/default-package",
    level: Level::Must,
    statement: "A class in the default package loads, and misses, like any other.",
    stakes: "Scripts and small programs end in `StringIndexOutOfBoundsException`.",
    example: "`A` on the loader's path; load it.",
    fix: "`lastIndexOf('.')` is used without a check for -1.",
    ground: Ground::Profile,
    source: "The declared order, with `default-package`",
    needs: &[Capability::DefaultPackage],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::DefaultPackage)),
};
