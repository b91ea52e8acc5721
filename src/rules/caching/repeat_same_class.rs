use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/repeat-same-class",
    level: Level::Must,
    statement: "Asking again gives the same class.",
    stakes: "Statics are lost and casts fail between two uses of one name.",
    example: "`p.A` on the loader's path; load it twice.",
    fix: "Each request makes a new inner loader, or the cache is consulted after the search.",
    ground: Ground::OwnAnswers,
    source: "The class that it gave before; JVMS 5.3 recommends one class for one name",
    needs: &[],
    scope: Scope::Past,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Repeat | Fact::DefinedElsewhere)),
};

/// The model adds the repeats that come by another route or loader, or after a change that does not concern them.
fn law(call: Call) -> Option<Verdict> {
    let earlier = call.previous()?;
    only_if(call.is_search() && earlier.class().is_some() && !call.reaches_closed())?;
    // A loader stands by what it has defined, and the VM by what it has recorded. Other answers may follow a change.
    let is_final = earlier.own_class().is_some() || call.route() == Some(Route::ForName);
    only_if(is_final || call.is_unchanged_since(&earlier))?;
    expect_same(call, earlier)
}
