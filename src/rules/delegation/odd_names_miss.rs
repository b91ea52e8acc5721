use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/odd-names-miss",
    level: Level::Should,
    statement: "A string that cannot be a class name gives `ClassNotFoundException` or `NoClassDefFoundError`.",
    stakes: "Frameworks that try strings from configuration as class names crash.",
    example: "An empty loader; load the empty name, or `p/A`.",
    fix: "The name is cut with `substring` or made into a `Path` unchecked, or slashes are turned into dots.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::OddName)),
};
