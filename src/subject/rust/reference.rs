//! The adapter of the reference loader.

use super::adapter::{Adapter, Failure, Outcome};
use super::race::pause_point;
use crate::history::{ErrorKind, Origin};
use crate::reference::{Class, ClassLoader, Entry, Jdk, LoadError, Order, Runtime};
use crate::stage::Location;

/// The reference loader as a subject, searching in the given order.
#[derive(Clone, Copy, Debug)]
pub struct Reference(pub Order);

thread_local! {
    /// Nearly every request reaches the bootstrap loader, whose locks the jobs would otherwise fight over.
    static JDK: Jdk = Jdk::unshared_stubs();
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error.java_name() {
            name if name == ErrorKind::NotFound.java_name() => ErrorKind::NotFound.into(),
            name => Self::threw(name, error),
        }
    }
}

fn entry(location: &Location) -> Entry {
    match location.url.ends_with('/') {
        _ if location.url.starts_with("http:") => (&location.url).into(),
        true => location.path.join("").into(),
        false => (&location.path).into(),
    }
}

fn extends(class: &Class, ancestor: &Class) -> bool {
    class == ancestor || class.superclass().into_iter().chain(class.interfaces()).any(|each| extends(each, ancestor))
}

impl Adapter for Reference {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        let builder = JDK.with(|jdk| ClassLoader::builder().parent(parent.unwrap_or(&jdk.bootstrap)));
        Ok(builder.path(path.iter().map(entry)).order(self.0).before_define(|_| pause_point()).build())
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        Ok(loader.load_class(name)?)
    }

    fn name(&self, class: &Class) -> String {
        class.name().to_owned()
    }

    fn same_class(&self, a: &Class, b: &Class) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Class, loader: &ClassLoader) -> bool {
        class.loader().as_ref() == Some(loader)
    }

    fn mark(&self, class: &Class) -> Option<String> {
        class.source_file().map(str::to_owned)
    }

    fn supertypes(&self, class: &Class) -> Vec<Class> {
        match std::iter::successors(class.component(), |component| component.component()).last() {
            Some(element) => vec![element.clone()],
            None => class
                .superclass()
                .into_iter()
                .chain(class.interfaces())
                .filter(|each| !each.name().starts_with("java."))
                .cloned()
                .collect(),
        }
    }

    fn application_loader(&self, path: &Location) -> Outcome<ClassLoader> {
        Ok(Runtime::with_jdk(JDK.with(Jdk::clone), [entry(path)]).application().clone())
    }

    fn for_name(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        Ok(loader.for_name(name)?)
    }

    fn find_loaded(&self, loader: &ClassLoader, name: &str) -> Outcome<Option<Class>> {
        Ok(loader.find_loaded_class(name))
    }

    fn define(&self, loader: &ClassLoader, name: &str, bytes: &[u8]) -> Outcome<Class> {
        Ok(loader.define_class(name, bytes)?)
    }

    fn is_assignable(&self, from: &Class, to: &Class) -> Outcome<bool> {
        Ok(extends(from, to))
    }

    fn origin(&self, class: &Class) -> Outcome<Origin> {
        let package = class.package().cloned().unwrap_or_default();
        Ok(Origin {
            sealed: package.sealed,
            attributes: [
                package.specification_title,
                package.specification_version,
                package.specification_vendor,
                package.implementation_title,
                package.implementation_version,
                package.implementation_vendor,
            ],
            code_source: class.code_source().map(|entry| match entry {
                Entry::Path(path) => path.to_string_lossy().into_owned(),
                Entry::Http(url) => url.to_string(),
            }),
        })
    }

    fn resources(&self, loader: &ClassLoader, name: &str) -> Outcome<Vec<std::io::Result<Vec<u8>>>> {
        Ok(loader.resources(name).iter().map(crate::reference::Resource::read).collect())
    }

    fn resource(&self, loader: &ClassLoader, name: &str) -> Outcome<Option<std::io::Result<Vec<u8>>>> {
        Ok(loader.resource(name).map(|resource| resource.read()))
    }

    fn add_entry(&self, loader: &ClassLoader, location: &Location) -> Outcome<()> {
        loader.add_entry(entry(location));
        Ok(())
    }

    fn close(&self, loader: &ClassLoader) -> Outcome<()> {
        loader.close();
        Ok(())
    }

    fn watch(&self, loader: &ClassLoader) -> Outcome<Box<dyn FnOnce() -> bool>> {
        let weak = loader.downgrade();
        Ok(Box::new(move || weak.upgrade().is_none()))
    }
}
