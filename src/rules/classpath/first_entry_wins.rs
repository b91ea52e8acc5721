use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/first-entry-wins",
    level: Level::Must,
    statement: "Of several entries that have a name, the first on the path serves it, whatever its kind or file \
        name.",
    stakes: "A patch that is put in front has no effect.",
    example: "`p.A` in two entries of one loader; load it.",
    fix: "Entries are kept in a hash set, sorted or grouped by kind, or an index lets later ones overwrite \
        earlier ones.",
    ground: Ground::Profile,
    source: "It takes `several-entries`, as a path that is searched in order",
    needs: &[Capability::SeveralEntries],
    scope: Scope::Entry,
    check: each_of(set!(Aspect::CLASSES | Aspect::Url | Aspect::List)).when(set!(Fact::SeveralCopies)).broken_by(set!(Symptom::WrongCopy | Symptom::Misordered)),
};
