use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/application-path-shared",
    level: Level::Must,
    statement: "A class on the application path is defined by the application loader, whoever is asked for it.",
    stakes: "The host's classes exist twice, with two sets of statics.",
    example: "A loader whose parent is the application loader; load a class of the application path.",
    fix: "The loader skips its parent and goes to the platform or bootstrap loader.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[Capability::ApplicationLoader],
    scope: Scope::Graph,
    check: each_of(Aspect::CLASSES).when(set!(Fact::ApplicationPath)),
};
