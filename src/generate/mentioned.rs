//! Scenarios about the names that a subject's own code mentions.

use crate::profile::{Capability, Target};
use crate::scenario::{Class, Entry, EntryKind, Loader, Name, Parent, Resource, Scenario, Step};
use crate::subject::dictionary::Dictionary;

/// Names in one scenario: few enough to shrink quickly.
const NAMES: usize = 40;

/// Asks for each name where parent and child both have it, where only the parent has, and where only the child has.
pub fn mentioned(dictionary: &Dictionary, target: &Target, root: Parent, kind: EntryKind) -> Vec<Scenario> {
    let scenario = |classes: Vec<Name>, mut files: Vec<Name>| {
        files.retain(|_| target.has(Capability::Resources));
        let resources = files.iter().map(|name| Resource { name: name.clone(), ..Resource::default() }).collect();
        let full = Entry { resources, ..Entry::new(kind, classes.iter().cloned().map(Class::new)) };
        let loaders = vec![
            Loader { suite: true, ..Loader::new(root, [0]) },
            Loader::new(Parent::Loader(0), [1]),
            Loader::new(Parent::Loader(0), [2]),
            Loader::new(root, [1]),
        ];
        let asks = |loader| {
            let loads = classes.iter().map(move |name| Step::load(loader, name.clone()));
            loads.chain(files.iter().map(move |name| Step::resource(loader, name.clone())))
        };
        Scenario::new(
            loaders,
            vec![full.clone(), full, Entry::new(kind, [Class::new("q.Z")])],
            (1..=3).flat_map(asks).collect(),
        )
    };
    let of_packages = dictionary.packages.chunks(NAMES).map(|packages| {
        let files = packages.iter().map(|package| format!("{}/r.txt", package.replace('.', "/")).into());
        scenario(packages.iter().map(|package| format!("{package}.A").into()).collect(), files.collect())
    });
    // One name may be the folder of another.
    let is_folder = |name: &str| {
        dictionary.files.iter().any(|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
    };
    let of_files = dictionary.files.chunks(NAMES).map(|files| {
        scenario(Vec::new(), files.iter().filter(|name| !is_folder(name)).map(|name| name.as_str().into()).collect())
    });
    of_packages.chain(of_files).collect()
}
