use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/served",
    level: Level::Should,
    statement: "The files on a loader's path are served as resources.",
    stakes: "`ServiceLoader`, configuration and bytecode scanners find nothing.",
    example: "`r.txt` on the loader's path; ask for it.",
    fix: "`findResource` and `findResources` are not overridden. If that is on purpose, declare `resources = \
        false`.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.findResource, which loaders \"should override\"",
    needs: &[Capability::Resources],
    scope: Scope::Any,
    check: each_of(set!(Aspect::Url)).when(set!(Fact::Own)).broken_by(set!(Symptom::Absent)),
};
