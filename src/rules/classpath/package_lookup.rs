use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/package-lookup",
    level: Level::Should,
    statement: "`getPackage` gives null until a class of the package is loaded, and then that class's `Package`, \
        which `getPackages` lists.",
    stakes: "Code that defines a package only if it is absent never does, and version checks find no package.",
    example: "`p.A` in a jar; ask for the package `p` before and after loading it.",
    fix: "`getPackage` is overridden to define or cache what it is asked for, or `definePackage` is never called.",
    ground: Ground::Jdk,
    source: "Behaviour of ClassLoader.getPackage and ClassLoader.getPackages",
    needs: &[Capability::PackageAttributes, Capability::JavaApi],
    scope: Scope::Symptom,
    check: each_of(set!(Aspect::PackageLookup)),
};
