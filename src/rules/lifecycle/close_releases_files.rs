use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/close-releases-files",
    level: Level::Should,
    statement: "Once every loader is closed, none of their files is open.",
    stakes: "Redeploying runs out of descriptors, and on Windows the jar cannot be replaced.",
    example: "Load `p.A` from a jar; close the loader.",
    fix: "`close` skips some jars, or a stream is not closed on some path.",
    ground: Ground::Jdk,
    source: "What the Javadoc of URLClassLoader.close promises for that class",
    needs: &[Capability::Close, Capability::Descriptors],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Descriptors)),
};
