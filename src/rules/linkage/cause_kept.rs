use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/cause-kept",
    level: Level::Should,
    statement: "The `NoClassDefFoundError` for a missing supertype has the `ClassNotFoundException` among its \
        causes.",
    stakes: "Code that treats a missing optional dependency apart from a broken class can no longer tell them.",
    example: "`p.A extends p.B`, with no `p.B`; load `p.A` and read the cause.",
    fix: "The error is made anew with a longer message, and without its cause.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader, under which the VM keeps the cause as JVMS 5.3 says",
    needs: &[Capability::Supertypes, Capability::JavaApi, Capability::ClassFiles],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Cause)),
};
