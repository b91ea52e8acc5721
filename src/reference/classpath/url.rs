//! Conversions between names, paths and URLs.

use std::path::{self, Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b'$');

/// The URL of `name` under `base`, which ends in a slash.
pub fn below(base: &str, name: &str) -> String {
    format!("{base}{}", percent_encode(name.as_bytes(), ESCAPED))
}

pub fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

pub fn of_file(path: &Path) -> String {
    let path = absolute(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
    below("file:/", path.trim_start_matches('/'))
}

/// Whether `name` stays below whatever root it is joined to, symbolic links aside.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Resolves one `Class-Path` item against its jar. `None` if it is not a local file, so that a jar
/// cannot send its loader to the network.
pub fn resolve(jar: &Path, reference: &str) -> Option<PathBuf> {
    let reference = match reference.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => rest,
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => reference,
    };
    let reference = match reference.strip_prefix("//") {
        Some(rest) => Some(rest.trim_start_matches("localhost")).filter(|path| path.starts_with('/'))?,
        None => reference,
    };
    let decoded = percent_decode_str(reference).decode_utf8().ok()?;
    let mut resolved = PathBuf::new();
    // URLs resolve `..` by spelling, not through the file system.
    for part in absolute(jar).parent()?.join(&*decoded).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    Some(resolved)
}
