use crate::rules::prelude::*;
use crate::scenario::Step;

pub static RULE: Rule = Rule {
    id: "resources/held-across-steps",
    level: Level::Should,
    statement: "A stream or a list that is half read can be read to its end, whatever is loaded, added or closed \
        elsewhere meanwhile.",
    stakes: "Undeploying one plugin breaks a read in another, or `ServiceLoader` fails half way.",
    example: "Two loaders on one jar, with a stream open in each; close one and read on in the other.",
    fix: "Loaders share open jars with no count of users, or the enumeration walks a list that changes.",
    ground: Ground::Jdk,
    source: "Behaviour of URLClassLoader",
    needs: &[Capability::Resources, Capability::JavaApi],
    scope: Scope::Symptom,
    check: by_law(&law),
};

fn law(call: Call) -> Option<Verdict> {
    let copies = match call.way()? {
        Way::ResumeStream => &call.lookup()?.stream,
        Way::ResumeList => &call.lookup()?.list,
        _ => return None,
    };
    let is_hold = |earlier: &Call| matches!(call.scenario().steps[earlier.step()], Step::Use { way: Way::Hold, .. });
    let hold = call.earlier_here().find(|earlier| is_hold(earlier) || earlier.method() == call.method())?;
    only_if(is_hold(&hold) && hold.lookup() == call.lookup() && !copies.is_empty())?;
    expect(call.contents()? == copies, "what a new lookup gives")
}
