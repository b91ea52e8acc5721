use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/own-statics",
    level: Level::Must,
    statement: "Each class has its own statics, even if another loader has a class of the same name.",
    stakes: "Two applications in one VM share their singletons.",
    example: "Two loaders with a counting `p.A` each; run both.",
    fix: "Static storage is keyed by class name.",
    ground: Ground::Specification,
    source: "JVMS 5.3 and 5.4.2",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: by_law(&law),
};

/// `run()` counts its calls in a static, so the count is at most the number of this very class's runs.
fn law(call: Call) -> Option<Verdict> {
    let Answer::Count(count) = *call.answer()? else { return None };
    let running = call.running_class()?;
    let runs: Vec<_> = call.earlier().filter_map(|earlier| earlier.running_class()).collect();
    let due = runs.iter().filter(|class| class.id == running.id).count() as u32 + 1;
    only_if(!runs.is_empty() || count > due)?;
    expect(count <= due, Due::Count(due))
}
