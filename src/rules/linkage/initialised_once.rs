use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "linkage/initialised-once",
    level: Level::Must,
    statement: "A class is initialised once, however often and through whichever loader it is used.",
    stakes: "Singletons are made again and their state is lost.",
    example: "Run a counting `p.A` twice.",
    fix: "The state of initialisation is kept by initiating loader, or not at all.",
    ground: Ground::Specification,
    source: "JVMS 5.5",
    needs: &[Capability::Run],
    scope: Scope::Symptom,
    check: by_law(&law),
};

/// The initialiser sets the count of `run()` to 0, so a second one loses the earlier runs.
fn law(call: Call) -> Option<Verdict> {
    let Answer::Count(count) = *call.answer()? else { return None };
    let running = call.running_class()?;
    let counted = |run: &Call| matches!(run.answer(), Some(Answer::Count(_))) && run.running_class().map(|class| class.id) == Some(running.id);
    let due = call.earlier().filter(counted).count() as u32 + 1;
    only_if(due > 1 || count < due)?;
    expect(count >= due, Due::Count(due))
}
