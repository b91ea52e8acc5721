use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "identity/siblings-distinct",
    level: Level::Must,
    statement: "Two loaders that each define a name have two distinct classes.",
    stakes: "Two plugins, or two versions of one, run each other's code.",
    example: "Two loaders with `p.A` each; load it through both.",
    fix: "Classes are kept in one table by name. Key it by loader and name.",
    ground: Ground::Specification,
    source: "JVMS 5.3: a class is its name and its defining loader",
    needs: &[],
    scope: Scope::Neighbour,
    check: by_law(&law).and_each_of(Aspect::CLASSES).when(set!(Fact::Twin)),
};

fn law(call: Call) -> Option<Verdict> {
    let class = call.class()?;
    only_if(call.is_search() && !call.is_out_of_reach())?;
    let is_unrelated = |definer| matches!(definer, Definer::Loader(loader) if !call.reaches(loader));
    let mut twins = call.earlier().filter_map(|earlier| earlier.class()).filter(|twin| is_unrelated(twin.definer)).peekable();
    twins.peek()?;
    expect(twins.all(|twin| twin.id != class.id), Due::NotDefinedBy(class.definer))
}
