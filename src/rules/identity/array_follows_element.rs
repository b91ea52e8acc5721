use crate::rules::prelude::*;
use crate::scenario::names::{Element, array_element};

pub static RULE: Rule = Rule {
    id: "identity/array-follows-element",
    level: Level::Must,
    statement: "An array class belongs to the defining loader of its element, and there is one for each element \
        class.",
    stakes: "Arrays of two plugins' classes are confused, and array stores are checked against the wrong class.",
    example: "Two loaders with `p.A` each; ask both for `[Lp.A;`.",
    fix: "Array classes are made by name, without loading the element, or are all kept in the bootstrap loader.",
    ground: Ground::Specification,
    source: "JVMS 5.3.3",
    needs: &[Capability::ForName],
    scope: Scope::Array,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Array)),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.method() == Method::Load(Route::ForName))?;
    let (array, Element::Class(element)) = (call.class()?, array_element(call.name())?) else { return None };
    if call.is_unchanged() && let Some(element) = call.last_search(call.loader(), element).and_then(|search| search.class()) {
        return expect(array.definer == element.definer, Due::NotDefinedBy(array.definer));
    }
    // Whatever the element is, it comes from within reach.
    let Definer::Loader(definer) = array.definer else { return None };
    expect(call.reaches(definer), Due::NotDefinedBy(array.definer))
}
