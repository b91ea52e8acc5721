use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "lifecycle/redeploy-sees-new-bytes",
    level: Level::Should,
    statement: "A loader that is built after an entry was replaced reads the new entry.",
    stakes: "A redeployed application runs its old code.",
    example: "Load `p.A`, replace its jar, load it through a new loader.",
    fix: "Jars or their bytes are cached by path for the whole process, as `jar:` URL connections do by \
        default.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Redeploy],
    scope: Scope::Event,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::Redeployed)),
};
