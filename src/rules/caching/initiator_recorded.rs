use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/initiator-recorded",
    level: Level::Must,
    statement: "A loader is recorded for the classes that it defined or that the VM asked it for, and for none \
        that it never gave.",
    stakes: "A name changes its meaning for code that is already linked.",
    example: "`p.A` in the parent; ask the child with `Class.forName`, then call its `findLoadedClass`.",
    fix: "Only defining loaders are recorded, or the lookup searches the parents.",
    ground: Ground::Specification,
    source: "JVMS 5.3.2; Javadoc of ClassLoader.findLoadedClass",
    needs: &[Capability::FindLoaded],
    scope: Scope::Symptom,
    check: by_law(&law).and_each_of(set!(Aspect::Record)),
};

/// The model adds the loaders that must have no record.
fn law(call: Call) -> Option<Verdict> {
    only_if(call.method() == Method::FindLoaded)?;
    let is_recorded = |earlier: &Call| {
        earlier.route() == Some(Route::ForName) && earlier.class().is_some_and(|class| !class.definer.is_built_in())
            || earlier.is_search() && earlier.own_class().is_some()
    };
    expect_same(call, call.earlier_here().find(is_recorded)?)
}
