use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/sibling-invisible",
    level: Level::Must,
    statement: "A loader never sees a class that only an unrelated loader has.",
    stakes: "Plugins are not isolated from each other.",
    example: "Two loaders, `p.A` in the first only; load it through both.",
    fix: "A cache or a search path is static. Keep it in the instance.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[],
    scope: Scope::Neighbour,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.is_search() && call.is_out_of_reach())?;
    only_if(call.holders().any(|holder| !call.is_ancestor_of(holder)))?;
    expect(!call.found_a_file(), Due::Throws(ErrorKind::NotFound))
}
