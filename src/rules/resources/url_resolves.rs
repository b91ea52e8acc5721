use crate::rules::prelude::*;
use crate::scenario::names::{NEIGHBOUR, folder};

pub static RULE: Rule = Rule {
    id: "resources/url-resolves",
    level: Level::Should,
    statement: "A name that is resolved against a resource's URL gives the file beside it.",
    stakes: "Schemas, stylesheets and configuration files cannot include their neighbours.",
    example: "`r.txt` and `s.txt` in a jar; open `new URL(url, \"s.txt\")`.",
    fix: "The URL's handler always opens the file that it was made for.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.way()? == Way::Relative)?;
    let neighbour = call.beside(call.lookup()?.url.first()?, &format!("{}{NEIGHBOUR}", folder(call.name())))?;
    expect(call.contents()? == [Content::Bytes(neighbour)], Due::Bytes(neighbour))
}
