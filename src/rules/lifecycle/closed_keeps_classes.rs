use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/closed-keeps-classes",
    level: Level::Should,
    statement: "A closed loader still gives the classes that it has loaded.",
    stakes: "Shutdown hooks and threads that are still ending fail.",
    example: "Load `p.A`, close the loader, load it again.",
    fix: "`loadClass` checks for closing before it checks the cache. If that is on purpose, declare \
        `usable-after-close = false`.",
    ground: Ground::Jdk,
    source: "What the Javadoc of URLClassLoader.close promises for that class",
    needs: &[Capability::Close, Capability::UsableAfterClose],
    scope: Scope::Symptom,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Closed)),
};

fn law(call: Call) -> Option<Verdict> {
    let earlier = call.previous()?;
    only_if(call.is_search() && earlier.own_class().is_some() && call.is_closed())?;
    expect_same(call, earlier)
}
