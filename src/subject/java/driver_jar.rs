//! The Java driver: its sources, and the jar that is made of them.

use std::ffi::OsString;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use super::tools::JavaTools;
use crate::error::{Doing, Result};
use crate::files::{listing, write_atomically};
use crate::scenario::Entry;
use crate::scratch::Scratch;
use crate::stage::jar;

macro_rules! sources {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("driver/", $name)))),+] };
}

const DRIVER: &[(&str, &str)] = sources![
    "Classes.java",
    "Coverage.java",
    "Driver.java",
    "Evidence.java",
    "Internals.java",
    "Json.java",
    "Locks.java",
    "PausePoints.java",
    "Race.java",
    "Resources.java",
    "Run.java",
    "Subject.java",
    "SuiteLoader.java",
    "Timing.java",
    "Uses.java",
    "Worker.java"
];

/// It is compiled on first use. Its classes are Java 8, so any JDK's will do.
pub fn driver_jar(jdk: &JavaTools, scratch: &Scratch) -> Result<PathBuf> {
    let name = format!("driver-{:016x}.jar", foldhash::quality::FixedState::default().hash_one(DRIVER));
    let cached = dirs::cache_dir().map(|cache| cache.join("loadercheck").join(&name));
    let bytes = match cached.as_deref().and_then(read_cached) {
        Some(bytes) => bytes,
        None => {
            let bytes = build(jdk, scratch)?;
            if let Some(cached) = &cached {
                // Where the cache cannot be written, the next run compiles again.
                let _ = write_atomically(cached, &[&bytes[..], &checksum(&bytes)].concat());
            }
            bytes
        }
    };
    // The JVM gets a copy, which no other run can change, under a path that fits on a classpath.
    let path = scratch.path().join(name);
    fs::write(&path, bytes).doing("write", &path)?;
    Ok(path)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    libdeflater::crc32(bytes).to_le_bytes()
}

/// A cached jar is followed by its checksum. `None` if it is missing or damaged.
fn read_cached(path: &Path) -> Option<Vec<u8>> {
    let bytes = fs::read(path).ok()?;
    let (jar, sum) = bytes.split_last_chunk()?;
    (!jar.is_empty() && checksum(jar) == *sum).then(|| jar.to_vec())
}

fn build(jdk: &JavaTools, scratch: &Scratch) -> Result<Vec<u8>> {
    let out = scratch.path().join("driver");
    let sources: Vec<_> = DRIVER.iter().map(|(file, _)| scratch.path().join(file)).collect();
    sources.iter().zip(DRIVER).try_for_each(|(path, (_, text))| fs::write(path, text).doing("write", path))?;
    jdk.compile(&sources, &["-source", "8", "-target", "8"].map(OsString::from), &out)?;
    let member = |path: PathBuf| {
        let name = format!("loadercheck/{}", path.file_name().unwrap_or_default().display());
        Ok((name, fs::read(&path).doing("read", &path)?))
    };
    let manifest = ("META-INF/MANIFEST.MF".to_owned(), b"Premain-Class: loadercheck.Coverage\n".to_vec());
    let classes = listing(&out.join("loadercheck"))?.into_iter().map(member);
    let members = std::iter::once(Ok(manifest)).chain(classes).collect::<Result<Vec<_>>>()?;
    Ok(jar(&Entry::default(), &members))
}
