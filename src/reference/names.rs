//! The syntax of binary names and array descriptors (JVMS 4.2.1, 4.3.2).

pub const OBJECT: &str = "java.lang.Object";
pub const MAX_DIMENSIONS: usize = 255;

/// The resource name of a class, or `None` if `name` is not a binary name.
pub fn class_file(name: &str) -> Option<String> {
    let bytes = name.as_bytes();
    // Without an early exit, the compiler vectorises each pass.
    let reserved = bytes.iter().fold(false, |found, byte| found | matches!(byte, b'/' | b';' | b'['));
    let doubled = bytes.array_windows().fold(false, |found, pair| found | (pair == b".."));
    if reserved || doubled || name.is_empty() || name.starts_with('.') || name.ends_with('.') {
        return None;
    }
    let mut file = Vec::with_capacity(name.len() + ".class".len());
    file.extend(bytes.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }));
    file.extend_from_slice(b".class");
    String::from_utf8(file).ok()
}

/// The package of a class; empty for the unnamed package.
pub fn package_of(name: &str) -> &str {
    &name[..name.bytes().rposition(|byte| byte == b'.').unwrap_or(0)]
}

/// Whether only the JDK may define a class of this name.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("java.")
}

/// An array name such as `[[Lp.A;`, taken apart.
pub struct ArrayName<'a> {
    pub dimensions: usize,
    /// `None` for a primitive element type.
    pub element: Option<&'a str>,
}

impl<'a> ArrayName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let element = name.trim_start_matches('[');
        let dimensions = name.len() - element.len();
        let element = match element {
            "B" | "C" | "D" | "F" | "I" | "J" | "S" | "Z" => None,
            _ => Some(element.strip_prefix('L')?.strip_suffix(';')?),
        };
        (1..=MAX_DIMENSIONS).contains(&dimensions).then_some(Self { dimensions, element })
    }
}
