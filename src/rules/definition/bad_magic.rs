use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/bad-magic",
    level: Level::Must,
    statement: "A file that does not start with `CAFEBABE` gives `ClassFormatError`.",
    stakes: "A damaged file is taken for a missing one.",
    example: "`p/A.class` with a wrong first word; load `p.A`.",
    fix: "The loader checks the magic itself and moves on.",
    ground: Ground::Vm,
    source: "JVMS 4.8 and 5.3.5, step 2",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::BadMagic)),
};
