//! One version of one entry as the bytes that go on disk.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::contents::{Contents, damaged_jar};
use super::jar::jar;
use crate::error::{Doing, Result};
use crate::history::Digest;
use crate::scenario::{Entry, EntryKind, Link};

#[derive(Debug)]
pub struct Image {
    /// Of each class and then each resource, present or not.
    pub digests: Arc<[Digest]>,
    form: Form,
}

#[derive(Debug)]
enum Form {
    Missing,
    File(Vec<u8>),
    Folder(Vec<(String, Vec<u8>)>),
}

impl Image {
    /// Entry `index` of `entries` after `generation` rewrites.
    pub fn new(entries: &[Entry], index: usize, generation: usize, salt: u32) -> Self {
        let (entry, contents) = (&entries[index], Contents::new(entries, index, generation, salt));
        let digests = contents.files.iter().map(|(_, bytes)| Digest::of(bytes)).collect();
        let form = match (entry.damage, entry.kind) {
            (Some(damage), _) => damaged_jar(damage).map_or(Form::Missing, Form::File),
            (None, EntryKind::Jar) => Form::File(jar(entry, &contents.into_present())),
            (None, EntryKind::Folder | EntryKind::Http) => Form::Folder(contents.into_present()),
        };
        Self { digests, form }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.form, Form::File(_))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        match &self.form {
            Form::Missing => Ok(()),
            Form::File(bytes) => write_file(path, bytes),
            Form::Folder(files) => {
                fs::create_dir_all(path).doing("create", path)?;
                files.iter().try_for_each(|(file, bytes)| write_file(&path.join(file), bytes))
            }
        }
    }

    /// Writes to `<path>.target`, and puts links at `path`. They are relative, since the whole folder may be moved.
    pub fn write_linked(&self, path: &Path, link: Link) -> Result<()> {
        let target = path.with_added_extension("target");
        self.write(&target)?;
        let name = Path::new(target.file_name().expect("it has an extension"));
        let (Link::Files, Form::Folder(files)) = (link, &self.form) else { return write_link(path, name) };
        fs::create_dir_all(path).doing("create", path)?;
        files.iter().try_for_each(|(file, _)| {
            let up = "../".repeat(file.split('/').count());
            write_link(&path.join(file), &Path::new(&up).join(name).join(file))
        })
    }
}

fn write_link(path: &Path, target: &Path) -> Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| symlink(target, path)).doing("link", path)
}

/// Creates folders only on need: most files go into one that exists, and calls cost time.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    match (fs::write(path, bytes), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == std::io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes))
        }
        (written, _) => written,
    }
    .doing("write", path)
}
