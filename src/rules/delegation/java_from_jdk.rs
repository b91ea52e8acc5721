use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/java-from-jdk",
    level: Level::Should,
    statement: "A file under the name of a class of the JDK, or under `java.`, is passed over without an error.",
    stakes: "A jar that bundles JDK classes makes every load fail with `SecurityException`.",
    example: "`java/lang/String.class` on the loader's path; load `java.lang.String`.",
    fix: "A child-first loader looks at its own path for `java.*` too. Delegate those names first.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::JdkClasses, Capability::JdkPackages],
    scope: Scope::Neighbour,
    check: each_of(Aspect::CLASSES).when(set!(Fact::JdkShadow)).broken_by(set!(Symptom::Absent | Symptom::Threw | Symptom::Null | Symptom::WrongError)),
};
