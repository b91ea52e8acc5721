use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/signers",
    level: Level::Should,
    statement: "A class has the signers of its jar, by `getSigners` and by its `CodeSource`, and a class from \
        elsewhere has none.",
    stakes: "Cryptography providers and licence checks refuse to run.",
    example: "`p.A` in a signed jar; load it and read its signers.",
    fix: "The `CodeSource` is made before the entry has been read to its end, or once for the whole loader. If that \
        is on purpose, declare `signers = false`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader.findClass",
    needs: &[Capability::Signers, Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Signers)),
};
