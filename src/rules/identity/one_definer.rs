use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/one-definer",
    level: Level::Must,
    statement: "A class that comes from another loader is that loader's class, not a copy of it.",
    stakes: "Parent and child each have their own class, and objects cannot pass between them.",
    example: "`p.A` in the parent only; load it through the child.",
    fix: "The child reads the parent's class file and defines it itself. Return what the parent's `loadClass` \
        gives.",
    source: "JVMS 5.3, on well-behaved loaders",
    needs: &[],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Delegated)).broken_by(set!(Symptom::Redefined)),
};
