//! Configuring a new loader.

use std::sync::Arc;

use super::handle::ClassLoader;
use super::settings::{Order, Settings};
use crate::reference::entry::Entry;

/// Configures a [`ClassLoader`]. Building touches no file: entries are opened at first need.
#[must_use]
pub struct ClassLoaderBuilder {
    parent: ClassLoader,
    entries: Vec<Entry>,
    settings: Settings,
}

impl ClassLoaderBuilder {
    pub(in crate::reference) fn new(parent: ClassLoader) -> Self {
        Self { parent, entries: Vec::new(), settings: Settings::default() }
    }

    /// Replaces the application loader as parent. For Java's null, pass the bootstrap loader.
    pub fn parent(mut self, parent: &ClassLoader) -> Self {
        self.parent = parent.clone();
        self
    }

    /// Appends folders, jars and base URLs to the search path. Missing and corrupt ones are skipped.
    pub fn path(mut self, entries: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        self.entries.extend(entries.into_iter().map(Into::into));
        self
    }

    /// Sets the search order. The default is [`Order::ParentFirst`].
    pub fn order(mut self, order: Order) -> Self {
        self.settings.order = order;
        self
    }

    /// Sets the Java release for which multi-release jars are read. The default is 17.
    pub fn release(mut self, release: u16) -> Self {
        self.settings.release = Some(release);
        self
    }

    /// Sets a source of class files by binary name, asked when the search path has none.
    pub fn find_class(mut self, find: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        self.settings.find_class = Some(Arc::new(find));
        self
    }

    /// Sets an observer, called with the name after a class file is read and before it is defined,
    /// while the lock for that name is held.
    pub fn before_define(mut self, observe: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.settings.before_define = Some(Box::new(observe));
        self
    }

    /// Makes the loader.
    pub fn build(self) -> ClassLoader {
        ClassLoader::new(Some(self.parent), self.entries, self.settings)
    }
}
