use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/child-invisible",
    level: Level::Must,
    statement: "A parent never sees a class that only its child has.",
    stakes: "A host comes to depend on whichever plugin was loaded first, and can never unload it.",
    example: "`p.A` in the child only; load it through the parent.",
    fix: "Loaders share a static table or a list of children. Keep such state in each loader.",
    ground: Ground::Profile,
    source: "The declared order",
    needs: &[],
    scope: Scope::Neighbour,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.is_search() && call.is_out_of_reach())?;
    only_if(call.holders().any(|holder| call.is_ancestor_of(holder)))?;
    expect(!call.found_a_file(), Due::Throws(ErrorKind::NotFound))
}
