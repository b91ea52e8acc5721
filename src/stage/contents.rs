//! The files that an entry holds, each with a mark of its own.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::class_file::{class_file, noise};
use super::jar::jar;
use crate::scenario::{Damage, Entry, EntryKind, Manifest};

/// `+` stays, as in `File.toURI`: a loader that decodes it as a space is at fault.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'+').remove(b':').remove(b'~');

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
                None => [mark.as_bytes(), &noise(&mark, entry.resources[file - entry.classes.len()].padding)].concat(),
            }
        };
        let files = entry.file_paths().enumerate().map(|(file, path)| (path, bytes(file))).collect();
        Self { entries, index, generation, files }
    }

    /// The files that this version really has, the manifest first.
    pub fn into_present(self) -> Vec<(String, Vec<u8>)> {
        let entry = &self.entries[self.index];
        let manifest = manifest(self.entries, self.index).map(|text| ("META-INF/MANIFEST.MF".to_owned(), text));
        let present = |file: usize| self.generation > 0 || entry.classes.get(file).is_none_or(|class| !class.late);
        let files = self.files.into_iter().enumerate().filter(|(file, _)| present(*file)).map(|(_, file)| file);
        manifest.into_iter().chain(files).collect()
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

/// `path` as a URL spells it, with the slash that tells a folder from a jar.
pub fn url_path(path: &str, kind: EntryKind) -> String {
    format!("{}{}", utf8_percent_encode(path, ESCAPED), if kind == EntryKind::Jar { "" } else { "/" })
}

fn manifest(entries: &[Entry], index: usize) -> Option<Vec<u8>> {
    let entry = &entries[index];
    let manifest = Some(&entry.manifest).filter(|manifest| **manifest != Manifest::default())?;
    let values = |package| Manifest::PACKAGE_KEYS.map(|key| (key, manifest.value(index, key, package)));
    let mut lines = vec!["Manifest-Version: 1.0".to_owned()];
    if !manifest.class_path.is_empty() {
        let up = if entry.file_name.is_some() { "../" } else { "" };
        let url = |&other: &usize| up.to_owned() + &url_path(&entries[other].relative_path(other), entries[other].kind);
        lines.push(format!("Class-Path: {}", manifest.class_path.iter().map(url).collect::<Vec<_>>().join(" ")));
    }
    lines.extend(manifest.multi_release.then(|| "Multi-Release: true".to_owned()));
    lines.extend(manifest.sealed.then(|| "Sealed: true".to_owned()));
    lines.extend(values(None).into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))));
    if let Some(package) = &manifest.section {
        lines.extend([String::new(), format!("Name: {}/", package.replace('.', "/"))]);
        let overridden =
            values(Some(package)).into_iter().filter(|(key, value)| *value != manifest.value(index, key, None));
        lines.extend(overridden.filter_map(|(key, value)| Some(format!("{key}: {}", value?))));
        lines.extend(manifest.section_sealed.map(|sealed| format!("Sealed: {sealed}")));
    }
    lines.push(String::new());
    Some(lines.iter().flat_map(|line| wrap(line, manifest.wrapped).into_bytes()).collect())
}

/// Wraps within the limit of 72 bytes. JDKs look for `Multi-Release: true` on one line.
fn wrap(line: &str, early: bool) -> String {
    let mut width = match line.find(": ") {
        Some(key) if early && !line.starts_with("Multi-Release") => key + 5,
        _ => 70,
    };
    let (mut wrapped, mut rest) = (String::new(), line);
    while rest.len() > width {
        let (head, tail) = rest.split_at(rest.floor_char_boundary(width));
        wrapped.extend([head, "\r\n "]);
        (rest, width) = (tail, 69);
    }
    wrapped + rest + "\r\n"
}
