use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/java-from-jdk",
    level: Level::Must,
    statement: "A class of the JDK comes from the JDK even if a classpath has a file of that name, and nothing \
        else under `java.` loads.",
    stakes: "A jar that bundles JDK classes makes every load fail with `SecurityException`.",
    example: "`java/lang/String.class` on the loader's path; load `java.lang.String`.",
    fix: "A child-first loader looks at its own path for `java.*` too. Delegate those names first.",
    source: "Javadoc of ClassLoader.defineClass; the declared order",
    needs: &[Capability::JdkClasses],
    scope: Scope::Neighbour,
    check: each_of(Aspect::CLASSES).when(set!(Fact::JdkShadow)),
};
