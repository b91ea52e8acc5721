use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/final-superclass",
    level: Level::Must,
    statement: "A class that extends a final class or overrides a final method gives \
        `IncompatibleClassChangeError`, or `VerifyError` as on Java 8.",
    stakes: "Code that relies on a class having no subclass can be subverted.",
    example: "`p.A extends p.B`, with a final `p.B`; load `p.A`.",
    fix: "The flag is stripped or not checked.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, step 3; JVMS 4.10 for Java 8",
    needs: &[Capability::Supertypes, Capability::ClassFiles],
    scope: Scope::Link,
    check: each_of(Aspect::CLASSES).when(set!(Fact::FinalSupertype)),
};
