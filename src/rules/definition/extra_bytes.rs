use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/extra-bytes",
    level: Level::Must,
    statement: "A class file with bytes after its end gives `ClassFormatError`.",
    stakes: "A file that every other JVM refuses is run.",
    example: "`p/A.class` with two more bytes; load `p.A`.",
    fix: "The parser does not check that it has reached the end, or the loader trims the bytes.",
    ground: Ground::Vm,
    source: "JVMS 4.8",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::ExtraBytes)),
};
