use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/illegal-flags",
    level: Level::Must,
    statement: "A class or a member whose flags contradict each other gives `ClassFormatError`.",
    stakes: "A file that every other JVM refuses is run.",
    example: "`p/A.class` that is both final and abstract; load `p.A`.",
    fix: "The parser reads the flags without checking them.",
    ground: Ground::Vm,
    source: "JVMS 4.1, 4.5, 4.6 and 5.3.5, step 2",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::IllegalFlags)),
};
