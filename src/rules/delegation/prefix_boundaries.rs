use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/prefix-boundaries",
    level: Level::Must,
    statement: "A name that only starts like a specially treated package is treated like any other.",
    stakes: "`javassist.*` or `org.slf4jx.*` goes to the wrong loader.",
    example: "`javafoo.A` on the loader's path; load it.",
    fix: "`startsWith(\"java\")` lacks the dot. Match whole package names.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Lookalike)),
};
