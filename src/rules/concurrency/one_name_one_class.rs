use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "concurrency/one-name-one-class",
    level: Level::Must,
    statement: "Threads that race for one name, by any route, all get the one class.",
    stakes: "Start-up fails now and then with `LinkageError: duplicate class definition`.",
    example: "Two threads load `p.A`; the first pauses before it defines the class.",
    fix: "There is no lock, or `findLoadedClass` is called outside it. Hold `getClassLoadingLock(name)` around \
        both.",
    ground: Ground::OwnAnswers,
    source: "What it gives when the threads take turns",
    needs: &[Capability::Races],
    scope: Scope::Event,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::RaceForOne)),
};

/// The model adds the threads that come through different loaders.
fn law(call: Call) -> Option<Verdict> {
    only_if(call.is_search() && call.is_unchanged())?;
    let asks_alike = |rival: &Call| (rival.loader(), rival.name()) == (call.loader(), call.name());
    let winner = call.rivals().find(|rival| asks_alike(rival) && rival.class().is_some())?;
    expect_same(call, winner)
}
