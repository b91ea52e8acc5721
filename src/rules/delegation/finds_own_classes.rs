use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/finds-own-classes",
    level: Level::Must,
    statement: "A class that only the loader's own path has is found there and defined by that loader.",
    stakes: "Nothing else works.",
    example: "One loader with `p.A` on its path; load `p.A`.",
    fix: "`findClass` is never reached, or the name is turned into the wrong path. Replace each `.` by `/` and \
        add `.class`.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[Capability::Path],
    scope: Scope::Any,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Own)),
};
