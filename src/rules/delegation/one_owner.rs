use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/one-owner",
    level: Level::Must,
    statement: "What the owner of a package lacks is not looked for anywhere else.",
    stakes: "A package is put together from two loaders, and its classes cannot reach each other's package-private \
        members.",
    example: "The loader has `p.A` and its parent has `p.B`; load `p.B`.",
    fix: "The search goes on after the owner has said \"not found\". End it there.",
    ground: Ground::Profile,
    source: "It imports packages, or has no `package-fallback`; for a layer, the Javadoc of \
        ModuleLayer.defineModulesWithOneLoader",
    needs: &[Capability::OwnedPackages],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::OwnedPackage)).broken_by(set!(Symptom::Phantom)),
};
