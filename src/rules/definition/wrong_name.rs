use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/wrong-name",
    level: Level::Must,
    statement: "A file that holds another class than its path says gives `NoClassDefFoundError`.",
    stakes: "A class in the wrong folder looks absent, with no hint of why.",
    example: "`p/A.class` holds `p.AOther`; load `p.A`.",
    fix: "`NoClassDefFoundError` is caught, or the name in the file is not compared.",
    ground: Ground::Vm,
    source: "JVMS 5.3.5, step 2",
    needs: &[Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Misnamed)),
};
