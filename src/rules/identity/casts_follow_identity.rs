use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/casts-follow-identity",
    level: Level::Must,
    statement: "A cast succeeds exactly when the target is the class or one of its supertypes, as classes and \
        not as names.",
    stakes: "Type safety is lost between loaders.",
    example: "Two loaders with `p.A` each; cast one to the other.",
    fix: "The subtype test compares names.",
    ground: Ground::Specification,
    source: "JVMS 6.5, checkcast",
    needs: &[Capability::Cast],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Cast)),
};
