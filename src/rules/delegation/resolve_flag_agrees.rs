use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/resolve-flag-agrees",
    level: Level::Must,
    statement: "`loadClass(name, true)` gives what `loadClass(name)` gives.",
    stakes: "Callers that ask for linking get another class, or none.",
    example: "`p.A` on the loader's path; load it with `resolve` set.",
    fix: "The branch for `resolve` returns early or searches differently.",
    ground: Ground::OwnAnswers,
    source: "What it gives without the flag, which by the Javadoc of ClassLoader.loadClass only links the class",
    needs: &[Capability::Jvm],
    scope: Scope::Route,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::ResolveFlag)),
};

fn law(call: Call) -> Option<Verdict> {
    let other = match call.route()? {
        Route::Direct => Route::Resolve,
        Route::Resolve => Route::Direct,
        _ => return None,
    };
    let earlier = call.earlier_here().find(|earlier| earlier.route() == Some(other))?;
    only_if(call.is_unchanged())?;
    expect_same(call, earlier)
}
