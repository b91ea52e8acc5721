use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/java-package-refused",
    level: Level::Must,
    statement: "Only the JDK defines a class under `java.`; `defineClass` gives `SecurityException` for one.",
    stakes: "Any code can put a class into the JDK's packages.",
    example: "Define `java.p.A`.",
    fix: "The prefix is not checked.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.defineClass",
    needs: &[],
    scope: Scope::File,
    check: each_of(set!(Aspect::Definition | Aspect::Class)).when(set!(Fact::JavaPackage)),
};
