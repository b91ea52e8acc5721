use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/java-package-refused",
    level: Level::Must,
    statement: "`defineClass` gives `SecurityException` for a name under `java.`.",
    stakes: "Any code can put a class into the JDK's packages.",
    example: "Define `java.p.A`.",
    fix: "The prefix is not checked.",
    source: "Javadoc of ClassLoader.defineClass",
    needs: &[Capability::Define, Capability::JdkClasses],
    scope: Scope::File,
    check: each_of(set!(Aspect::Definition)).when(set!(Fact::JdkShadow)),
};
