use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/initialised-once",
    level: Level::Must,
    statement: "A class is initialised once, however often and through whichever loader it is used.",
    stakes: "Singletons are made again and their state is lost.",
    example: "Run a counting `p.A` twice.",
    fix: "The state of initialisation is kept by initiating loader, or not at all.",
    source: "JVMS 5.5",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Statics)).broken_by(set!(Symptom::TooLow)),
};
