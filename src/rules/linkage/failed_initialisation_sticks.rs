use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/failed-initialisation-sticks",
    level: Level::Must,
    statement: "An initialiser that throws gives `ExceptionInInitializerError` once, and `NoClassDefFoundError` from \
        then on.",
    stakes: "A class runs with its statics half set.",
    example: "`p.A` with an initialiser that throws; run it twice.",
    fix: "The class is not put into the erroneous state, or is marked as initialised before its initialiser ends.",
    ground: Ground::Specification,
    source: "JVMS 5.5",
    needs: &[Capability::Run],
    scope: Scope::Event,
    check: each_of(Aspect::CLASSES).when(set!(Fact::FailingInitialiser)),
};
