use crate::rules::prelude::*;
use crate::profile::Source;

pub static RULE: Rule = Rule {
    id: "identity/one-definer",
    level: Level::Must,
    statement: "A class that comes from another loader is that loader's class, not a copy of it.",
    stakes: "Parent and child each have their own class, and objects cannot pass between them.",
    example: "`p.A` in the parent only; load it through the child.",
    fix: "The child reads the parent's class file and defines it itself. Return what the parent's `loadClass` \
        gives.",
    ground: Ground::Profile,
    source: "The declared order, which has no `parent-copy`",
    needs: &[],
    scope: Scope::Symptom,
    check: by_law(&law),
};

/// The file of a class is on the path of the loader that defines it, unless the profile says that it makes copies.
fn law(call: Call) -> Option<Verdict> {
    let class = call.class()?;
    let Definer::Loader(definer) = class.definer else { return None };
    only_if(call.is_search() && call.holders().any(|holder| holder != call.loader() && call.reaches(holder)))?;
    let (entry, _) = call.source_of(class)?;
    only_if(call.within_reach().iter().any(|&other| other != call.loader() && call.is_on_path(entry, other)))?;
    only_if(!call.profile().class_order(call.name()).contains(&Source::ParentCopy))?;
    expect(call.is_on_path(entry, definer), Due::NotDefinedBy(class.definer))
}
