use crate::rules::prelude::*;
use crate::scenario::Code;

pub static RULE: Rule = Rule {
    id: "delegation/resolution-agrees",
    level: Level::Must,
    statement: "A reference in running code resolves to what the defining loader gives for that name.",
    stakes: "Code runs against classes that its own loader would not give.",
    example: "`p.A` refers to `p.B`; run `p.A`.",
    fix: "References are resolved through the caller's loader, or through a global table.",
    ground: Ground::Specification,
    source: "JVMS 5.4.3.1",
    needs: &[Capability::Run],
    scope: Scope::Route,
    check: by_law(&law).and_each_of(set!(Aspect::Resolution)),
};

fn law(call: Call) -> Option<Verdict> {
    let running = call.running_class()?;
    only_if(call.is_unchanged())?;
    let (Definer::Loader(definer), Some(Code::Refer(name))) = (running.definer, &call.source_of(running)?.1.code) else {
        return None;
    };
    let earlier = call.last_search(definer, name)?;
    // A class that is not public, or is in another module, may load and still be refused to this code.
    only_if(!call.source_of(earlier.class()?)?.1.package_private && earlier.class()?.module == running.module)?;
    expect_same(call, earlier)
}
