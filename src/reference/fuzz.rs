//! Entry points for fuzz targets. None may panic, whatever the bytes. Each returns whether it
//! accepted them.

use std::hint::black_box;
use std::path::Path;

use super::classfile::ClassFile;
use super::classpath::archive::Archive;
use super::classpath::jar::{Jar, Layout};
use super::classpath::url;
use super::limits;
use super::loader::ClassLoader;
use super::manifest::Manifest;

/// Defines a class under the name that it gives itself, in a new loader.
pub fn class_file(bytes: &[u8]) -> bool {
    let name = ClassFile::declared_name(bytes).unwrap_or_default();
    ClassLoader::builder().build().define_class(&name, bytes).is_ok()
}

/// Opens a jar and reads its members, until they add up to the size limit of one class.
pub fn jar(bytes: &[u8]) -> bool {
    let Some((jar, listing)) = Jar::open(Archive::from_bytes(bytes.to_vec()), Layout::Jar { release: 17 }) else {
        return false;
    };
    let mut allowance = limits::CLASS_BYTES;
    for (name, file) in listing {
        if let Ok(content) = jar.archive.read(file.member, allowance) {
            allowance -= content.len() as u64;
            if name.ends_with(".class") {
                class_file(&content);
            }
        }
    }
    true
}

/// Parses a manifest and resolves its `Class-Path`, without opening any file.
pub fn manifest(bytes: &[u8]) -> bool {
    let Some(manifest) = Manifest::parse(bytes) else {
        return false;
    };
    for reference in manifest.class_path() {
        black_box(url::resolve(Path::new("/lib/a.jar"), reference));
    }
    black_box((manifest.is_multi_release(), manifest.attribute("p/", "sealed")));
    true
}
