use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/parent-error-propagates",
    level: Level::Should,
    statement: "When the parent fails with anything but \"not found\", the failure reaches the caller.",
    stakes: "A broken class in the host is silently replaced by the plugin's copy, or reported as absent.",
    example: "The parent throws `IllegalStateException` for `p.A`; load it through the child.",
    fix: "The call to the parent catches `Throwable` or `LinkageError`. Catch `ClassNotFoundException` only.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.loadClass",
    needs: &[],
    scope: Scope::Graph,
    check: each_of(Aspect::CLASSES).when(set!(Fact::ParentError)).unless(set!(Fact::SupertypeBelow)).broken_by(set!(Symptom::Accepted | Symptom::Hidden | Symptom::WrongError | Symptom::Null)),
};
