use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/well-formed",
    level: Level::Must,
    statement: "A class file whose header, fields, methods or attributes break the format gives \
        `ClassFormatError`.",
    stakes: "A file that every other JVM refuses is run, or crashes the code that trusts it.",
    example: "`p/A.class` with no superclass; load `p.A`.",
    fix: "The parser reads the item without checking it, or a transformer repairs it.",
    ground: Ground::Vm,
    source: "JVMS 4.1, 4.5 to 4.8 and 5.3.5, step 2",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Malformed)),
};
