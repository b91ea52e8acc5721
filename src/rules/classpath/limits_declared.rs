use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/limits-declared",
    level: Level::Should,
    statement: "What the loader does not support, and any shape of path that it refuses, is declared in its profile.",
    stakes: "The rules about it are skipped, so a loader that has lost a whole feature would pass.",
    example: "With no profile, a loader that finds nothing in a jar.",
    fix: "If it is on purpose, add the line that the finding gives to the profile; `loadercheck init` writes them all.",
    ground: Ground::Profile,
    source: "A profile claims each capability that it does not set to `false`",
    needs: &[],
    scope: Scope::Any,
    // Probes find its findings, before the search.
    check: each_of(set!()),
};
