use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/any-extension",
    level: Level::Should,
    statement: "A jar is read though its name does not end in `.jar`, and a folder though its name does.",
    stakes: "Zip files and exploded jars on a classpath are ignored.",
    example: "`p.A` in a jar called `lib.zip`; load it.",
    fix: "The extension decides between jar and folder. Go by the last slash of the URL, or ask the file system.",
    ground: Ground::Jdk,
    source: "What the Javadoc of URLClassLoader promises for that class",
    needs: &[Capability::AnyExtension],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::OddExtension)),
};
