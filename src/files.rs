//! Writing and listing files that other runs may be using.

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use crate::error::{Doing, Result};

/// Writes `path` whole or not at all, creating its folder.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    // A device or a link, such as /dev/stdout, must not be replaced.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, content).doing("write", path);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).doing("create", folder)?;
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(folder, create).doing("write in", folder)?;
    file.write_all(content).doing("write", path)?;
    file.persist(path).map(drop).map_err(|error| error.error).doing("write", path)
}

/// The entries of `folder` in the order of their names; none if it does not exist.
pub fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = match fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        entries => entries.doing("read", folder)?.flatten().map(|entry| entry.path()).collect(),
    };
    paths.sort();
    Ok(paths)
}

/// `lib/*` stands for the jars in `lib`.
pub fn with_wildcard_expanded(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry];
    }
    let files = listing(&entry.with_file_name(".")).unwrap_or_default().into_iter();
    files.filter(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar"))).collect()
}
