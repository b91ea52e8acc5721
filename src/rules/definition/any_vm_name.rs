use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/any-vm-name",
    level: Level::Should,
    statement: "A class loads whose name the VM allows and the Java language does not.",
    stakes: "Classes from other JVM languages and from code generators do not load.",
    example: "`p.A-B` or `p.A#B`; load it.",
    fix: "The name passes through a URL unescaped, or through a regular expression.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader, which takes every name of JVMS 4.2.1",
    needs: &[],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::VmName)),
};
