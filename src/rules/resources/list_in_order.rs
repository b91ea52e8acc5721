use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/list-in-order",
    level: Level::Must,
    statement: "`getResources` lists the copies in the declared order, so that its first is what `getResource` \
        gives.",
    stakes: "The provider or configuration that should be overridden wins.",
    example: "`r.txt` in a child-first loader and its parent; list it.",
    fix: "`getResource` is overridden and `getResources` is not.",
    ground: Ground::OwnAnswers,
    source: "What getResource gives, and the declared order; the Javadoc of ClassLoader.getResources only \
        recommends that they agree",
    needs: &[Capability::Resources],
    scope: Scope::Order,
    check: by_law(&law).and_each_of(set!(Aspect::List)).when(set!(Fact::Shadowed)).broken_by(set!(Symptom::Misordered)),
};

/// The model adds the order of the rest.
fn law(call: Call) -> Option<Verdict> {
    only_if(call.method() == Method::Resources && !call.files_changed_since(0))?;
    let lookup = call.lookup()?;
    let [url @ Content::Bytes(_)] = &lookup.url[..] else { return None };
    // A list that lacks the copy is incomplete, and not out of order.
    only_if(lookup.list.len() > 1 && lookup.list.contains(url))?;
    expect(lookup.list[0] == *url, "a list that starts with what getResource gives")
}
