//! The manifest of a jar, and the files that sign it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest as _, Sha256};

use super::location::url_path;
use super::signature::signature_block;
use crate::scenario::names::MANIFEST;
use crate::scenario::{Entry, FileDamage, Manifest, ManifestForm};

type File = (String, Vec<u8>);

/// What entry `index` has under `META-INF/` beside `files`.
pub fn meta_inf(entries: &[Entry], index: usize, files: &[File]) -> Vec<File> {
    let entry = &entries[index];
    if !entry.has_manifest() {
        return Vec::new();
    }
    let described = text(&headers(entries, index), &entry.manifest);
    let Some(signer) = entry.signer else { return vec![(MANIFEST.to_owned(), described)] };

    let (tampered, usual) = (entry.damaged_paths(FileDamage::Tampered), Manifest::default());
    let section = |path: &str, bytes: &[u8]| [format!("Name: {path}"), format!("SHA-256-Digest: {}", digest(bytes))];
    let mut manifest = described;
    let mut signed_sections = Vec::new();
    if let Some(package) = &entry.manifest.section {
        // The JDK distrusts a section that is not listed. It checks a section's digest only if the whole one is wrong.
        signed_sections = text(&section(&format!("{}/", package.replace('.', "/")), &[]), &usual);
    }
    for (path, bytes) in files {
        let original: &[u8] = if tampered.contains(path) { b"what was signed" } else { bytes };
        let listed = text(&section(path, original), &entry.manifest);
        signed_sections.extend(text(&section(path, &listed), &usual));
        manifest.extend(listed);
    }
    let head = ["Signature-Version: 1.0".to_owned(), format!("SHA-256-Digest-Manifest: {}", digest(&manifest))];
    let signature_file = [text(&head, &usual), signed_sections].concat();
    let block = signature_block(signer, &signature_file);
    vec![
        (MANIFEST.to_owned(), manifest),
        ("META-INF/SIGNER.SF".to_owned(), signature_file),
        ("META-INF/SIGNER.RSA".to_owned(), block),
    ]
}

fn digest(bytes: &[u8]) -> String {
    STANDARD.encode(Sha256::digest(bytes))
}

/// The main section and that of the package, a line for each header.
fn headers(entries: &[Entry], index: usize) -> Vec<String> {
    let (entry, manifest) = (&entries[index], &entries[index].manifest);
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
    lines.extend((manifest.form == Some(ManifestForm::Malformed)).then(|| "this line is no header".to_owned()));
    lines
}

/// `lines` and the blank one that ends their section, in the form that `manifest` asks for.
fn text(lines: &[String], manifest: &Manifest) -> Vec<u8> {
    let spelled = |line: &String| match line.split_once(": ") {
        Some((key, value)) if manifest.form == Some(ManifestForm::LowerCase) => {
            wrap(&format!("{}: {value}", key.to_lowercase()), manifest.wrapped)
        }
        _ => wrap(line, manifest.wrapped),
    };
    let text = lines.iter().map(spelled).collect::<String>() + "\r\n";
    if manifest.form == Some(ManifestForm::LineFeeds) { text.replace('\r', "") } else { text }.into_bytes()
}

/// Wraps within the limit of 72 bytes. JDKs look for `Multi-Release: true` on one line.
fn wrap(line: &str, early: bool) -> String {
    let mut width = match line.find(": ") {
        Some(key) if early && !line[..key].eq_ignore_ascii_case("Multi-Release") => key + 5,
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
