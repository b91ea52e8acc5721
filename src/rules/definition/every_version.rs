use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/every-version",
    level: Level::Must,
    statement: "A class file of any version from 45.3 to the runtime's own loads.",
    stakes: "Old libraries, or those built for the newest Java, do not load.",
    example: "`p.A` of version 45.3; load it.",
    fix: "A transformer or version check knows only some versions.",
    ground: Ground::Vm,
    source: "JVMS 4.1",
    needs: &[Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::OtherVersion)).unless(set!(Fact::BadVersion)),
};
