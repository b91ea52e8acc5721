use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/reads-folders",
    level: Level::Must,
    statement: "A class in a folder on the path loads.",
    stakes: "Nothing runs from a build's output folder.",
    example: "`p.A` in a folder; load it.",
    fix: "Every URL is opened as a jar. If that is on purpose, declare `folders = false`.",
    ground: Ground::Profile,
    source: "It reads `folders`",
    needs: &[Capability::Folders],
    scope: Scope::Container,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Folder)).unless(set!(Fact::Jar | Fact::Delegated | Fact::Miss)),
};
