use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/own-statics",
    level: Level::Must,
    statement: "Each class has its own statics, even if another loader has a class of the same name.",
    stakes: "Two applications in one VM share their singletons.",
    example: "Two loaders with a counting `p.A` each; run both.",
    fix: "Static storage is keyed by class name.",
    source: "JVMS 5.3 and 5.4.2",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: by_law(&law),
};

/// `run()` counts its calls in a static, so runs of another class of this name must not show in it.
fn law(call: Call) -> Option<Verdict> {
    let Answer::Count(count) = *call.answer()? else { return None };
    let running = call.running_class()?;
    let runs = call.earlier().filter(|earlier| earlier.method() == Method::Run);
    let (own, others): (Vec<_>, Vec<_>) = runs.partition(|run| run.running_class().map(|class| class.id) == Some(running.id));
    let due = own.len() as u32 + 1;
    only_if(!others.is_empty() || count > due)?;
    expect(count <= due, Due::Count(due))
}
