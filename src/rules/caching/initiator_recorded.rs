use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/initiator-recorded",
    level: Level::Must,
    statement: "A loader is recorded for the classes that it defined or that the VM asked it for, and for none \
        that it never gave.",
    stakes: "A name changes its meaning for code that is already linked.",
    example: "`p.A` in the parent; ask the child with `Class.forName`, then call its `findLoadedClass`.",
    fix: "Only defining loaders are recorded, or the lookup searches the parents.",
    source: "JVMS 5.3.2; Javadoc of ClassLoader.findLoadedClass",
    needs: &[Capability::FindLoaded],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::Record)),
};
