//! An opened class path entry of any kind, and the resources found in it.

use std::fmt;
use std::io;
use std::path::Path;
use std::sync::{Arc, Weak};

use super::http::HttpFolder;
use super::jar::{Jar, JarFile};
use super::{folder, url};
use crate::reference::entry::Entry;
use crate::reference::limits;
use crate::reference::package::Origin;

pub struct Source {
    pub entry: Entry,
    pub kind: Kind,
}

pub enum Kind {
    Folder(Arc<Path>),
    Jar(Jar),
    Http(HttpFolder),
}

/// A source that may hold a name. A jar does for certain; the others have to be asked.
pub struct Candidate {
    pub source: Arc<Source>,
    pub jar_file: Option<JarFile>,
}

impl Candidate {
    /// `None` if the source does not hold the name after all.
    pub fn read(&self, name: &str, limit: u64) -> Option<io::Result<Vec<u8>>> {
        match &self.source.kind {
            Kind::Folder(root) => folder::read(root, name, limit),
            Kind::Jar(jar) => Some(jar.archive.read(self.jar_file?.member, limit)),
            Kind::Http(server) => server.read(name, limit),
        }
    }

    pub fn origin(&self) -> Origin<'_> {
        let manifest = match &self.source.kind {
            Kind::Jar(jar) => jar.manifest.as_ref(),
            Kind::Folder(_) | Kind::Http(_) => None,
        };
        Origin { entry: &self.source.entry, manifest }
    }

    pub fn resource(self, name: &str) -> Option<Resource> {
        let is_there = match &self.source.kind {
            Kind::Folder(root) => folder::contains(root, name),
            Kind::Jar(_) => true,
            Kind::Http(server) => server.contains(name),
        };
        is_there.then(|| Resource {
            entry: self.source.entry.clone(),
            name: name.to_owned(),
            source: Arc::downgrade(&self.source),
            jar_file: self.jar_file,
        })
    }
}

/// A file that a loader has found. It keeps neither the loader nor a descriptor alive.
#[derive(Clone)]
pub struct Resource {
    entry: Entry,
    name: String,
    source: Weak<Source>,
    jar_file: Option<JarFile>,
}

impl Resource {
    /// A percent-encoded `file:`, `jar:file:` or `http:` URL.
    pub fn url(&self) -> String {
        match (&self.entry, self.jar_file) {
            (Entry::Http(base), _) => url::below(base, &self.name),
            (Entry::Path(folder), None) => url::of_file(&folder.join(&self.name)),
            (Entry::Path(jar), Some(file)) => {
                url::below(&format!("jar:{}!/", url::of_file(jar)), &file.real_name(&self.name))
            }
        }
    }

    /// Reads the whole content.
    ///
    /// # Errors
    ///
    /// If the file is gone, corrupt or over 256 MiB, or its loader was closed or dropped.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let source = self.source.upgrade().ok_or_else(|| io::Error::other("the class loader is closed"))?;
        let found = Candidate { source, jar_file: self.jar_file };
        match (found.read(&self.name, limits::RESOURCE_BYTES), &found.source.kind) {
            (Some(Err(error)), Kind::Folder(root)) if error.kind() == io::ErrorKind::IsADirectory => {
                folder::listing(&root.join(&self.name))
            }
            (Some(result), _) => result,
            (None, _) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Resource").field(&self.url()).finish()
    }
}
