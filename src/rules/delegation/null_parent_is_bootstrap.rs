use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/null-parent-is-bootstrap",
    level: Level::Should,
    statement: "A loader with a null parent works, and sees the JDK but not the application path.",
    stakes: "Tools that ask for isolation get the launcher's own libraries, or a `NullPointerException`.",
    example: "A loader with a null parent; load a class of the application path.",
    fix: "`getParent()` is used without a null check, or the system loader stands in for null. If that is on \
        purpose, declare `null-parent`.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.loadClass",
    needs: &[Capability::ApplicationLoader],
    scope: Scope::Graph,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::NullParent)),
};
