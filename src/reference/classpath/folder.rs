//! Reading from a folder. Nothing is cached, so a file added later is found.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::url::stays_inside;
use crate::reference::limits;

fn locate(root: &Path, name: &str) -> Option<PathBuf> {
    // `join` would allocate twice.
    let mut path = PathBuf::with_capacity(root.as_os_str().len() + 1 + name.len());
    path.extend([root, Path::new(name)]);
    stays_inside(name).then_some(path)
}

pub fn contains(root: &Path, name: &str) -> bool {
    locate(root, name).is_some_and(|path| path.exists())
}

/// `None` if there is no such file. A folder of that name is an error.
pub fn read(root: &Path, name: &str, limit: u64) -> Option<io::Result<Vec<u8>>> {
    let file = File::open(locate(root, name)?).ok()?;
    Some(file.metadata().and_then(|metadata| match metadata.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false => limits::read_exactly(file, metadata.len(), limit),
    }))
}

/// What Java reads from the URL of a folder: its sorted names, one on each line.
pub fn listing(folder: &Path) -> io::Result<Vec<u8>> {
    let mut lines = fs::read_dir(folder)?
        .map(|entry| Ok(format!("{}\n", entry?.file_name().display())))
        .collect::<io::Result<Vec<_>>>()?;
    lines.sort_unstable();
    Ok(lines.concat().into_bytes())
}
