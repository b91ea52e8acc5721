use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/odd-names-harmless",
    level: Level::Should,
    statement: "A string that is no plain path never makes a lookup throw, and gives nothing unless it spells a file \
        or folder.",
    stakes: "A name from configuration or a request crashes the program.",
    example: "An empty folder; ask for a name with a NUL character.",
    fix: "The name is made into a `Path` or a `URI`, or is cut with `substring`, unchecked.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::ResourceSpellings],
    scope: Scope::Symptom,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::OddName)),
};
