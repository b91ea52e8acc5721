use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/length-known",
    level: Level::Should,
    statement: "A URL's connection, and a new stream by `available`, give the length of the resource.",
    stakes: "Servers send a wrong `Content-Length`, and code that sizes its buffer by the answer reads a part.",
    example: "`r.txt` in a jar; ask its connection for `getContentLengthLong`.",
    fix: "Only `getContentLength` is overridden, the compressed size is given, or the stream is a bare \
        `InflaterInputStream`.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let copies = match call.way()? {
        Way::Length => &call.lookup()?.list,
        Way::Available => &call.lookup()?.stream,
        _ => return None,
    };
    only_if(!copies.is_empty())?;
    let lengths = copies.iter().filter_map(|copy| if let Content::Bytes(digest) = copy { Some(digest.0 as i64) } else { None });
    expect(*call.used()? == Used::Lengths(lengths.collect()), "the length of each copy")
}
