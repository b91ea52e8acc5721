//! Makes a scenario one that a subject's loaders can be built for.

use std::collections::HashSet;

use super::{Capability, Target};
use crate::error::{Error, Result};
use crate::scenario::names::{folder, is_java_package, package};
use crate::scenario::{Class, Entry, EntryKind, Loader, Module, Parent, Scenario};

impl Target {
    /// Whether `scenario` has nothing that the subject would refuse.
    pub(crate) fn takes(&self, scenario: &Scenario) -> bool {
        let mut fitted = scenario.clone();
        self.fit(&mut fitted);
        fitted == *scenario
    }

    /// Whether any real files that `scenario` relies on are at hand, and as it says.
    pub(crate) fn can_stage(&self, scenario: &Scenario) -> bool {
        match (&self.jars, scenario.is_real()) {
            (Some(jars), true) => jars.bear_out(scenario),
            // A generated scenario must mean the same in a run that has not asked the JDK.
            (Some(jars), false) => {
                let mut supertypes =
                    scenario.entries.iter().flat_map(|entry| &entry.classes).flat_map(Class::supertypes);
                !supertypes.any(|name| jars.jdk_class(name).is_some() && !crate::model::is_builtin(name))
            }
            (None, is_real) => !is_real,
        }
    }

    pub(crate) fn require_jars(&self, scenario: &Scenario) -> Result<()> {
        if !scenario.is_real() || self.can_stage(scenario) {
            return Ok(());
        }
        let names: Vec<_> = scenario.entries.iter().filter_map(|entry| entry.real.as_deref()).collect();
        let advice = "it runs only with --jars and --parent-jars that have them, as they were";
        Err(Error::Usage(format!("the scenario names real jars ({:.300}): {advice}", names.join(", "))))
    }

    /// Takes out what the subject would refuse, and adds what it needs.
    pub(crate) fn fit(&self, scenario: &mut Scenario) {
        if !scenario.is_real() && !scenario.entries.iter().all(|entry| self.takes_entry(entry)) {
            scenario.entries_mut().iter_mut().for_each(|entry| self.fit_entry(entry));
        }
        for index in (0..scenario.loaders.len()).rev() {
            match (scenario.loaders[index].suite, self.has(Capability::Path)) {
                (true, _) => {}
                (false, true) => self.fit_path(scenario, index),
                (false, false) => move_path_to_a_parent(scenario, index),
            }
        }
        if self.has(Capability::NamedModules) {
            for index in 0..scenario.loaders.len() {
                let path = &scenario.loaders[index].path;
                let is_required = |entry: &usize| path.iter().any(|&own| scenario.entries[own].requires(*entry));
                let imported = scenario.through_siblings(index).flat_map(|sibling| &scenario.loaders[sibling].path);
                let read: Vec<_> = path.iter().copied().chain(imported.copied().filter(is_required)).collect();
                if unsplit(&scenario.entries, &read) != read {
                    scenario.loaders[index].siblings.clear();
                }
            }
        }
    }

    fn takes_class(&self, class: &Class) -> bool {
        let lacks = |capability| !self.has(capability);
        !(lacks(Capability::DefaultPackage) && !class.name.contains('.')
            || lacks(Capability::JdkPackages) && ["java.", "javax.net."].iter().any(|jdk| class.name.starts_with(jdk))
            || self.has(Capability::NamedModules) && !is_java_package(package(&class.name)))
    }

    fn takes_entry(&self, entry: &Entry) -> bool {
        entry.classes.iter().all(|class| self.takes_class(class))
            && (self.has(Capability::AnyExtension) || !entry.has_odd_extension())
            && (!self.has(Capability::NamedModules) || entry.module.is_some())
    }

    fn fit_entry(&self, entry: &mut Entry) {
        entry.classes.retain(|class| self.takes_class(class));
        if !self.has(Capability::AnyExtension) && entry.has_odd_extension() {
            entry.file_name = None;
        }
        if self.has(Capability::NamedModules) && entry.module.is_none() {
            let packages: Vec<_> = entry.packages().into_iter().map(Into::into).collect();
            entry.module = Some(Module { requires: Vec::new(), exports: packages.clone(), opens: packages });
        }
    }

    fn fit_path(&self, scenario: &mut Scenario, index: usize) {
        if scenario.loaders[index].path.is_empty() && !self.has(Capability::EmptyPath) {
            if scenario.entries.is_empty() {
                let mut entry =
                    Entry::new(if self.has(Capability::Jars) { EntryKind::Jar } else { EntryKind::Folder }, []);
                self.fit_entry(&mut entry);
                scenario.entries_mut().push(entry);
            }
            scenario.loaders[index].path.push(0);
        }
        let path = &mut scenario.loaders[index].path;
        if !self.has(Capability::SeveralEntries) {
            path.truncate(1);
        }
        if !self.has(Capability::SplitPackages) {
            *path = unsplit(&scenario.entries, path);
        }
    }
}

/// `path` without the entries that repeat an earlier one, or one of its packages. To some loaders, a folder of
/// resources is a package too.
fn unsplit(entries: &[Entry], path: &[usize]) -> Vec<usize> {
    let (mut kept, mut taken) = (Vec::new(), HashSet::new());
    for &index in path {
        let folders = entries[index].file_names().map(|(file, _)| folder(&file).to_owned());
        let packages: HashSet<_> =
            folders.filter(|folder| !folder.is_empty() && !folder.starts_with("META-INF/")).collect();
        if !kept.contains(&index) && taken.is_disjoint(&packages) {
            kept.push(index);
            taken.extend(packages);
        }
    }
    kept
}

/// A loader with no path sees the same files through a new parent of the suite's.
fn move_path_to_a_parent(scenario: &mut Scenario, index: usize) {
    if !scenario.loaders[index].path.is_empty() {
        scenario.map_loaders(|loader| if loader < index { loader } else { loader + 1 });
        let Loader { parent, path, .. } = &mut scenario.loaders[index];
        let holder = Loader::new(std::mem::replace(parent, Parent::Loader(index)), std::mem::take(path));
        scenario.loaders.insert(index, Loader { suite: true, ..holder });
    }
}
