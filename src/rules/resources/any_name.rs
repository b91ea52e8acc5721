use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/any-name",
    level: Level::Must,
    statement: "A resource is served whatever characters its name has.",
    stakes: "Files with spaces or accents in their names are not found, or cannot be opened.",
    example: "`a b.txt` on the loader's path; ask for it.",
    fix: "The name goes into a URL unescaped, or is decoded once too often.",
    ground: Ground::Profile,
    source: "The declared order holds for every name",
    needs: &[Capability::Resources],
    scope: Scope::File,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::UnusualName)),
};
