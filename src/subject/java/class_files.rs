//! Reads a subject's own class files, for the names that they mention and for the ways to build a loader.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;

use cafebabe::constant_pool::{ConstantPoolItem, LiteralConstant};

use crate::files::with_wildcard_expanded;
use crate::reference::{ClassLoader, inspect};
use crate::subject::dictionary::Dictionary;

/// A loader's decisions lie within a few references of it, and the rest of a large library only costs time.
const MAX_CLASSES: usize = 250;

pub fn dictionary(name: &str, classpath: &OsStr) -> Dictionary {
    let loader = reader(classpath);
    Dictionary::new(&constants(name, &loader).0, |file| loader.resource(file).is_some())
}

/// Whether the class `name` leads to `class`, which has slashes, and neither `classpath` nor the JDK has that.
pub fn lacks(name: &str, classpath: &OsStr, class: &str) -> bool {
    let (loader, in_jdk) = (reader(classpath), ["java/", "jdk/", "sun/"].iter().any(|start| class.starts_with(start)));
    !in_jdk && loader.resource(&format!("{class}.class")).is_none() && constants(name, &loader).1.contains(class)
}

/// The strings of the class `name` and of those that it refers to, the nearest first, and the names of all those.
fn constants(name: &str, loader: &ClassLoader) -> (Vec<Vec<String>>, HashSet<String>) {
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
    (classes, seen)
}

/// The constructors of the class `name` and of its builders, and the methods that give one of those or finish a builder.
#[cfg(feature = "cli")]
pub fn makers(name: &str, classpath: &OsStr) -> Vec<String> {
    use cafebabe::MethodAccessFlags as Flags;
    use cafebabe::descriptors::{FieldDescriptor, FieldType, ReturnDescriptor};

    fn spelled(descriptor: &FieldDescriptor<'_>) -> String {
        let element = match &descriptor.field_type {
            FieldType::Object(class) => class.rsplit('/').next().unwrap_or_default().replace('$', "."),
            FieldType::Integer => "int".into(),
            primitive => format!("{primitive:?}").to_lowercase(),
        };
        element + &"[]".repeat(descriptor.dimensions.into())
    }
    let (loader, own) = (reader(classpath), name.replace('.', "/"));
    let mut makers = Vec::new();
    for class in [own.clone(), format!("{own}$Builder"), format!("{own}Builder")] {
        let Some(Ok(bytes)) = loader.resource(&format!("{class}.class")).map(|file| file.read()) else { continue };
        let source_name = class.replace(['/', '$'], ".");
        inspect(&bytes, |file| {
            for method in
                file.methods.iter().filter(|method| !method.access_flags.intersects(Flags::PRIVATE | Flags::SYNTHETIC))
            {
                let gives = match &method.descriptor.return_type {
                    ReturnDescriptor::Return(FieldDescriptor {
                        field_type: FieldType::Object(given),
                        dimensions: 0,
                    }) => &**given,
                    _ => "",
                };
                let call = match (&*method.name, method.access_flags.contains(Flags::STATIC)) {
                    ("<init>", _) => format!("new {source_name}"),
                    (method, true) if gives == own || gives.ends_with("Builder") => format!("{source_name}.{method}"),
                    (method, false) if class != own && (gives == own || gives == class) => format!("builder.{method}"),
                    _ => continue,
                };
                let parameters: Vec<_> = method.descriptor.parameters.iter().map(spelled).collect();
                let access = if method.access_flags.contains(Flags::PUBLIC) { "" } else { ", which is not public" };
                makers.push(format!("{call}({}){access}", parameters.join(", ")));
            }
        });
    }
    makers
}

fn reader(classpath: &OsStr) -> ClassLoader {
    ClassLoader::builder().path(std::env::split_paths(classpath).flat_map(with_wildcard_expanded)).build()
}
