use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "modules/readability",
    level: Level::Must,
    statement: "A module neither loads from nor links against a module that it does not read.",
    stakes: "A plugin works by a dependency that it never declared, and breaks on the JDK's own layers.",
    example: "`p.A` extends `q.A`, whose module it does not require; load it.",
    fix: "Every module of the parent layers is imported, or reads are added wholesale. Go by `ResolvedModule.reads`.",
    ground: Ground::Profile,
    source: "It has `named-modules`; JVMS 5.4.4; Javadoc of ModuleLayer.defineModulesWithOneLoader",
    needs: &[Capability::NamedModules],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Unread)),
};
