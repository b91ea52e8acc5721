//! The statements that write a scenario's files, and what each copy then holds.

use std::collections::HashSet;
use std::path::Path;

use super::class_files::{class_bytes, module_info};
use super::text::{bytes, comment, literal};
use crate::report::describe;
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE, SERVICES, class_file};
use crate::scenario::{Class, Damage, Entry, EntryKind, Link, Scenario, Step};
use crate::stage::{Contents, FileId, LAUNCH_SCRIPT, Staged, damaged_jar, jar, url_path};

/// Interfaces with no methods, one for each copy of a class.
const MARKS: [&str; 5] = [
    "java.lang.Cloneable",
    "java.util.RandomAccess",
    "java.util.EventListener",
    "java.util.concurrent.CompletableFuture$AsynchronousCompletionTask",
    "javax.security.auth.Destroyable",
];
const ON_APPLICATION_PATH: &str = "copy on the application path";

/// `path` relative to `root`, with forward slashes.
pub fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether the JDK's own writer cannot make this jar.
fn is_beyond_the_jdk(entry: &Entry) -> bool {
    entry.zip64
        || entry.comments
        || entry.duplicates
        || entry.signer.is_some()
        || entry.crowded && entry.prefixed
        || entry.classes.iter().any(|class| class.damage.is_some())
}

pub struct Files<'a> {
    pub scenario: &'a Scenario,
    pub staged: &'a Staged,
    /// The check has to tell the copies of a class apart.
    pub marks_copies: bool,
}

impl Files<'_> {
    fn generations(&self, entry: usize) -> std::ops::RangeInclusive<usize> {
        0..=self.scenario.steps.iter().filter(|step| **step == Step::Rewrite { entry }).count()
    }

    /// The interface by which this copy of a class is known, if there are others.
    pub fn mark(&self, id: FileId) -> Option<&'static str> {
        let name = &self.scenario.entries[id.entry].classes.get(id.file)?.name;
        let mut copies = Vec::new();
        for (entry, content) in self.scenario.entries.iter().enumerate() {
            for (file, _) in content.classes.iter().enumerate().filter(|(_, class)| class.name == *name) {
                copies.extend(self.generations(entry).map(|generation| FileId { entry, generation, file }));
            }
        }
        let position = copies
            .iter()
            .position(|copy| *copy == id)
            .filter(|_| self.marks_copies && copies.len() > 1 && !self.scenario.is_real())?;
        MARKS.get(position).copied()
    }

    /// The entries, with the marks that their classes have after `generation` rewrites.
    fn marked(&self, generation: usize) -> Vec<Entry> {
        let mut entries = self.scenario.entries.to_vec();
        for (entry, content) in entries.iter_mut().enumerate() {
            for (file, class) in content.classes.iter_mut().enumerate() {
                class.implements.extend(self.mark(FileId { entry, generation, file }).map(Into::into));
            }
        }
        entries
    }

    /// The bytes of one file, as an expression.
    fn content(&self, id: FileId) -> String {
        let entries = self.marked(id.generation);
        let entry = &entries[id.entry];
        if is_beyond_the_jdk(entry) {
            return bytes(&Contents::new(&entries, id.entry, id.generation, self.staged.salt).files[id.file].1);
        }
        let Some(resource) = id.file.checked_sub(entry.classes.len()).map(|position| &entry.resources[position]) else {
            return class_bytes(&entry.classes[id.file]);
        };
        let is_alone = entry.resources.iter().all(|other| other.name == resource.name);
        let mut label =
            if is_alone { format!("copy in e{}", id.entry) } else { format!("file {} in e{}", id.file, id.entry) };
        label.extend(resource.release.map(|release| format!(" for Java {release}")));
        label.extend((id.generation > 0).then(|| format!(" after rewrite {}", id.generation)));
        match resource.padding {
            _ if resource.empty => bytes(&[]),
            // Such a file holds a class name.
            0 if *resource.name == *SERVICES => bytes(label.replace(' ', "_").as_bytes()),
            0 => bytes(label.as_bytes()),
            padding => format!("noise({}, {padding})", literal(&label)),
        }
    }

    /// What reading a copy of the resource `name` gives, as an expression. `None` is the one on the application path.
    pub fn text(&self, copy: Option<FileId>, name: &str) -> String {
        if let Some(id) = copy.filter(|_| self.scenario.is_real()) {
            let entry = &self.scenario.entries[id.entry];
            let path = literal(&url_path(&entry.file_paths().nth(id.file).unwrap_or_default(), EntryKind::Jar));
            let root = if entry.kind == EntryKind::Jar { "\"jar:\" + e{} + \"!/\"" } else { "e{}" }
                .replace("{}", &id.entry.to_string());
            return format!("read(() -> URI.create({root} + {path}).toURL())");
        }
        let content = match copy {
            Some(id) => self.content(id),
            None if name == APPLICATION_RESOURCE => bytes(ON_APPLICATION_PATH.as_bytes()),
            None => class_bytes(&Class::new(APPLICATION_CLASS)),
        };
        content.strip_suffix(".getBytes()").map_or_else(|| format!("text({content})"), str::to_owned)
    }

    /// Writes every entry, and declares its URL as `e0`, `e1` and so on.
    pub fn statements(&self) -> Vec<String> {
        let mut statements = Vec::new();
        for (index, (entry, description)) in
            self.scenario.entries.iter().zip(describe::files(self.scenario)).enumerate()
        {
            if let Some(name) = &entry.real {
                let file = format!("new File(System.getProperty(\"jars\", \".\"), {})", literal(name));
                statements.push(format!("URL e{index} = {file}.toPath().toRealPath().toUri().toURL();"));
                continue;
            }
            let (place, start) = (entry.relative_path(index), statements.len());
            match entry.link {
                None => statements.extend(self.version(index, 0, &place)),
                Some(link) => statements.extend(self.linked(index, link, &place)),
            }
            statements.extend(
                entry.decoy.then(|| write(&format!("{place}.outside"), &bytes(b"a file outside the classpath"))),
            );
            for generation in self.generations(index).skip(1) {
                let waiting = relative(&self.staged.root, &self.staged.waiting(index, generation));
                statements.extend(self.version(index, generation, &waiting));
                statements.push(format!(
                    "root.resolve({}).toFile().setLastModified(System.currentTimeMillis() + {generation}0_000);",
                    literal(&waiting)
                ));
            }
            if statements[start..]
                .iter()
                .any(|statement| ["base64(", "classFile(", "withByte("].iter().any(|call| statement.contains(call)))
            {
                statements.insert(start, comment(&description));
            }
            let path = literal(&url_path(&place, entry.kind));
            statements.push(match entry.kind {
                EntryKind::Http => format!("URL e{index} = http({path});"),
                _ => format!("URL e{index} = root.toUri().resolve({path}).toURL();"),
            });
        }
        statements
    }

    /// The path and the content of each file that a version of the entry has.
    fn members(&self, index: usize, generation: usize) -> Vec<(String, String)> {
        let entry = &self.scenario.entries[index];
        let paths: Vec<_> = entry.file_paths().collect();
        let member = |(path, written): (String, Vec<u8>)| {
            let content = match (paths.iter().position(|known| *known == path), &entry.module) {
                (Some(file), _) => self.content(FileId { entry: index, generation, file }),
                (None, Some(module)) if path == "module-info.class" => module_info(index, entry, module),
                (None, _) => bytes(&written),
            };
            (path, content)
        };
        Contents::new(&self.scenario.entries, index, generation, self.staged.salt)
            .into_present()
            .into_iter()
            .map(member)
            .collect()
    }

    fn version(&self, index: usize, generation: usize, place: &str) -> Vec<String> {
        let entry = &self.scenario.entries[index];
        match (entry.damage, entry.kind) {
            (Some(Damage::Missing), _) => Vec::new(),
            (Some(damage), _) => vec![write(place, &bytes(&damaged_jar(damage).unwrap_or_default()))],
            (None, EntryKind::Jar) if is_beyond_the_jdk(entry) => {
                let entries = self.marked(generation);
                let files = Contents::new(&entries, index, generation, self.staged.salt).into_present();
                vec![write(place, &bytes(&jar(entry, &files)))]
            }
            (None, EntryKind::Jar) => jar_statements(entry, place, &self.members(index, generation)),
            (None, _) => match self.members(index, generation) {
                members if members.is_empty() => {
                    vec![format!("Files.createDirectories(root.resolve({}));", literal(place))]
                }
                members => members.iter().map(|(path, content)| write(&format!("{place}/{path}"), content)).collect(),
            },
        }
    }

    fn linked(&self, index: usize, link: Link, place: &str) -> Vec<String> {
        let target = format!("{place}.target");
        let (mut statements, name) = (self.version(index, 0, &target), target.rsplit('/').next().unwrap_or_default());
        let symlink = |path: &str, target: &str| format!("symlink({}, {});", literal(path), literal(target));
        if link == Link::Entry {
            statements.push(symlink(place, name));
        } else {
            statements.push(format!("Files.createDirectories(root.resolve({}));", literal(place)));
            for (path, _) in self.members(index, 0) {
                let up = "../".repeat(path.split('/').count());
                statements.push(symlink(&format!("{place}/{path}"), &format!("{up}{name}/{path}")));
            }
        }
        statements
    }
}

fn write(path: &str, content: &str) -> String {
    format!("write({}, {content});", literal(path))
}

fn jar_statements(entry: &Entry, place: &str, members: &[(String, String)]) -> Vec<String> {
    let (mut parts, mut folders) = (Vec::new(), HashSet::new());
    for (path, content) in members {
        let ends = path.match_indices('/').filter(|_| !entry.no_directories);
        let new: String = ends
            .filter(|&(end, _)| folders.insert(&path[..=end]))
            .map(|(end, _)| literal(&path[..=end]) + ", ")
            .collect();
        let name = if entry.stored { format!("stored({}, {content})", literal(path)) } else { literal(path) };
        parts.push(format!("{new}{name}, {content}"));
    }
    let separator = if parts.iter().map(String::len).sum::<usize>() > 90 { ",\n        " } else { ", " };
    let parts = if entry.crowded { vec![format!("crowded({})", parts.join(separator))] } else { parts };
    let arguments: Vec<_> = std::iter::once(literal(place)).chain(parts).collect();
    let prefix = entry
        .prefixed
        .then(|| format!("prepend({}, {});", literal(&String::from_utf8_lossy(LAUNCH_SCRIPT)), literal(place)));
    std::iter::once(format!("jar({});", arguments.join(separator))).chain(prefix).collect()
}

/// Writes the suite's files for the application path.
pub fn application() -> Vec<String> {
    vec![
        write(&format!("application/{}", class_file(APPLICATION_CLASS)), &class_bytes(&Class::new(APPLICATION_CLASS))),
        write(&format!("application/{APPLICATION_RESOURCE}"), &bytes(ON_APPLICATION_PATH.as_bytes())),
    ]
}
