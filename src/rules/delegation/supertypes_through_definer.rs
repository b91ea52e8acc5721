use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "delegation/supertypes-through-definer",
    level: Level::Must,
    statement: "The supertypes of a class are those that its defining loader gives for their names.",
    stakes: "A class extends another copy of its superclass than the one its neighbours use.",
    example: "`p.A extends p.B`, with `p.B` in parent and child; load `p.A`.",
    fix: "Supertypes are loaded through another loader or by another route than `loadClass`.",
    ground: Ground::Specification,
    source: "JVMS 5.3.5, steps 3 and 4",
    needs: &[Capability::Supertypes],
    scope: Scope::Route,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Inherits)),
};

fn law(call: Call) -> Option<Verdict> {
    let class = call.class()?;
    let Definer::Loader(definer) = class.definer else { return None };
    only_if(call.is_search() && call.is_unchanged())?;
    let mut verdict = None;
    for supertype in &class.supers {
        if let Some(earlier) = call.last_search(definer, &supertype.name) && let Some(given) = earlier.class() {
            if given.id != supertype.id {
                return expect(false, Due::SubtypeOf(earlier.id()));
            }
            verdict = Some(Verdict::Held);
        }
    }
    verdict
}
