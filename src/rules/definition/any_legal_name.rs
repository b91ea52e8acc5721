use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/any-legal-name",
    level: Level::Must,
    statement: "A class loads whatever legal characters its name has.",
    stakes: "Nested, generated and non-English classes do not load.",
    example: "`p.A$B` or `p.Größe`; load it.",
    fix: "The name passes through a URL unescaped, through a regular expression, or through the wrong charset.",
    source: "JVMS 4.2.1",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::UnusualName)),
};
