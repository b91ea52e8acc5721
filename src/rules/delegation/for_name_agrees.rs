use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/for-name-agrees",
    level: Level::Must,
    statement: "`Class.forName` gives what `loadClass` gives.",
    stakes: "Reflection and linked code disagree on what a name means.",
    example: "`p.A` on the loader's path; ask for it with `Class.forName`.",
    fix: "The VM's requests take another path through the loader than direct calls.",
    ground: Ground::Specification,
    source: "JVMS 5.3.2",
    needs: &[Capability::ForName],
    scope: Scope::Route,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::ForName)),
};

fn law(call: Call) -> Option<Verdict> {
    let other = match call.route()? {
        Route::Direct => Route::ForName,
        Route::ForName => Route::Direct,
        _ => return None,
    };
    let earlier = call.earlier_here().find(|earlier| earlier.route() == Some(other))?;
    only_if(call.is_unchanged())?;
    expect_same(call, earlier)
}
