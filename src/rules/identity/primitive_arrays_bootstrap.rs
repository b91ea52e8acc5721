use crate::rules::prelude::*;
use crate::scenario::names::{Element, array_element};

pub static RULE: Rule = Rule {
    id: "identity/primitive-arrays-bootstrap",
    level: Level::Must,
    statement: "An array of a primitive type belongs to the bootstrap loader, whoever is asked.",
    stakes: "An `int[]` from one loader cannot be passed to another.",
    example: "Ask any loader for `[I`.",
    fix: "Each loader makes its own primitive array classes.",
    ground: Ground::Specification,
    source: "JVMS 5.3.3",
    needs: &[Capability::ForName],
    scope: Scope::Array,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let asks_vm = |call: &Call| call.method() == Method::Load(Route::ForName);
    only_if(asks_vm(&call) && array_element(call.name())? == Element::Primitive)?;
    match call.earlier().find(|earlier| asks_vm(earlier) && earlier.class().is_some()) {
        Some(earlier) => expect_same(call, earlier),
        None => expect(call.class().is_some_and(|array| array.definer == Definer::Bootstrap), Due::BootstrapClass),
    }
}
