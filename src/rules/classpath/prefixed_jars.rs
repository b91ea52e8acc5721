use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/prefixed-jars",
    level: Level::Should,
    statement: "A jar with a launch script in front is read.",
    stakes: "Executable jars look empty.",
    example: "`p.A` in a jar that starts with a script; load it.",
    fix: "The jar is read from its start with `JarInputStream`, and not through its central directory.",
    ground: Ground::Jdk,
    source: "Behaviour of java.util.zip.ZipFile",
    needs: &[Capability::Jars],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Prefixed)),
};
