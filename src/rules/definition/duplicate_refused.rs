use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/duplicate-refused",
    level: Level::Must,
    statement: "`defineClass` defines a name that is new to the loader, and gives `LinkageError` for one that \
        is not.",
    stakes: "A class is replaced under the code that is linked to it.",
    example: "Define `p.A` twice.",
    fix: "The table of classes is written without a look at it.",
    ground: Ground::Specification,
    source: "JVMS 5.3.5, step 1",
    needs: &[Capability::Define],
    scope: Scope::Any,
    check: each_of(set!(Aspect::Definition)),
};
