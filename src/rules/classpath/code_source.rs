use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/code-source",
    level: Level::Should,
    statement: "A class's `CodeSource` is the URL of the entry that it came from.",
    stakes: "Code that looks for its own jar finds null, or another jar.",
    example: "`p.A` in a jar; load it and read its code source.",
    fix: "`defineClass` is called with no protection domain, or with one for the whole loader.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.findClass",
    needs: &[Capability::CodeSource],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::CodeSource)),
};
