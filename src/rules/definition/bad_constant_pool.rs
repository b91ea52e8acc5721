use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/bad-constant-pool",
    level: Level::Must,
    statement: "A constant with an unknown tag, a wrong reference or an illegal text gives `ClassFormatError`.",
    stakes: "A bytecode library's own exception escapes from `loadClass`.",
    example: "`p/A.class` with a constant of tag 2; load `p.A`.",
    fix: "A transformer parses the file before the VM does, and throws something else.",
    ground: Ground::Vm,
    source: "JVMS 4.4 and 4.8",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::BadConstantPool)),
};
