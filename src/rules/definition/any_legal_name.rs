use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/any-legal-name",
    level: Level::Must,
    statement: "A class loads whatever letters, digits and `$` its name has.",
    stakes: "Nested, generated and non-English classes do not load.",
    example: "`p.A$B` or `p.Größe`; load it.",
    fix: "The name passes through a URL unescaped, through a regular expression, or through the wrong charset.",
    ground: Ground::Profile,
    source: "The declared order holds for every binary name: Javadoc of ClassLoader; JLS 13.1",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::UnusualName)).unless(set!(Fact::VmName)),
};
