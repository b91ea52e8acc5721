use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/loader-constraints",
    level: Level::Must,
    statement: "Two loaders whose classes pass a type between them cannot each have their own class of that \
        name.",
    stakes: "An object is used as if it had another class's layout.",
    example: "`p.A` passes a `p.C` to `p.B` of another loader, and both loaders have a `p.C`; run `p.A`, then \
        load both.",
    fix: "`LinkageError` from `defineClass` is taken for a lost race and swallowed.",
    ground: Ground::Specification,
    source: "JVMS 5.3.4",
    needs: &[Capability::Run, Capability::Jvm],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Constraint)),
};
