//! Reads the string constants of a subject's classes.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::path::PathBuf;

use cafebabe::constant_pool::{ConstantPoolItem, LiteralConstant};

use crate::files::listing;
use crate::reference::{ClassLoader, inspect};
use crate::subject::dictionary::Dictionary;

/// A loader's decisions lie within a few references of it, and the rest of a large library only costs time.
const MAX_CLASSES: usize = 250;

/// Of the class `name` and those that it refers to, the nearest first, as far as `classpath` has them.
pub fn dictionary(name: &str, classpath: &OsStr) -> Dictionary {
    let loader = ClassLoader::builder().path(std::env::split_paths(classpath).flat_map(expanded)).build();
    let start = name.replace('.', "/");
    let (mut pending, mut seen, mut classes) = (VecDeque::from([start.clone()]), HashSet::from([start]), Vec::new());
    while let Some(name) = pending.pop_front().filter(|_| classes.len() < MAX_CLASSES) {
        let Some(Ok(bytes)) = loader.resource(&format!("{name}.class")).map(|file| file.read()) else { continue };
        classes.extend(inspect(&bytes, |class| {
            let mut strings = Vec::new();
            for constant in class.constantpool_iter() {
                match constant {
                    // A concatenation is one constant, with a control character for each argument.
                    ConstantPoolItem::LiteralConstant(LiteralConstant::String(text)) => {
                        strings.extend(text.split(['\u{1}', ',', ' ', '|']).map(|part| part.replace("\\.", ".")));
                    }
                    ConstantPoolItem::ClassInfo(other) if seen.insert(other.to_string()) => {
                        pending.push_back(other.into_owned())
                    }
                    _ => {}
                }
            }
            strings
        }));
    }
    Dictionary::new(&classes, |file| loader.resource(file).is_some())
}

/// `lib/*` stands for the jars in `lib`.
fn expanded(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry];
    }
    let files = listing(&entry.with_file_name(".")).unwrap_or_default().into_iter();
    files.filter(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar"))).collect()
}
