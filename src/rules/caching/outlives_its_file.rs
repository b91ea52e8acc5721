use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "caching/outlives-its-file",
    level: Level::Must,
    statement: "A loaded class stays what it is when its file is replaced or deleted.",
    stakes: "A running application fails halfway through a deployment.",
    example: "Load `p.A`, replace its entry, load it again.",
    fix: "The file is checked before the cache. To reload, make a new loader.",
    ground: Ground::OwnAnswers,
    source: "The class that it gave before; JVMS 5.3 recommends one class for one name",
    needs: &[Capability::Redeploy],
    scope: Scope::Event,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Outlived)),
};

fn law(call: Call) -> Option<Verdict> {
    let earlier = call.previous()?;
    only_if(call.is_search() && earlier.own_class().is_some() && !call.reaches_closed())?;
    only_if(call.files_changed_since(earlier.step()))?;
    expect_same(call, earlier)
}
