use crate::profile::Source;
use crate::rules::prelude::*;
use crate::scenario::names::JDK_RESOURCE;

pub static RULE: Rule = Rule {
    id: "resources/jdk-files",
    level: Level::Should,
    statement: "A loader that delegates serves the JDK's class files as resources.",
    stakes: "Bytecode libraries cannot work out the common superclass of two classes.",
    example: "An empty loader with no parent; ask for `java/lang/Object.class`.",
    fix: "A null parent is taken to have no resources, or `java/` is filtered out.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.getResource",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    only_if(call.name() == JDK_RESOURCE && matches!(call.method(), Method::Resource | Method::Resources))?;
    only_if(call.profile().resource_order(JDK_RESOURCE).contains(&Source::Parent))?;
    expect(matches!(call.contents()?, [Content::Bytes(_), ..]), "the JDK's file")
}
