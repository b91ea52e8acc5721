//! The syntax of class and resource names, and the few names with a fixed meaning.

/// The one class that the suite puts on the application path.
pub const APPLICATION_CLASS: &str = "app.OnPath";
/// The one resource that the suite puts on the application path.
pub const APPLICATION_RESOURCE: &str = "app/on-path.txt";
/// The name of a jar's manifest.
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";
/// A file that every JDK has.
pub const JDK_RESOURCE: &str = "java/lang/Object.class";
/// The providers of a service that nothing else provides. The mark in each copy is a class name.
pub const SERVICES: &str = "META-INF/services/java.io.Flushable";
/// The file that is read relative to another's URL.
pub const NEIGHBOUR: &str = "s.txt";
/// In a resource step, stands for the file name of the loader's first entry with a decoy.
pub const DECOY_NAME: &str = "{name}";
/// In a resource step, stands for the absolute path of that entry.
pub const DECOY_PATH: &str = "{path}";

/// `p.A` gives `p/A.class`.
pub fn class_file(name: &str) -> String {
    name.replace('.', "/") + ".class"
}

/// `p.q.A` gives `p.q`; the default package is empty.
pub fn package(name: &str) -> &str {
    &name[..name.bytes().rposition(|byte| byte == b'.').unwrap_or(0)]
}

/// `p/q/r.txt` gives `p/q/`; the top folder is empty.
pub fn folder(resource: &str) -> &str {
    &resource[..resource.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Whether a class can have this name (JVMS 4.2.1).
pub fn is_binary_name(name: &str) -> bool {
    let is_part = |part: &[u8]| !part.is_empty() && !part.iter().any(|byte| matches!(byte, b'/' | b';' | b'['));
    name.as_bytes().split(|&byte| byte == b'.').all(is_part)
}

/// Whether the Java language could spell this class name (JLS 3.8 and 13.1), keywords aside.
pub fn is_java_name(name: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() || matches!(c, '_' | '$');
    name.split('.').all(|part| part.starts_with(is_letter) && part.chars().all(|c| is_letter(c) || c.is_numeric()))
}

/// Whether a module can have this package.
pub fn is_java_package(name: &str) -> bool {
    const RESERVED: &str = "_ abstract assert boolean break byte case catch char class const continue default do double \
        else enum extends false final finally float for goto if implements import instanceof int interface long native new \
        null package private protected public return short static strictfp super switch synchronized this throw throws \
        transient true try void volatile while";
    is_java_name(name) && !name.split('.').any(|part| RESERVED.split(' ').any(|word| word == part))
}

/// The name of the module that entry `index` is.
pub fn module_name(index: usize) -> String {
    format!("e{index}")
}

/// Whether `name` is a relative path that stays inside its root and has one spelling.
pub fn is_plain_path(name: &str) -> bool {
    name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Longer names do not fit every file system.
pub const MAX_FILE_NAME_BYTES: usize = 200;

/// Whether a scenario can have a file of this name.
pub fn is_storable(name: &str) -> bool {
    name.len() <= MAX_FILE_NAME_BYTES
        && is_plain_path(name)
        && !name.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
}

/// Whether `name` has characters that Java source would not use without thought.
pub fn is_unusual(name: &str) -> bool {
    !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'/' | b'-'))
}

/// What an array is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element<'a> {
    /// A primitive type.
    Primitive,
    /// The class of this name.
    Class(&'a str),
}

/// The innermost element of a well-formed array name such as `[[Lp.A;`.
pub fn array_element(name: &str) -> Option<Element<'_>> {
    let element = name.trim_start_matches('[');
    if !(1..=255).contains(&(name.len() - element.len())) {
        return None;
    }
    if matches!(element, "B" | "C" | "D" | "F" | "I" | "J" | "S" | "Z") {
        return Some(Element::Primitive);
    }
    element.strip_prefix('L')?.strip_suffix(';').filter(|class| is_binary_name(class)).map(Element::Class)
}

/// The class that a request for `name` is about: an array's element, or else itself.
pub fn element(name: &str) -> &str {
    if let Some(Element::Class(element)) = array_element(name) { element } else { name }
}
