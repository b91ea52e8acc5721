use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "definition/truncated",
    level: Level::Must,
    statement: "A class file that ends early, or is empty, gives `ClassFormatError`.",
    stakes: "A damaged download is reported as a missing class, and the search for the cause goes astray.",
    example: "A truncated `p/A.class`; load `p.A`.",
    fix: "`LinkageError` is caught and turned into `ClassNotFoundException`. Let it pass.",
    ground: Ground::Vm,
    source: "JVMS 4.8 and 5.3.5, step 2",
    needs: &[Capability::FormatChecks, Capability::ClassFiles],
    scope: Scope::File,
    check: each_of(Aspect::CLASSES).when(set!(Fact::Truncated)),
};
