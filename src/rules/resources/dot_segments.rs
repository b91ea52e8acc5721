use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/dot-segments",
    level: Level::Should,
    statement: "In a folder, a name with `.` or `..` that stays inside it finds its file.",
    stakes: "`Class.getResource(\"../a.txt\")` finds nothing, though it works in the IDE and in tests.",
    example: "`p/r.txt` in a folder; ask for `p/../p/r.txt`.",
    fix: "Every name with `..` is refused, where only those that leave the folder should be.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi, Capability::Folders, Capability::ResourceSpellings],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.way()? == Way::Detour)?;
    let order = |name: &str| call.profile().resource_order(name);
    only_if(order(call.name()) == order(&Way::Detour.respelling(call.name())?))?;
    let is_in_folder = |entry: usize| {
        let entry = &call.scenario().entries[entry];
        entry.kind == EntryKind::Folder && entry.link.is_none()
    };
    let due @ Content::Bytes(digest) = call.lookup()?.list.iter().find(|copy| call.entry_of(copy).is_some_and(is_in_folder))? else { return None };
    expect(call.contents()?.contains(due), Due::Bytes(*digest))
}
