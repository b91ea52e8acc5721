//! A motif for loaders whose packages have one owner: a library, its users, and a parent with look-alikes.

use super::choices::Choices;
use super::motifs::Scene;
use crate::profile::{Capability, Target};
use crate::scenario::names::class_file;
use crate::scenario::{Class, Code, Entry, EntryKind, Loader, Module, Name, Parent, Resource, Route, Step};

const LIBRARY: usize = 0;
/// As a module, it requires the library.
const READER: usize = 1;
const STRANGER: usize = 2;
const LOOK_ALIKES: usize = 3;
/// As a module, the library exports the first package, opens the second and keeps the third to itself.
const LIBRARY_PACKAGES: [&str; 3] = ["q", "q.o", "q.i"];
const USER_PACKAGES: [&str; 2] = ["p", "p.s"];

fn library_classes(simple_name: &str) -> impl Iterator<Item = Name> {
    LIBRARY_PACKAGES.into_iter().map(move |package| format!("{package}.{simple_name}").into())
}

/// A class that extends each of the library's, and one that refers to each.
fn users(package: &str) -> Vec<Class> {
    let uses = library_classes("A").zip([["A", "D"], ["B", "E"], ["C", "F"]]).flat_map(|(used, names)| {
        let [subclass, referrer] = names.map(|name| Class::new(format!("{package}.{name}")));
        [Class { extends: Some(used.clone()), ..subclass }, Class { code: Some(Code::Refer(used)), ..referrer }]
    });
    uses.collect()
}

fn resources(packages: &[&str], file: &str) -> Vec<Name> {
    let in_packages = packages.iter().map(|package| format!("{}/{file}", package.replace('.', "/")).into());
    in_packages.chain([file.into()]).collect()
}

pub fn entries(choices: &mut Choices<'_>, target: &Target) -> Vec<Entry> {
    let mut entry = |classes: Vec<Class>, files: Vec<Name>, module: Module| {
        let is_jar = !target.has(Capability::Folders) || target.has(Capability::Jars) && choices.percent(70);
        Entry {
            resources: files.into_iter().map(|name| Resource { name, ..Resource::default() }).collect(),
            module: target.has(Capability::NamedModules).then_some(module),
            ..Entry::new(if is_jar { EntryKind::Jar } else { EntryKind::Folder }, classes)
        }
    };
    let ([exported, open, _], [reader, stranger]) = (LIBRARY_PACKAGES, USER_PACKAGES);
    let exporting = |package: &str| Module { exports: vec![package.into()], ..Module::default() };
    let look_alikes = library_classes("A").chain(library_classes("Z")).chain(["p.Z".into(), "p.s.Z".into()]);
    vec![
        entry(
            library_classes("A").map(Class::new).collect(),
            resources(&LIBRARY_PACKAGES, "r.txt"),
            Module { opens: vec![open.into()], ..exporting(exported) },
        ),
        entry(users(reader), resources(&[reader], "s.txt"), Module { requires: vec![LIBRARY], ..exporting(reader) }),
        entry(users(stranger), resources(&[stranger], "s.txt"), exporting(stranger)),
        entry(
            look_alikes.map(Class::new).collect(),
            [resources(&LIBRARY_PACKAGES, "r.txt"), resources(&LIBRARY_PACKAGES, "s.txt")].concat(),
            Module::default(),
        ),
    ]
}

/// The users lie on the library's path, import from it, or are its children.
pub fn scene(choices: &mut Choices<'_>, target: &Target) -> Scene {
    let above = choices.percent(50).then_some(LOOK_ALIKES);
    let mut loaders = vec![Loader { suite: true, ..Loader::new(Parent::Application, above) }];
    let below = |parent, entry| Loader::new(Parent::Loader(parent), [entry]);
    loaders.extend(match choices.below(4) {
        0 if target.has(Capability::SeveralEntries) => {
            vec![Loader::new(Parent::Loader(0), [LIBRARY, READER, STRANGER])]
        }
        0..=2 if target.profile.uses_siblings() => {
            let importer = |entry| Loader { siblings: vec![1], ..below(0, entry) };
            vec![below(0, LIBRARY), importer(READER), importer(STRANGER)]
        }
        _ => vec![below(0, LIBRARY), below(1, STRANGER), Loader { suite: true, ..below(1, READER) }],
    });
    let mut steps = Vec::new();
    for loader in 1..loaders.len() {
        for Class { name, code, .. } in USER_PACKAGES.into_iter().flat_map(users) {
            let runs = code.is_some() && target.has(Capability::Run);
            steps.push(if runs { Step::Run { loader, name } } else { Step::load(loader, name) });
        }
        for name in library_classes("A").chain(library_classes("Z")).chain(["p.Z".into()]) {
            steps.push(Step::load_by(choices.pick(&[Route::Direct, Route::Child, Route::ForName]), loader, name));
        }
        let class_files = library_classes("A").map(|name| class_file(&name).into());
        let files =
            ["r.txt", "s.txt"].into_iter().flat_map(|file| resources(&LIBRARY_PACKAGES, file)).chain(class_files);
        steps.extend(files.filter(|_| target.has(Capability::Resources)).map(|name| Step::resource(loader, name)));
    }
    choices.shuffle(&mut steps);
    steps.truncate(40);
    (loaders, steps)
}
