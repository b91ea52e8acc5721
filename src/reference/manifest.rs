//! `META-INF/MANIFEST.MF`, as the JAR File Specification defines it.

use foldhash::HashMap;

/// Values by lower-case attribute name.
type Section = HashMap<String, String>;

#[derive(Default)]
pub struct Manifest {
    main: Section,
    named: HashMap<String, Section>,
}

impl Manifest {
    /// `None` if a line is not a header, or a later section does not start with `Name`.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut manifest = Self::default();
        let mut section = Some(&mut manifest.main);
        for line in unwrapped_lines(bytes) {
            if line.is_empty() {
                section = None;
                continue;
            }
            let line = String::from_utf8_lossy(&line);
            let (key, value) = line.split_once(": ")?;
            if let Some(section) = &mut section {
                section.insert(key.to_ascii_lowercase(), value.to_owned());
            } else if key.eq_ignore_ascii_case("name") {
                section = Some(manifest.named.entry(value.to_owned()).or_default());
            } else {
                return None;
            }
        }
        Some(manifest)
    }

    /// The relative URLs of `Class-Path`, still percent-encoded.
    pub fn class_path(&self) -> impl Iterator<Item = &str> {
        self.main.get("class-path").into_iter().flat_map(|urls| urls.split_ascii_whitespace())
    }

    pub fn is_multi_release(&self) -> bool {
        self.main.get("multi-release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The value of a lower-case `key` in the named section, or else in the main one.
    pub fn attribute(&self, section: &str, key: &str) -> Option<&str> {
        let own = self.named.get(section).and_then(|section| section.get(key));
        own.or_else(|| self.main.get(key)).map(String::as_str)
    }
}

/// Joins lines as bytes, since writers wrap in the middle of a character. Like the JDK, drops a
/// last line that has no terminator.
fn unwrapped_lines(mut rest: &[u8]) -> Vec<Vec<u8>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    while let Some(end) = rest.iter().position(|byte| matches!(byte, b'\r' | b'\n')) {
        let (line, terminator) = rest.split_at(end);
        rest = terminator.strip_prefix(b"\r\n").unwrap_or(&terminator[1..]);
        match (line, lines.last_mut()) {
            ([b' ', more @ ..], Some(last)) if !last.is_empty() => last.extend_from_slice(more),
            ([], Some(last)) if last.is_empty() => {}
            _ => lines.push(line.to_vec()),
        }
    }
    if rest.starts_with(b" ") {
        lines.pop();
    }
    lines
}
