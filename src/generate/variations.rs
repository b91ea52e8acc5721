//! A scenario with one of its oddities replaced by each other of the same sort.

use super::entries::{FOLDER_NAMES, JAR_NAMES, MANIFEST_FORMS};
use super::pool::{MALFORMED_ARRAYS, ODD, ODD_RESOURCES, UNUSUAL, UNUSUAL_RESOURCES};
use crate::profile::Capability;
use crate::scenario::names::{class_file, package};
use crate::scenario::{Damage, Defect, Entry, EntryKind, Loader, Manifest, Name, Parent, Resource, Scenario, Step};
use crate::shrink::edited;

const DAMAGES: [Damage; 4] = [Damage::Missing, Damage::Empty, Damage::Junk, Damage::Truncated];

/// Each differs in one defect, one odd name, one awkward file name, one manifest or one kind of damage. Some are not valid.
/// None needs what the subject lacks, going by `has`.
pub fn variations(scenario: &Scenario, has: impl Fn(Capability) -> bool) -> Vec<Scenario> {
    let mut all = Vec::new();
    let can_be_written = |name: &&&str| name.is_ascii() || has(Capability::UnicodeFiles);
    let (names, malformed_arrays) =
        (scenario.distinct_names(), Vec::from_iter(MALFORMED_ARRAYS.iter().map(String::as_str)));
    for (old, is_resource) in &names {
        let is_class_file = *is_resource && old.ends_with(".class");
        let sorts: &[&[&str]] = if *is_resource && !is_class_file {
            &[UNUSUAL_RESOURCES, ODD_RESOURCES]
        } else {
            &[UNUSUAL, ODD, &malformed_arrays]
        };
        for sort in sorts {
            let class = sort.iter().find(|&&name| is_class_file && class_file(name) == **old);
            let (old, is_resource) = class.map_or((&**old, *is_resource), |class| (class, false));
            if sort.contains(&old) {
                all.extend(
                    sort.iter()
                        .filter(can_be_written)
                        .map(|new| edited(scenario, |copy| copy.rename(old, new, is_resource))),
                );
            }
        }
    }
    for (index, entry) in scenario.entries.iter().enumerate() {
        for (file, _) in entry.classes.iter().enumerate().filter(|(_, class)| class.defect.is_some()) {
            let planted =
                |defect| edited(scenario, |copy| copy.entries_mut()[index].classes[file].defect = Some(defect));
            all.extend(Defect::all().filter(|_| has(Capability::FormatChecks)).map(planted));
        }
        if entry.file_name.is_some() {
            let called =
                |&name: &&str| edited(scenario, |copy| copy.entries_mut()[index].file_name = Some(name.into()));
            all.extend(
                if entry.kind == EntryKind::Jar { JAR_NAMES } else { FOLDER_NAMES }
                    .iter()
                    .filter(can_be_written)
                    .map(called),
            );
        }
        if entry.manifest.form.is_some_and(|form| MANIFEST_FORMS.contains(&form)) {
            all.extend(
                MANIFEST_FORMS
                    .iter()
                    .map(|&form| edited(scenario, |copy| copy.entries_mut()[index].manifest.form = Some(form))),
            );
        }
        if let Some(other) = said_elsewhere(entry) {
            all.push(edited(scenario, |copy| copy.entries_mut()[index].manifest = other));
        }
        if entry.damage.is_some() {
            all.extend(DAMAGES.map(|damage| edited(scenario, |copy| copy.entries_mut()[index].damage = Some(damage))));
        }
    }
    all
}

/// The manifest with its main attributes and seal in a package's section, or the other way round.
fn said_elsewhere(entry: &Entry) -> Option<Manifest> {
    let (old, package) = (&entry.manifest, package(&entry.classes.first()?.name));
    let bare = Manifest { attributes: false, sealed: false, section: None, section_sealed: None, ..old.clone() };
    match old.section {
        Some(_) if old.section_sealed == Some(true) => Some(Manifest { sealed: true, ..bare }),
        Some(_) => Some(Manifest { attributes: true, ..bare }),
        None => (old.attributes || old.sealed).then(|| Manifest {
            section: Some(package.into()),
            section_sealed: old.sealed.then_some(true),
            ..bare
        }),
    }
}

/// With a resource in place of each class, and a lookup in place of each load. `None` if it has no load.
pub fn as_resources(scenario: &Scenario) -> Option<Scenario> {
    let file = |class: &str| Name::from(class.replace('.', "/") + ".txt");
    let mut copy = scenario.clone();
    for step in &mut copy.steps {
        if let Step::Load { loader, name, interrupted, .. } = step {
            *step = Step::Resource { loader: *loader, name: file(name), interrupted: *interrupted };
        }
    }
    for entry in copy.entries_mut() {
        let classes = entry.classes.drain(..);
        entry.resources.extend(classes.map(|class| Resource {
            name: file(&class.name),
            padding: class.padding,
            release: class.release,
            empty: false,
        }));
    }
    (copy.steps != scenario.steps).then_some(copy)
}

/// With a new, empty child doing what a loader did until it was closed. `None` if none is closed.
pub fn closed_in_a_child(scenario: &Scenario) -> Option<Scenario> {
    let closing =
        |(index, step): (usize, &Step)| if let Step::Dispose { loader } = step { Some((index, *loader)) } else { None };
    let (last, closed) = scenario.steps.iter().enumerate().find_map(closing)?;
    let child = scenario.loaders.len();
    Some(edited(scenario, |copy| {
        copy.loaders.push(Loader::new(Parent::Loader(closed), []));
        for step in &mut copy.steps[..=last] {
            step.visit_mut(|loader| *loader = if *loader == closed { child } else { *loader }, |_| ());
        }
    }))
}
