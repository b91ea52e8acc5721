//! Temporary folders, which an interrupted run can still remove.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempDir;

use crate::error::{Doing, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A folder that is deleted on drop.
#[derive(Debug)]
pub struct Scratch {
    /// Free of links, so that it equals what loaders and the system report.
    path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    /// For many short-lived files: in memory where there is room, unless `TMPDIR` says otherwise.
    pub fn quick() -> Result<Self> {
        #[cfg(target_os = "linux")]
        {
            const SHARED_MEMORY: &str = "/dev/shm";
            let roomy = rustix::fs::statvfs(SHARED_MEMORY).is_ok_and(|disk| disk.f_bavail * disk.f_frsize >= 1 << 30);
            if roomy
                && std::env::var_os("TMPDIR").is_none()
                && let Ok(scratch) = Self::inside(Path::new(SHARED_MEMORY))
            {
                return Ok(scratch);
            }
        }
        Self::new()
    }

    fn inside(parent: &Path) -> Result<Self> {
        let mut live = LIVE.lock();
        let folder = TempDir::with_prefix_in("loadercheck-", parent).doing("create a folder in", parent)?;
        let path = dunce::canonicalize(folder.path()).doing("resolve", folder.path())?;
        live.push(path.clone());
        Ok(Self { path, _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = LIVE.lock();
        let _ = std::fs::remove_dir_all(&self.path);
        live.retain(|path| *path != self.path);
    }
}

/// Removes every scratch folder and ends the process.
#[cfg(feature = "cli")]
pub fn remove_all_and_exit(code: i32) -> ! {
    // The lock is kept, so that no thread makes another.
    let live = LIVE.lock();
    for path in live.iter() {
        // A worker may be adding files; it stops at its first error.
        while path.exists()
            && std::fs::remove_dir_all(path).is_err_and(|error| error.kind() == std::io::ErrorKind::DirectoryNotEmpty)
        {
        }
    }
    std::process::exit(code)
}
