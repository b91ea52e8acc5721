use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "modules/encapsulation",
    level: Level::Must,
    statement: "Of a package that a named module does not open, the class files are served and nothing else is.",
    stakes: "Any code can read what a module keeps to itself, or a framework cannot read its class files.",
    example: "`p/r.txt` beside `p.A`, in a module that does not open `p`; look it up.",
    fix: "`findResource` asks the module's reader without looking at `opens`, or hides class files too.",
    ground: Ground::Specification,
    source: "Javadoc of ClassLoader.findResource: it \"must not find\" them",
    needs: &[Capability::NamedModules, Capability::Resources],
    scope: Scope::Event,
    check: each_of(Aspect::RESOURCES).when(set!(Fact::Encapsulated)),
};
