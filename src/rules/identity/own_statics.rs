use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/own-statics",
    level: Level::Must,
    statement: "Each class has its own statics, even if another loader has a class of the same name.",
    stakes: "Two applications in one VM share their singletons.",
    example: "Two loaders with a counting `p.A` each; run both.",
    fix: "Static storage is keyed by class name.",
    source: "JVMS 5.3 and 5.4.2",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Statics)).broken_by(set!(Symptom::TooHigh)),
};
