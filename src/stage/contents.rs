//! The files that an entry holds, each with a mark of its own.

use super::class_file::{class_file, module_info, noise};
use super::jar::jar;
use super::manifest::meta_inf;
use crate::scenario::{Damage, Entry, ManifestForm};

/// One file in one version of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct FileId {
    /// The entry's position.
    pub entry: usize,
    /// How often the entry had been rewritten.
    pub generation: usize,
    /// The file's position among the entry's classes and then its resources.
    pub file: usize,
}

impl FileId {
    /// The mark of this file. `salt` tells it from the files of other scenarios.
    pub fn mark(self, salt: u32) -> String {
        format!("mark_{salt:08x}_{}_{}_{}", self.entry, self.generation, self.file)
    }

    /// The file that `mark` stands for, if it has this `salt`.
    pub fn from_mark(mark: &str, salt: u32) -> Option<Self> {
        // On so short a text, a set of characters is found faster than a single one.
        let mut parts = mark.strip_prefix("mark_")?.split(['_']);
        (u32::from_str_radix(parts.next()?, 16) == Ok(salt)).then_some(())?;
        let mut number = || parts.next()?.parse().ok();
        Some(Self { entry: number()?, generation: number()?, file: number()? })
    }
}

/// One version of one entry.
#[derive(Debug)]
pub struct Contents<'a> {
    entries: &'a [Entry],
    index: usize,
    generation: usize,
    /// The path and bytes of each class and then each resource, late classes included.
    pub files: Vec<(String, Vec<u8>)>,
}

impl<'a> Contents<'a> {
    /// Entry `index` of `entries` after `generation` rewrites.
    pub fn new(entries: &'a [Entry], index: usize, generation: usize, salt: u32) -> Self {
        let entry = &entries[index];
        let bytes = |file: usize| {
            let mark = FileId { entry: index, generation, file }.mark(salt);
            match entry.classes.get(file) {
                Some(class) => class_file(class, &mark),
                None => match &entry.resources[file - entry.classes.len()] {
                    resource if resource.empty => Vec::new(),
                    resource => [mark.as_bytes(), &noise(&mark, resource.padding)].concat(),
                },
            }
        };
        let files = entry.file_paths().enumerate().map(|(file, path)| (path, bytes(file))).collect();
        Self { entries, index, generation, files }
    }

    /// The files that this version really has, with its manifest and signature.
    pub fn into_present(self) -> Vec<(String, Vec<u8>)> {
        let entry = &self.entries[self.index];
        let present = |file: usize| self.generation > 0 || entry.classes.get(file).is_none_or(|class| !class.late);
        let mut files: Vec<_> =
            self.files.into_iter().enumerate().filter(|(file, _)| present(*file)).map(|(_, file)| file).collect();
        files.extend(
            entry.module.iter().map(|module| ("module-info.class".into(), module_info(self.index, entry, module))),
        );
        let at = if entry.manifest.form == Some(ManifestForm::Last) { files.len() } else { 0 };
        let meta_inf = meta_inf(self.entries, self.index, &files);
        files.splice(at..at, meta_inf);
        files
    }
}

/// The bytes of a jar with this `damage`; none if it is missing.
pub fn damaged_jar(damage: Damage) -> Option<Vec<u8>> {
    match damage {
        Damage::Missing => None,
        Damage::Empty => Some(Vec::new()),
        Damage::Junk => Some(b"<html>404: this download is not a jar</html>\n".to_vec()),
        Damage::Truncated => {
            let mut bytes = jar(&Entry::default(), &[("lost.txt".to_owned(), noise("lost", 200))]);
            bytes.truncate(150);
            Some(bytes)
        }
    }
}
