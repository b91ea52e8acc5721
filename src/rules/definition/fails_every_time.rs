use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/fails-every-time",
    level: Level::Must,
    statement: "A class that cannot be defined gives its error each time it is asked for.",
    stakes: "The first error is swallowed somewhere, and all that the user sees is \"not found\".",
    example: "A truncated `p.A`; load it twice.",
    fix: "Failures go into the cache of misses, or the bytes are thrown away after the first try.",
    ground: Ground::OwnAnswers,
    source: "The error that it gave before",
    needs: &[Capability::ClassFiles],
    scope: Scope::Past,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::RepeatedFailure)),
};

fn law(call: Call) -> Option<Verdict> {
    let earlier = call.previous()?;
    let error = earlier.error()?;
    only_if(call.is_search() && call.is_unchanged_since(&earlier) && !call.name().starts_with("java."))?;
    only_if(error != ErrorKind::NotFound && error != ErrorKind::Linkage)?;
    // A class with several faults may give any of their errors.
    let fails = matches!(call.answer()?, Answer::Threw(_)) && call.error() != Some(ErrorKind::NotFound);
    expect(fails, Due::Throws(error))
}
