use crate::rules::prelude::*;
use crate::scenario::names::module_name;

pub static RULE: Rule = Rule {
    id: "modules/defined-in-module",
    level: Level::Must,
    statement: "A class from a modular jar is in the named module of that jar.",
    stakes: "The class lands in the unnamed module, where nothing is encapsulated and `ServiceLoader` ignores its \
        descriptor.",
    example: "`p.A` in the module `e0`; load it.",
    fix: "The layer maps the module to another loader than the one that defines its classes, or the descriptor lacks \
        a package.",
    ground: Ground::Profile,
    source: "It has `named-modules`; JVMS 5.3.6",
    needs: &[Capability::NamedModules],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let class = call.class()?;
    let (entry, _) = call.source_of(class)?;
    let is_the_suites = matches!(class.definer, Definer::Loader(node) if call.scenario().loaders[node].suite);
    only_if(!is_the_suites && call.scenario().entries[entry].module.is_some())?;
    expect(class.module.as_deref() == Some(&module_name(entry)), Due::InModule(entry))
}
