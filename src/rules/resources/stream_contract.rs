use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/stream-contract",
    level: Level::Must,
    statement: "A stream gives the same bytes however it is read, and whatever other streams are open.",
    stakes: "Parsers that read byte by byte see a file end at its first byte above 127.",
    example: "A class file as a resource; read it with `read()`, `skip` and parts of a buffer.",
    fix: "`read()` returns a signed byte, an offset is ignored, or two streams share a position.",
    ground: Ground::Specification,
    source: "Javadoc of InputStream.read and InputStream.skip",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let copies = match call.way()? {
        Way::Pieces => &call.lookup()?.stream,
        Way::UrlPieces => &call.lookup()?.list,
        _ => return None,
    };
    only_if(!copies.is_empty())?;
    expect(call.contents()? == copies, "the bytes that reading it whole gives")
}
