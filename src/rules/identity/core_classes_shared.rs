use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/core-classes-shared",
    level: Level::Must,
    statement: "Every loader gives the JDK's own class for a name of the JDK.",
    stakes: "Nothing that uses the class can be loaded.",
    example: "An empty loader; load `java.lang.String` or `java.sql.Date`.",
    fix: "`java.*` is sent to the bootstrap loader alone, which since Java 9 lacks the platform's packages.",
    ground: Ground::Profile,
    source: "Every profile takes `java.*` from the JDK",
    needs: &[Capability::JdkClasses],
    scope: Scope::Graph,
    check: each_of(Aspect::CLASSES).when(set!(Fact::CoreClass)),
};
