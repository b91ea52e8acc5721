use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/name-as-asked",
    level: Level::Must,
    statement: "The class that comes back has the name that was asked for.",
    stakes: "A caller instantiates some other class.",
    example: "`p/A.class` holds another class; load `p.A`.",
    fix: "`defineClass` is given null for the name, or a cache is keyed by less than the whole name.",
    ground: Ground::Specification,
    source: "JVMS 5.3.2 and 5.3.5, step 2",
    needs: &[],
    scope: Scope::Neighbour,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(matches!(call.method(), Method::Load(_)))?;
    expect(*call.class()?.name == *call.name(), Due::RightName)
}
