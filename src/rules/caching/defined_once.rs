use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/defined-once",
    level: Level::Must,
    statement: "A loader defines each name once, so that asking again is no error.",
    stakes: "The second use of a class ends in `LinkageError: duplicate class definition`.",
    example: "`p.A` on the loader's path; load it twice.",
    fix: "`loadClass` does not start with `findLoadedClass`.",
    ground: Ground::OwnAnswers,
    source: "The class that it gave before; JVMS 5.3.5, step 1, makes a second definition an error",
    needs: &[],
    scope: Scope::Neighbour,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Repeat | Fact::DefinedElsewhere)).broken_by(set!(Symptom::Threw)),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.is_search() && call.is_unchanged())?;
    let earlier = call.earlier_here().find(|earlier| earlier.own_class().is_some())?;
    expect(call.error() != Some(ErrorKind::Linkage), Due::SameAs(earlier.id()))
}
