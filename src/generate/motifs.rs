//! Arrangements that chance would hardly ever build.

use super::dice::Dice;
use crate::scenario::{Ask, Class, Code, Entry, EntryKind, Loader, Parent, Pause, Redirect, Route, Step};

fn redirecting(name: &str, to: usize) -> Loader {
    Loader { suite: true, redirects: vec![Redirect { name: name.into(), to }], ..Loader::default() }
}

/// `p.A` passes a `p.C` to `p.B`, and each has its own `p.C` beside it.
pub fn constraint_entries(kind: EntryKind) -> Vec<Entry> {
    let caller = Class { code: Some(Code::Pass { to: "p.B".into(), of: "p.C".into() }), ..Class::new("p.A") };
    let callee = Class { code: Some(Code::Offer("p.C".into())), ..Class::new("p.B") };
    [caller, callee].map(|class| Entry::new(kind, [class, Class::new("p.C")])).into()
}

pub fn constraint(dice: &mut Dice<'_>) -> (Vec<Loader>, Vec<Step>) {
    let callee = Loader { suite: dice.percent(30), ..Loader::new(Parent::Application, [1]) };
    let loaders = vec![callee, redirecting("p.B", 0), Loader::new(Parent::Loader(1), [0])];
    let mut steps = vec![Step::Run { loader: 2, name: "p.A".into() }; dice.within(1..=2)];
    for loader in [0, 2, 0, 2] {
        steps.push(Step::load_by(
            dice.pick(&[Route::Direct, Route::Direct, Route::ForName, Route::Child]),
            loader,
            "p.C",
        ));
    }
    dice.shuffle(&mut steps);
    (loaders, steps)
}

/// Each entry has a class whose superclass is in the other.
pub fn crossed_entries(kind: EntryKind) -> Vec<Entry> {
    let entry = |[class, superclass, other]: [&str; 3]| {
        Entry::new(kind, [Class { extends: Some(superclass.into()), ..Class::new(class) }, Class::new(other)])
    };
    [["p.A", "p.D", "p.C"], ["p.B", "p.C", "p.D"]].map(entry).into()
}

pub fn crossed(dice: &mut Dice<'_>) -> (Vec<Loader>, Vec<Step>) {
    let loaders = vec![
        redirecting("p.D", 3),
        redirecting("p.C", 2),
        Loader::new(Parent::Loader(0), [0]),
        Loader::new(Parent::Loader(1), [1]),
    ];
    let mut ask = |loader, name: &str| Ask {
        route: dice.pick(&[Route::Direct, Route::Direct, Route::ForName]),
        pause: Some(dice.pick(&[Pause::Define, Pause::Supertype])),
        ..Ask::new(loader, name)
    };
    (loaders, vec![Step::Race { threads: vec![ask(2, "p.A"), ask(3, "p.B")] }])
}
