use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/url-opens",
    level: Level::Must,
    statement: "Every URL that a lookup gives opens to the bytes of that copy.",
    stakes: "The resource is found, and reading it fails.",
    example: "`r.txt` in a jar; open the URL that is given for it.",
    fix: "The URL is put together from strings, without escaping or without `!/`.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.getResource: a URL \"for reading the resource\"",
    needs: &[Capability::Resources, Capability::ResourceUrls],
    scope: Scope::Any,
    check: by_law(&law).and_each_of(set!(Aspect::Url | Aspect::List)).unless(set!(Fact::Miss)).broken_by(set!(Symptom::Unreadable | Symptom::WrongCopy | Symptom::Threw)),
};

/// The model adds the URLs that open to the wrong bytes.
fn law(call: Call) -> Option<Verdict> {
    only_if(matches!(call.method(), Method::Resource | Method::Resources) && !call.files_changed_since(0))?;
    let urls = call.contents()?;
    only_if(!urls.is_empty())?;
    expect(!urls.iter().any(|url| matches!(url, Content::Unreadable(_))), "only URLs that can be read")
}
