//! Giving a class or resource another name, wherever a scenario mentions it.

use super::names::{class_file, element};
use super::{Name, Scenario};

impl Scenario {
    /// Calls `visit` with every name, and whether it is a resource's.
    fn visit_names(&mut self, mut visit: impl FnMut(&mut Name, bool)) {
        for step in &mut self.steps {
            let resource = step.lookup().is_some();
            step.visit_mut(|_| {}, |name| visit(name, resource));
        }
        for loader in &mut self.loaders {
            let redirected = loader.redirects.iter_mut().map(|redirect| &mut redirect.name);
            loader.fails.iter_mut().chain(redirected).for_each(|name| visit(name, false));
        }
        for entry in self.entries_mut() {
            entry.classes.iter_mut().flat_map(|class| class.names_mut()).for_each(|name| visit(name, false));
            entry.resources.iter_mut().for_each(|file| visit(&mut file.name, true));
        }
    }

    /// Each name once, in order, with whether it is a resource's.
    pub(crate) fn distinct_names(&self) -> Vec<(Name, bool)> {
        let mut names = Vec::new();
        self.clone().visit_names(|name, resource| names.push((element(name).into(), resource)));
        names.sort();
        names.dedup();
        names
    }

    /// A class takes its arrays and its file's name along.
    pub(crate) fn rename(&mut self, old: &str, new: &str, resource: bool) {
        self.visit_names(|name, is_resource| {
            if is_resource == resource && **name == *old {
                *name = new.into();
            } else if is_resource == resource && element(name) == old {
                *name = name.replacen(&format!("L{old};"), &format!("L{new};"), 1).into();
            } else if is_resource && !resource && **name == class_file(old) {
                *name = class_file(new).into();
            }
        });
    }
}
