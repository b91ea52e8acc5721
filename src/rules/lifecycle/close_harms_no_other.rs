use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/close-harms-no-other",
    level: Level::Must,
    statement: "Closing a loader leaves every loader that does not depend on it working.",
    stakes: "Stopping one plugin breaks the others.",
    example: "Two loaders over one jar; close the first, load through the second.",
    fix: "An open jar is shared with no count of its users, or `close` is passed on to the parent.",
    ground: Ground::Profile,
    source: "The declared order still holds for the loaders that are open",
    needs: &[Capability::Close],
    scope: Scope::Event,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::OtherClosed)).unless(set!(Fact::Closed)),
};
