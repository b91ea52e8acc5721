use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/jar-comments",
    level: Level::Should,
    statement: "A jar with comments and extra fields is read like any other.",
    stakes: "Jars from some build tools are taken for corrupt.",
    example: "`p.A` in a jar with a comment; load it.",
    fix: "A zip reader of the loader's own expects the directory at a fixed distance from the end, or takes a local \
        header's length from the directory.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Comments)),
};
