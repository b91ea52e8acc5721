use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/manifest-forms",
    level: Level::Should,
    statement: "A manifest counts wherever it lies in its jar, with any line ending, and with its keys in any \
        case.",
    stakes: "`Class-Path`, seals and versions are lost for jars that the `jar` tool did not write.",
    example: "A jar whose manifest is its last file; load a class and read its package.",
    fix: "The jar is read with `JarInputStream`, or the manifest by a parser of the loader's own.",
    ground: Ground::Jdk,
    source: "Behaviour of JarFile",
    needs: &[Capability::Jars],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::LOOKUPS | Aspect::Package | Aspect::Signers)).when(set!(Fact::ManifestForm)),
};
