use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/module-reads-own",
    level: Level::Should,
    statement: "`Module.getResourceAsStream` on a loader's unnamed module gives the loader's own copy.",
    stakes: "Code that reads its resources through its module finds nothing.",
    example: "`r.txt` on the loader's path; ask its unnamed module.",
    fix: "`getResource` is overridden and `findResource` is not.",
    ground: Ground::Specification,
    source: "Javadoc of Module.getResourceAsStream and ClassLoader.findResource(String, String)",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::Modules],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    // A loader may import from its siblings in `findResource`, which the module asks.
    only_if(call.way()? == Way::Module && call.scenario().loaders[call.loader()].siblings.is_empty())?;
    let given = &call.scenario().loaders[call.loader()].path;
    let own @ Content::Bytes(digest) = call.lookup()?.list.iter().find(|copy| call.entry_of(copy).is_some_and(|entry| given.contains(&entry)))? else { return None };
    let is_own = |copy: &Content| copy == own || call.entry_of(copy).is_some_and(|entry| call.is_on_path(entry, call.loader()));
    // An empty file does not tell whose it is.
    let is_empty = |copy: &Content| matches!(copy, Content::Bytes(digest) if digest.0 == 0);
    expect(matches!(call.contents()?, [copy] if is_own(copy) || is_empty(copy)), Due::Bytes(*digest))
}
