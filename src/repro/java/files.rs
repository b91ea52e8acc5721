//! The statements that write a scenario's files. The bytes are those that staging wrote.

use std::fs;
use std::path::Path;

use super::text::{bytes, comment, literal};
use crate::error::{Doing, Result};
use crate::history::Digest;
use crate::report::describe;
use crate::scenario::{EntryKind, Scenario, Step};
use crate::stage::{FileId, Staged, url_path};

/// `path` relative to `root`, with forward slashes.
pub fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An expression for the URL of an entry.
pub fn url(scenario: &Scenario, index: usize) -> String {
    let entry = &scenario.entries[index];
    let helper = if entry.kind == EntryKind::Http { "http" } else { "url" };
    format!("{helper}({})", literal(&url_path(&entry.relative_path(index), entry.kind)))
}

/// What the reproducer calls a file.
pub fn label(scenario: &Scenario, id: FileId) -> String {
    let entry = &scenario.entries[id.entry];
    if id.file.checked_sub(entry.classes.len()).is_some_and(|resource| entry.resources[resource].empty) {
        return "an empty file".into();
    }
    let rewrite = if id.generation > 0 { format!(" (rewrite {})", id.generation) } else { String::new() };
    format!("{}/{}{rewrite}", entry.relative_path(id.entry), entry.file_paths().nth(id.file).unwrap_or_default())
}

fn rewrites(scenario: &Scenario, entry: usize) -> usize {
    scenario.steps.iter().filter(|step| **step == Step::Rewrite { entry }).count()
}

/// Every version of every file.
pub fn all(scenario: &Scenario) -> impl Iterator<Item = FileId> {
    scenario.entries.iter().enumerate().flat_map(|(entry, content)| {
        let files = content.classes.len() + content.resources.len();
        (0..=rewrites(scenario, entry))
            .flat_map(move |generation| (0..files).map(move |file| FileId { entry, generation, file }))
    })
}

/// Tells the reproducer which file has this mark or digest.
pub fn known_copy(key: &str, label: &str) -> String {
    format!("COPIES.put({}, {});", literal(key), literal(label))
}

/// The key that the reproducer works out for what it reads.
pub fn digest_key(Digest(length, crc): Digest) -> String {
    format!("{length}:{crc}")
}

/// Writes every entry, each under a comment that says what it holds.
pub fn entries(scenario: &Scenario, staged: &Staged) -> Result<Vec<String>> {
    let mut statements = Vec::new();
    for (index, description) in describe::files(scenario).iter().enumerate() {
        let place = &staged.locations[index].path;
        statements.push(comment(description));
        statements.extend(tree(&staged.root, &place.with_added_extension("target"))?);
        statements.extend(tree(&staged.root, place)?);
        statements.extend(tree(&staged.root, &place.with_added_extension("outside"))?);
        for generation in 1..=rewrites(scenario, index) {
            let waiting = staged.waiting(index, generation);
            statements.push(comment(&format!("Rewrite {generation} of the same, with new marks and a later date")));
            statements.extend(tree(&staged.root, &waiting)?);
            statements.push(format!(
                "root.resolve({}).toFile().setLastModified(System.currentTimeMillis() + {generation}0_000);",
                literal(&relative(&staged.root, &waiting))
            ));
        }
    }
    Ok(statements)
}

/// Writes the file or folder at `path`, if there is one.
pub fn tree(root: &Path, path: &Path) -> Result<Vec<String>> {
    let name = literal(&relative(root, path));
    if let Ok(target) = path.read_link() {
        return Ok(vec![format!("symlink({name}, {});", literal(&target.to_string_lossy()))]);
    }
    if path.is_file() {
        return Ok(vec![format!("write({name}, {});", bytes(&fs::read(path).doing("read", path)?))]);
    }
    let Ok(listing) = fs::read_dir(path) else { return Ok(Vec::new()) };
    let mut children: Vec<_> = listing.flatten().map(|child| child.path()).collect();
    children.sort();
    if children.is_empty() {
        return Ok(vec![format!("Files.createDirectories(root.resolve({name}));")]);
    }
    Ok(children.iter().map(|child| tree(root, child)).collect::<Result<Vec<_>>>()?.concat())
}
