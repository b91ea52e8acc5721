use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/files-are-no-folders",
    level: Level::Should,
    statement: "A name that ends in a slash does not find a jar's file of that name.",
    stakes: "Code that tells folders from files by such a lookup takes every file for a folder.",
    example: "`r.txt` in a jar; ask for `r.txt/`.",
    fix: "The last slash is cut off before the lookup.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::Jars],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let is_in_jar = |copy: &Content| call.entry_of(copy).is_some_and(|entry| call.scenario().entries[entry].kind == EntryKind::Jar);
    only_if(call.way()? == Way::AsFolder && call.lookup()?.list.iter().any(is_in_jar))?;
    expect(!call.contents()?.iter().any(is_in_jar), "no copy from a jar")
}
