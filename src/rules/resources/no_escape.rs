use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/no-escape",
    level: Level::Should,
    statement: "No resource name reaches a file outside the entries of the path.",
    stakes: "Whoever can choose a resource name can read any file.",
    example: "A folder on the path and a file beside it; ask for `../` and that file.",
    fix: "The name is joined to the folder without a check that the result lies inside it.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::Folders],
    scope: Scope::Symptom,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::Escape)),
};
