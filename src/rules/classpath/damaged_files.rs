use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/damaged-files",
    level: Level::Should,
    statement: "A class whose entry in a jar cannot be inflated gives `ClassNotFoundException`, and the rest of the \
        jar works.",
    stakes: "One damaged file ends in an exception that no caller expects, or takes its jar with it.",
    example: "A jar whose `p/A.class` does not inflate; load `p.A`.",
    fix: "The `IOException` is wrapped in an unchecked one, or what was read so far is defined.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.findClass",
    needs: &[Capability::BrokenEntries, Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Uninflatable)),
};
