use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/miss-is-not-found",
    level: Level::Must,
    statement: "A name that no loader within reach has gives `ClassNotFoundException`, never null and never \
        another exception.",
    stakes: "Optional dependencies cannot be probed for, and a child stops searching.",
    example: "An empty loader; load `p.A`.",
    fix: "`findClass` returns null, or reads from a null stream. Throw `ClassNotFoundException`.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.loadClass",
    needs: &[],
    scope: Scope::Graph,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Miss)),
};

/// The model adds the misses that follow from the declared order.
fn law(call: Call) -> Option<Verdict> {
    only_if(call.is_search() && call.is_out_of_reach())?;
    // A loader that is closed, has lost its files or is told to fail may throw something else.
    let fails = |&loader: &usize| call.scenario().loaders[loader].fails.iter().any(|name| **name == *call.name());
    only_if(!call.reaches_closed() && !call.files_changed_since(0) && !call.within_reach().iter().any(fails))?;
    expect(call.error() == Some(ErrorKind::NotFound), Due::Throws(ErrorKind::NotFound))
}
