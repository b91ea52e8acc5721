use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/sealed-packages",
    level: Level::Should,
    statement: "A sealed package takes classes from its own jar only.",
    stakes: "A mixture of two versions of a library runs where it asked to be refused.",
    example: "`p.A` in a sealed jar and `p.B` in another entry; load both.",
    fix: "The seal is recorded but not checked, or checked in one order only.",
    ground: Ground::Specification,
    source: "JAR File Specification, Package Sealing",
    needs: &[Capability::Sealing, Capability::Jars, Capability::SeveralEntries],
    scope: Scope::Symptom,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Sealed)).unless(set!(Fact::RaceForPackage)),
};
