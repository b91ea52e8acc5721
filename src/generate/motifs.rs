//! Arrangements that chance would hardly ever build.

use super::choices::Choices;
use crate::profile::{Capability, Target};
use crate::scenario::{Ask, Class, Code, Defect, Entry, EntryKind, Loader, Parent, Pause, Redirect, Route, Step};

fn redirecting(name: &str, to: usize) -> Loader {
    Loader { suite: true, redirects: vec![Redirect { name: name.into(), to }], ..Loader::default() }
}

/// `p.A` passes a `p.C` to `p.B`, and each has its own `p.C` beside it.
pub fn constraint_entries(kind: EntryKind) -> Vec<Entry> {
    let caller = Class { code: Some(Code::Pass { to: "p.B".into(), of: "p.C".into() }), ..Class::new("p.A") };
    let callee = Class { code: Some(Code::Offer("p.C".into())), ..Class::new("p.B") };
    [caller, callee].map(|class| Entry::new(kind, [class, Class::new("p.C")])).into()
}

pub fn constraint(choices: &mut Choices<'_>) -> (Vec<Loader>, Vec<Step>) {
    let callee = Loader { suite: choices.percent(30), ..Loader::new(Parent::Application, [1]) };
    let loaders = vec![callee, redirecting("p.B", 0), Loader::new(Parent::Loader(1), [0])];
    let mut steps = vec![Step::Run { loader: 2, name: "p.A".into() }; choices.within(1..=2)];
    for loader in [0, 2, 0, 2] {
        steps.push(Step::load_by(
            choices.pick(&[Route::Direct, Route::Direct, Route::ForName, Route::Child]),
            loader,
            "p.C",
        ));
    }
    choices.shuffle(&mut steps);
    (loaders, steps)
}

/// Each entry has a class whose superclass is in the other.
pub fn crossed_entries(kind: EntryKind) -> Vec<Entry> {
    let entry = |[class, superclass, other]: [&str; 3]| {
        Entry::new(kind, [Class { extends: Some(superclass.into()), ..Class::new(class) }, Class::new(other)])
    };
    [["p.A", "p.D", "p.C"], ["p.B", "p.C", "p.D"]].map(entry).into()
}

pub fn crossed(choices: &mut Choices<'_>) -> (Vec<Loader>, Vec<Step>) {
    let loaders = vec![
        redirecting("p.D", 3),
        redirecting("p.C", 2),
        Loader::new(Parent::Loader(0), [0]),
        Loader::new(Parent::Loader(1), [1]),
    ];
    let mut ask = |loader, name: &str| Ask {
        route: choices.pick(&[Route::Direct, Route::Direct, Route::ForName]),
        pause: Some(choices.pick(&[Pause::Define, Pause::Supertype])),
        ..Ask::new(loader, name)
    };
    (loaders, vec![Step::Race { threads: vec![ask(2, "p.A"), ask(3, "p.B")] }])
}

/// Makes the last classes of an entry a hierarchy with one fault, and nothing else wrong.
pub fn plant_bad_link(choices: &mut Choices<'_>, classes: &mut [Class], target: &Target) {
    let [earlier @ .., superclass, class] = classes else { return };
    let plain = |class: &Class| Class { release: class.release, ..Class::new(class.name.clone()) };
    (*class, *superclass) = (Class { extends: Some(superclass.name.clone()), ..plain(class) }, plain(superclass));
    match (choices.below(8), earlier.last_mut()) {
        (0, Some(third)) => {
            *third = Class { extends: Some(class.name.clone()), ..plain(third) };
            superclass.extends = Some(third.name.clone());
        }
        (0 | 1, _) => superclass.extends = Some(class.name.clone()),
        (2, _) => superclass.interface = true,
        (3, _) => class.implements.extend(class.extends.take()),
        (4, _) if target.has(Capability::FormatChecks) => superclass.defect = Some(Defect::Truncated),
        (5, _) if target.has(Capability::SealedClasses) => superclass.permits.push("p.Z".into()),
        _ => superclass.is_final = true,
    }
}

/// `p.A` refers to `p.B`, which is in another entry.
pub fn late_dependency_entries(kind: EntryKind) -> Vec<Entry> {
    let referrer = Class { code: Some(Code::Refer("p.B".into())), ..Class::new("p.A") };
    [referrer, Class::new("p.B")].map(|class| Entry::new(kind, [class])).into()
}

pub fn late_dependency(choices: &mut Choices<'_>, root: Parent) -> (Vec<Loader>, Vec<Step>) {
    let mut steps = vec![Step::Run { loader: 1, name: "p.A".into() }; 3];
    steps.extend([Step::AddEntry { loader: choices.below(2), entry: 1 }, Step::load(1, "p.B"), Step::load(1, "p.B")]);
    choices.shuffle(&mut steps);
    (vec![Loader::new(root, []), Loader::new(Parent::Loader(0), [0])], steps)
}
