//! The names that a loader's own code mentions. A generator cannot guess them, and the loader may treat them specially.

use std::collections::BTreeSet;

use crate::scenario::is_reserved;
use crate::scenario::names::{is_java_package, is_storable};

/// The first parts of package names, which code often compares apart from the rest.
const DOMAINS: [&str; 6] = ["com", "io", "jakarta", "javax", "net", "org"];
const MAX_PACKAGES: usize = 2_000;
const MAX_FILES: usize = 200;

/// Those that lie nearest to the loader's own class come first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dictionary {
    /// With dots, and none at the end.
    pub packages: Vec<String>,
    /// Resource names.
    pub files: Vec<String>,
}

impl Dictionary {
    /// From the string constants of each class. A file that `is_taken` would not be the scenario's alone.
    pub fn new(classes: &[Vec<String>], is_taken: impl Fn(&str) -> bool) -> Self {
        let strings = || classes.iter().flatten();
        let whole = strings().filter_map(|text| package(text));
        let packages = distinct(whole.chain(classes.iter().flat_map(|strings| joined_parts(strings))), MAX_PACKAGES);
        Self {
            packages,
            files: distinct(strings().filter_map(|text| file(text)).filter(|name| !is_taken(name)), MAX_FILES),
        }
    }
}

fn distinct(names: impl Iterator<Item = String>, limit: usize) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(name.clone())).take(limit).collect()
}

/// `org.x.`, `org/x`, `-org.x.*` and `com.` name packages. A bare word is too common to count.
fn package(text: &str) -> Option<String> {
    let dotted = text.trim_start_matches(['-', '+', '/']).replace('/', ".");
    let name = dotted.trim_end_matches(['.', '*']);
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_lowercase())
            && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
    };
    let is_jdks = name.split('.').next() == Some("java");
    let is_telling = dotted.contains('.') || DOMAINS.contains(&name);
    (is_telling && name.len() < 120 && name.split('.').all(is_part) && is_java_package(name) && !is_jdks)
        .then(|| name.to_owned())
}

/// A class that has `org`, `apache.` and `el.` may be looking for `org.apache.el`.
fn joined_parts(strings: &[String]) -> Vec<String> {
    let prefixes = strings.iter().filter(|text| text.ends_with('.')).filter_map(|text| package(text));
    let parts =
        distinct(prefixes.filter(|part| !DOMAINS.iter().any(|domain| part.split('.').next() == Some(domain))), 24);
    let domains = DOMAINS.iter().filter(|&domain| strings.iter().any(|text| text.trim_end_matches('.') == *domain));
    let pairs = parts
        .iter()
        .filter(|first| !first.contains('.'))
        .flat_map(|first| parts.iter().map(move |second| format!("{first}.{second}")));
    let tails: Vec<_> = parts.iter().cloned().chain(pairs).collect();
    domains.flat_map(|domain| tails.iter().map(move |tail| format!("{domain}.{tail}"))).collect()
}

/// A file's name as it stands, or one with that ending or in that folder.
fn file(text: &str) -> Option<String> {
    let name = match text.trim_start_matches('/') {
        ending if ending.starts_with('.') && !ending.contains('/') => format!("p/r{ending}"),
        folder if folder.ends_with('/') => format!("{folder}r.txt"),
        name => name.to_owned(),
    };
    let (stem, extension) = name.rsplit_once('.')?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "/.-_".contains(c));
    let is_file = !extension.is_empty() && (stem.contains('/') || !stem.contains('.')) && !stem.ends_with('.');
    (is_plain && is_file && !name.starts_with("java") && is_storable(&name) && !is_reserved(&name)).then_some(name)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Dictionary;

    #[rstest]
    #[case("com.", "com", "")]
    #[case("-org.x.* org/y/ java.util. hello Foo.Bar", "org.x org.y", "org/y/r.txt Foo.Bar")]
    #[case("org el. tomcat.jdbc.", "org el tomcat.jdbc org.el org.tomcat.jdbc org.el.el org.el.tomcat.jdbc", "")]
    #[case(".xml .class /META-INF/a.b META-INF/MANIFEST.MF ../a.b taken.txt", "taken.txt", "p/r.xml META-INF/a.b")]
    fn names_are_told_from_other_strings(#[case] strings: &str, #[case] packages: &str, #[case] files: &str) {
        let dictionary = Dictionary::new(&[strings.split(' ').map(Into::into).collect()], |name| name == "taken.txt");
        assert_eq!((dictionary.packages.join(" "), dictionary.files.join(" ")), (packages.into(), files.into()));
    }
}
