//! Arrangements that chance would hardly ever build.

use enumset::EnumSet;

use super::choices::Choices;
use super::entries::{FOLDER_NAMES, JAR_NAMES};
use super::features::Feature;
use super::wiring;
use crate::profile::{Capability, Target};
use crate::scenario::{
    Ask, Class, Code, Defect, Entry, EntryKind, Loader, Manifest, Parent, Pause, Redirect, Resource, Route, Signer,
    Step, Way,
};

pub type Scene = (Vec<Loader>, Vec<Step>);

/// Fixed entries, and a family of loaders and steps for them.
#[derive(Clone, Copy)]
pub enum Motif {
    Constraint,
    CrossedSupertypes,
    LateDependency,
    EveryDefect,
    AcrossLoaders,
    PackageRace,
    Redeployment,
    EveryPath,
    GrowingPath,
    Cleanup,
    Wiring,
}

impl Motif {
    pub fn of(features: EnumSet<Feature>) -> Option<Self> {
        let motifs = [
            (Feature::Constraints, Self::Constraint),
            (Feature::CrossedSupertypes, Self::CrossedSupertypes),
            (Feature::LateDependency, Self::LateDependency),
            (Feature::EveryDefect, Self::EveryDefect),
            (Feature::AcrossLoaders, Self::AcrossLoaders),
            (Feature::PackageRace, Self::PackageRace),
            (Feature::Redeployment, Self::Redeployment),
            (Feature::EveryPath, Self::EveryPath),
            (Feature::GrowingPath, Self::GrowingPath),
            (Feature::Cleanup, Self::Cleanup),
            (Feature::Wiring, Self::Wiring),
        ];
        motifs.into_iter().find(|(feature, _)| features.contains(*feature)).map(|(_, motif)| motif)
    }

    pub fn entries(self, choices: &mut Choices<'_>, target: &Target) -> Vec<Entry> {
        let kind = if target.has(Capability::Jars) { EntryKind::Jar } else { EntryKind::Folder };
        match self {
            Self::Constraint => constraint_entries(kind),
            Self::CrossedSupertypes => crossed_entries(kind),
            Self::LateDependency => late_dependency_entries(kind),
            Self::EveryDefect => vec![Entry::new(kind, Defect::all().map(defective))],
            Self::AcrossLoaders => across_loaders_entries(kind, target),
            Self::PackageRace => package_race_entries(choices, target),
            Self::Redeployment | Self::Cleanup => redeployment_entries(kind, target),
            Self::EveryPath => every_path_entries(target),
            Self::Wiring => wiring::entries(choices, target),
            Self::GrowingPath => vec![Entry::new(kind, [Class::new("p.A")])],
        }
    }

    pub fn scene(self, choices: &mut Choices<'_>, target: &Target) -> Scene {
        let root = if target.has(Capability::ApplicationLoader) { Parent::Application } else { Parent::Null };
        match self {
            Self::Constraint => constraint(choices),
            Self::CrossedSupertypes => crossed(choices),
            Self::LateDependency => late_dependency(choices, root),
            Self::EveryDefect => every_defect(choices, root),
            Self::AcrossLoaders => across_loaders(choices, root, target),
            Self::PackageRace => package_race(choices, root, target),
            Self::Redeployment => redeployment(choices, root, target),
            Self::EveryPath => every_path(choices, root, target),
            Self::GrowingPath => growing_path(choices, root),
            Self::Wiring => wiring::scene(choices, target),
            Self::Cleanup => cleanup(choices, root, target),
        }
    }
}

fn redirecting(name: &str, to: usize) -> Loader {
    Loader { suite: true, redirects: vec![Redirect { name: name.into(), to }], ..Loader::default() }
}

/// `p.A` passes a `p.C` to `p.B`, and each has its own `p.C` beside it.
fn constraint_entries(kind: EntryKind) -> Vec<Entry> {
    let caller = Class { code: Some(Code::Pass { to: "p.B".into(), of: "p.C".into() }), ..Class::new("p.A") };
    let callee = Class { code: Some(Code::Offer("p.C".into())), ..Class::new("p.B") };
    [caller, callee].map(|class| Entry::new(kind, [class, Class::new("p.C")])).into()
}

fn constraint(choices: &mut Choices<'_>) -> Scene {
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
fn crossed_entries(kind: EntryKind) -> Vec<Entry> {
    let entry = |[class, superclass, other]: [&str; 3]| {
        Entry::new(kind, [Class { extends: Some(superclass.into()), ..Class::new(class) }, Class::new(other)])
    };
    [["p.A", "p.D", "p.C"], ["p.B", "p.C", "p.D"]].map(entry).into()
}

fn crossed(choices: &mut Choices<'_>) -> Scene {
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
fn late_dependency_entries(kind: EntryKind) -> Vec<Entry> {
    let referrer = Class { code: Some(Code::Refer("p.B".into())), ..Class::new("p.A") };
    [referrer, Class::new("p.B")].map(|class| Entry::new(kind, [class])).into()
}

fn late_dependency(choices: &mut Choices<'_>, root: Parent) -> Scene {
    let mut steps = vec![Step::Run { loader: 1, name: "p.A".into() }; 3];
    steps.extend([Step::AddEntry { loader: choices.below(2), entry: 1 }, Step::load(1, "p.B"), Step::load(1, "p.B")]);
    choices.shuffle(&mut steps);
    (vec![Loader::new(root, []), Loader::new(Parent::Loader(0), [0])], steps)
}

fn defective(defect: Defect) -> Class {
    Class { defect: Some(defect), ..Class::new(format!("p.D{}", defect as u8)) }
}

/// A quarter of the defects, so that a block has each several times.
fn every_defect(choices: &mut Choices<'_>, root: Parent) -> Scene {
    let loads = Defect::all().filter(|_| choices.percent(25)).map(|defect| Step::load(0, defective(defect).name));
    (vec![Loader::new(root, [0])], loads.collect())
}

const USERS: [&str; 6] = ["p.D", "p.E", "p.F", "p.G", "p.BB", "p.H"];
const STATEFUL: [(&str, Code); 2] = [("q.A", Code::Count), ("q.B", Code::Fail)];

/// One entry has supertypes and a callee, most of them package-private. The other has the classes that use them.
/// Both have classes with state.
fn across_loaders_entries(kind: EntryKind, target: &Target) -> Vec<Entry> {
    let private = |name: &str| Class { package_private: true, ..Class::new(name) };
    let code = |code: Code| target.has(Capability::Run).then_some(code);
    let callee = Class { code: code(Code::Offer("p.A".into())), ..Class::new("p.C") };
    // The names `p.Aa` and `p.BB` have one hash code, so that a table meets the supertype in its subtype's slot.
    let used = [private("p.A"), Class { interface: true, ..private("p.B") }, callee, Class::new("p.Aa")];
    let [a, b, c, d, e, f] = USERS.map(Class::new);
    let users = [
        Class { extends: Some("p.A".into()), ..a },
        Class { implements: vec!["p.B".into()], ..b },
        Class { code: code(Code::Refer("p.A".into())), ..c },
        Class { code: code(Code::Call("p.C".into())), ..d },
        Class { extends: Some("p.Aa".into()), ..e },
        Class { extends: Some("p.BB".into()), ..f },
    ];
    let stateful = || STATEFUL.into_iter().map(|(name, body)| Class { code: code(body), ..Class::new(name) });
    vec![Entry::new(kind, used.into_iter().chain(stateful())), Entry::new(kind, users.into_iter().chain(stateful()))]
}

/// The users lie below what they use, above it, or beside it.
fn across_loaders(choices: &mut Choices<'_>, root: Parent, target: &Target) -> Scene {
    let paths: [&[usize]; 2] =
        choices.pick(&[[&[0], &[1]], [&[0], &[1]], [&[1], &[0]], [&[0], &[1, 0]], [&[1, 0], &[0]]]);
    let mut loaders = vec![Loader::new(root, paths[0].to_vec()), Loader::new(Parent::Loader(0), paths[1].to_vec())];
    loaders.push(Loader::new(root, [1]));
    let mut steps = Vec::new();
    for (name, _) in STATEFUL.iter().filter(|_| target.has(Capability::Run)) {
        steps.extend((0..3).map(|loader| Step::Run { loader, name: (*name).into() }));
    }
    for name in USERS {
        steps.push(if target.has(Capability::Run) {
            Step::Run { loader: 1, name: name.into() }
        } else {
            Step::load(1, name)
        });
    }
    for name in ["p.A", "p.B", "p.Aa"] {
        let loader = choices.below(2);
        steps.push(Step::load(loader, name));
        steps.extend(target.has(Capability::FindLoaded).then(|| Step::FindLoaded { loader: 1, name: name.into() }));
    }
    choices.shuffle(&mut steps);
    steps.truncate(choices.within(3..=steps.len()));
    (loaders, steps)
}

/// `p.A` lies in a sealed or signed jar, and `p.B` in a plain one.
fn package_race_entries(choices: &mut Choices<'_>, target: &Target) -> Vec<Entry> {
    let jar = |name: &str| Entry::new(EntryKind::Jar, [Class::new(name)]);
    let guarded = match target.has(Capability::Signers) && choices.percent(25) {
        true => Entry { signer: Some(Signer::One), ..jar("p.A") },
        false => Entry { manifest: Manifest { sealed: true, ..Manifest::default() }, ..jar("p.A") },
    };
    vec![guarded, jar("p.B")]
}

fn package_race(choices: &mut Choices<'_>, root: Parent, target: &Target) -> Scene {
    let on_jvm = target.has(Capability::Jvm);
    let mut threads = vec![Ask::new(1, "p.A"), Ask::new(1, "p.B")];
    choices.shuffle(&mut threads);
    threads[0].pause = Some(if on_jvm && choices.percent(80) { Pause::Package } else { Pause::Define });
    let loaders = vec![Loader { suite: on_jvm, ..Loader::new(root, []) }, Loader::new(Parent::Loader(0), [0, 1])];
    (loaders, vec![Step::Race { threads }])
}

/// A folder and a jar, each with a class, a class that only its next version has, and a resource.
fn redeployment_entries(kind: EntryKind, target: &Target) -> Vec<Entry> {
    let entry = |kind| Entry {
        resources: vec![Resource { name: "r.txt".into(), ..Resource::default() }],
        ..Entry::new(kind, [Class::new("p.A"), Class { late: true, ..Class::new("p.B") }])
    };
    vec![entry(if target.has(Capability::Folders) { EntryKind::Folder } else { kind }), entry(kind)]
}

/// One loader is asked before and after its entry changes, and its successor afterwards.
fn redeployment(choices: &mut Choices<'_>, root: Parent, target: &Target) -> Scene {
    let entry = choices.below(2);
    let asked = |loader| [Step::load(loader, "p.A"), Step::load(loader, "p.B"), Step::resource(loader, "r.txt")];
    let kept: Vec<_> =
        (0..3).map(|ask| choices.percent(70) && (ask < 2 || target.has(Capability::Resources))).collect();
    let asks = |loader| asked(loader).into_iter().zip(&kept).filter_map(|(step, kept)| kept.then_some(step));
    let mut steps = Vec::from_iter(asks(0));
    steps.extend((target.has(Capability::Close) && choices.percent(25)).then_some(Step::Dispose { loader: 0 }));
    steps.push(if choices.percent(85) { Step::Rewrite { entry } } else { Step::Delete { entry } });
    steps.extend(asks(0).chain(asks(1)));
    (vec![Loader::new(root, [entry]); 2], steps)
}

/// An entry of each awkward name that the subject can read, and a jar that lists files only. A crowded jar is first.
fn every_path_entries(target: &Target) -> Vec<Entry> {
    let entry = |kind| Entry {
        resources: ["p/r.txt", "p/s.txt"].map(|name| Resource { name: name.into(), ..Resource::default() }).into(),
        ..Entry::new(kind, [Class::new("p.A")])
    };
    let named = |kind, names: &'static [&str]| {
        let names = names.iter().filter(|name| target.can_write(name));
        names.map(move |&name| Entry { file_name: Some(name.into()), ..entry(kind) })
    };
    let jar = entry(EntryKind::Jar);
    let shaped = [Entry { crowded: true, ..jar.clone() }, Entry { no_directories: true, ..jar }];
    let jars = shaped.into_iter().chain(named(EntryKind::Jar, JAR_NAMES)).filter(|_| target.has(Capability::Jars));
    jars.chain(named(EntryKind::Folder, FOLDER_NAMES).filter(|_| target.has(Capability::Folders))).collect()
}

/// Uses the URLs of a few entries in the ways that depend on their text.
fn every_path(choices: &mut Choices<'_>, root: Parent, target: &Target) -> Scene {
    let entries = every_path_entries(target);
    let mut path: Vec<_> = (0..entries.len()).filter(|&entry| !entries[entry].crowded).collect();
    choices.shuffle(&mut path);
    path.truncate(if target.has(Capability::SeveralEntries) { 3 } else { 1 });
    // Opening a crowded jar takes as long as many scenarios.
    if choices.percent(8) {
        return (vec![Loader::new(root, [0])], vec![Step::load(0, "p.A")]);
    }
    let ways = [Way::Text, Way::Uri, Way::File, Way::Relative, Way::JarConnection, Way::Folder, Way::OpenFolder];
    let steps = ways.into_iter().filter(|_| choices.percent(35));
    (vec![Loader::new(root, path)], steps.map(|way| Step::Use { loader: 0, name: "p/r.txt".into(), way }).collect())
}

/// Mostly for a class that is missing, since that request goes through the whole path.
fn growing_path(choices: &mut Choices<'_>, root: Parent) -> Scene {
    let name = if choices.percent(85) { "p.B" } else { "p.A" };
    (vec![Loader::new(root, [0])], vec![Step::load_by(Route::Growing, 0, name)])
}

/// One loader opens an entry, which it has from the start or was given later, and is closed.
fn cleanup(choices: &mut Choices<'_>, root: Parent, target: &Target) -> Scene {
    let entry = usize::from(choices.percent(75));
    let is_added = target.has(Capability::AddEntry) && choices.percent(50);
    let asks = [Step::load(0, "p.A"), Step::load(0, "p.B"), Step::resource(0, "r.txt")];
    let asks = asks.into_iter().take(2 + usize::from(target.has(Capability::Resources)));
    let mut steps = Vec::from_iter(is_added.then_some(Step::AddEntry { loader: 0, entry }));
    steps.extend(asks.filter(|_| choices.percent(60)));
    steps.push(Step::Release);
    let has_entry = !is_added || !target.has(Capability::EmptyPath);
    (vec![Loader::new(root, Vec::from_iter(has_entry.then_some(if is_added { 0 } else { entry })))], steps)
}
