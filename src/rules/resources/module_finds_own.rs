use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "resources/module-finds-own",
    level: Level::Should,
    statement: "`Class.forName(Module, String)` finds the classes that the loader itself holds.",
    stakes: "Code that looks classes up by module finds nothing.",
    example: "`p.A` on the loader's path; ask for it in the loader's unnamed module.",
    fix: "The search is all in `loadClass`, and `findClass` always throws.",
    ground: Ground::Specification,
    source: "Javadoc of Class.forName(Module, String) and ClassLoader.findClass(String, String)",
    needs: &[Capability::Modules],
    scope: Scope::Route,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Module)),
};
