use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "modules/exports",
    level: Level::Must,
    statement: "A package that its module does not export can be neither imported nor linked against.",
    stakes: "Plugins come to depend on each other's internals.",
    example: "`p.A` extends `q.A`, whose module does not export `q`; load it.",
    fix: "Imports go by `ModuleDescriptor.packages` where they should go by `exports`.",
    ground: Ground::Profile,
    source: "It has `named-modules`; JVMS 5.4.4; Javadoc of ModuleLayer.defineModulesWithOneLoader",
    needs: &[Capability::NamedModules],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Unexported)),
};
