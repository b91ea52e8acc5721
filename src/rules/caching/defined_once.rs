use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/defined-once",
    level: Level::Must,
    statement: "A loader defines each name once, so that asking again is no error.",
    stakes: "The second use of a class ends in `LinkageError: duplicate class definition`.",
    example: "`p.A` on the loader's path; load it twice.",
    fix: "`loadClass` does not start with `findLoadedClass`.",
    source: "JVMS 5.3.5, step 1; Javadoc of ClassLoader.loadClass, step 1",
    needs: &[],
    scope: Scope::Neighbour,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Repeat | Fact::DefinedElsewhere)).broken_by(set!(Symptom::Threw)),
};
