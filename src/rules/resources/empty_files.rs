use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/empty-files",
    level: Level::Should,
    statement: "An empty file is served like any other.",
    stakes: "Marker files such as `beans.xml` are not found.",
    example: "An empty `r.txt` in a jar; ask for it.",
    fix: "A size of 0 is taken for a folder, or for an unknown size.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources],
    scope: Scope::File,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::EmptyFile)),
};
