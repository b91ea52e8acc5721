use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/resolution-agrees",
    level: Level::Must,
    statement: "A reference in running code resolves to what the defining loader gives for that name.",
    stakes: "Code runs against classes that its own loader would not give.",
    example: "`p.A` refers to `p.B`; run `p.A`.",
    fix: "References are resolved through the caller's loader, or through a global table.",
    source: "JVMS 5.4.3.1",
    needs: &[Capability::Run],
    scope: Scope::Route,
    check: each_of(set!(Aspect::Resolution)),
};
