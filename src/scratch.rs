//! Temporary folders, which an interrupted run can still remove.

use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempDir;

use crate::error::{Doing, Error, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A private folder with a plain path, which is deleted on drop.
#[derive(Debug)]
pub struct Scratch {
    /// Free of links, so that it equals what loaders and the system report.
    path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let usual = std::env::temp_dir();
        let resolved = dunce::canonicalize(&usual).doing("create a folder in", &usual)?;
        if is_plain(&resolved) {
            return Self::inside(&resolved);
        }
        // Every entry's path would be awkward, and a fault with such paths would break every rule.
        let mut others = vec![PathBuf::from("/tmp"), PathBuf::from("/var/tmp")];
        others.extend(std::env::var_os("SystemRoot").map(|windows| Path::new(&windows).join("Temp")));
        let mut plain =
            others.iter().filter_map(|other| dunce::canonicalize(other).ok()).filter(|other| is_plain(other));
        plain.find_map(|other| Self::inside(&other).ok()).ok_or_else(|| {
            Error::Usage(format!(
                "the temporary folder {} has characters that a URL or a classpath must escape: \
                 set TMPDIR (on Windows, TMP) to a plainer one",
                resolved.display()
            ))
        })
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
        let mut builder = tempfile::Builder::new();
        // It may hold a copy of the user's source.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("loadercheck-").tempdir_in(parent).doing("create a folder in", parent)?;
        let path = dunce::canonicalize(folder.path()).doing("resolve", folder.path())?;
        live.push(path.clone());
        Ok(Self { path, _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Whether every name in `path` reads the same in a URL and on a classpath.
fn is_plain(path: &Path) -> bool {
    path.components().all(|component| match component {
        Component::Normal(name) => {
            name.as_encoded_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte))
        }
        _ => true,
    })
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::Scratch;

    #[test]
    fn only_its_owner_can_enter_a_scratch_folder() {
        for scratch in [Scratch::new().unwrap(), Scratch::quick().unwrap()] {
            assert_eq!(scratch.path().metadata().unwrap().permissions().mode() & 0o777, 0o700);
        }
    }
}
