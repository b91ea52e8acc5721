use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/streams-follow-files",
    level: Level::Should,
    statement: "After a file in a folder has changed, `getResourceAsStream` gives the bytes that `getResource` \
        points to.",
    stakes: "An edited template or setting shows by one method and not by the other.",
    example: "`r.txt` in a folder; read it, replace it and read it again.",
    fix: "The bytes of streams are cached, and the URLs point to the files.",
    ground: Ground::OwnAnswers,
    source: "What getResource gives",
    needs: &[Capability::Resources, Capability::ResourceUrls, Capability::Redeploy, Capability::Folders],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.method() == Method::ResourceAsStream && call.files_changed_since(0))?;
    let lookup = call.lookup()?;
    only_if(matches!(lookup.url[..], [] | [Content::Bytes(_)]))?;
    expect(lookup.stream == lookup.url, "a stream of what getResource gives")
}
