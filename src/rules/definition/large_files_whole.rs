use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/large-files-whole",
    level: Level::Must,
    statement: "A file of any size is read to its end.",
    stakes: "Large generated classes fail with `ClassFormatError`, and only from jars.",
    example: "A class of 70 KB that does not compress, in a jar; load it.",
    fix: "`available()` is taken for the length, or one `read` for all of it. Read until the stream ends.",
    ground: Ground::Profile,
    source: "The declared order holds for files of any size",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Large)),
};
