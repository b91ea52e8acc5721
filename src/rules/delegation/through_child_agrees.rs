use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/through-child-agrees",
    level: Level::Must,
    statement: "A loader gives its children the answers that it gives callers.",
    stakes: "Code in a child loader gets another copy of a class than the plugin itself, and casts fail.",
    example: "`p.A` in a child-first loader and its parent; load it through an empty child.",
    fix: "Only `loadClass(String)` is overridden, but children call `loadClass(String, boolean)`. Override that \
        one.",
    ground: Ground::OwnAnswers,
    source: "What it gives to callers",
    needs: &[Capability::Jvm],
    scope: Scope::Route,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::AsParent)),
};

fn law(call: Call) -> Option<Verdict> {
    let other = match call.route()? {
        Route::Direct => Route::Child,
        Route::Child => Route::Direct,
        _ => return None,
    };
    let earlier = call.earlier_here().find(|earlier| earlier.route() == Some(other))?;
    only_if(call.is_unchanged())?;
    expect_same(call, earlier)
}
