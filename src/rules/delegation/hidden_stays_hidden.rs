use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/hidden-stays-hidden",
    level: Level::Must,
    statement: "What the profile hides in the parent is not reached by any route.",
    stakes: "A plugin links against the host's private copy of a library.",
    example: "`q.A` in the parent, with `q` hidden; ask the child by each route.",
    fix: "Only one of `loadClass(String)`, `loadClass(String, boolean)` and the resource methods filters names.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[Capability::HiddenNames],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Hidden)).broken_by(set!(Symptom::Phantom | Symptom::WrongDefiner | Symptom::WrongCopy)),
};
