use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/folders-open",
    level: Level::Should,
    statement: "A URL that is given for a folder can be opened.",
    stakes: "A scanner that was given the URL fails with `FileNotFoundException`.",
    example: "`p/r.txt` in a jar that lists files only; open each URL for `p/`.",
    fix: "A folder that the jar only implies gets a plain `jar:` URL, for which the JDK finds no entry.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.way()? == Way::OpenFolder && call.name().contains('/') && !call.lookup()?.list.is_empty())?;
    let folders = call.contents().filter(|folders| !folders.is_empty())?;
    expect(folders.iter().all(|folder| matches!(folder, Content::Bytes(_))), "URLs that can be opened")
}
