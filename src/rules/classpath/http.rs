use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/http",
    level: Level::Must,
    statement: "A loader that declares it reads folders over HTTP.",
    stakes: "Remote code does not load, or an error page is taken for a class.",
    example: "`p.A` behind an `http:` URL; load it.",
    fix: "The URL is taken for a file, or the status of the response is not checked.",
    ground: Ground::Profile,
    source: "It declares `http`",
    needs: &[Capability::Http],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Http)),
};
