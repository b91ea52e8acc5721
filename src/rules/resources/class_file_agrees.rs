use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/class-file-agrees",
    level: Level::Should,
    statement: "A class file is served as a resource like any other, so that it is the one that the class came \
        from.",
    stakes: "Bytecode tools and debuggers read another class than the one that runs.",
    example: "`p.A` in parent and child; ask for `p/A.class`.",
    fix: "Class files are hidden, dropped once defined, or searched in another order.",
    ground: Ground::OwnAnswers,
    source: "The class that it gives for that name",
    needs: &[Capability::Resources],
    scope: Scope::File,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::ClassFileResource)),
};
