//! Chooses the helpers and imports that a reproducer uses.
//!
//! In the files under `helpers/`, a blank line ends each member. A line that ends in `// if NAME` or
//! `// unless NAME` is kept according to whether the program mentions that name.

use std::collections::BTreeSet;

const IMPORTS: &str = include_str!("helpers/imports.java.in");
const HELPERS: [&str; 5] = [
    include_str!("helpers/frame.java.in"),
    include_str!("helpers/loaders.java.in"),
    include_str!("helpers/classes.java.in"),
    include_str!("helpers/threads.java.in"),
    include_str!("helpers/files.java.in"),
];
/// The driver's own source, of whose class the members are taken.
const USES: &str = include_str!("../../subject/java/driver/Uses.java");

/// What a program needs besides its own members.
pub struct Support {
    pub imports: String,
    pub helpers: String,
    mentioned: BTreeSet<String>,
}

impl Support {
    /// The least that makes a whole program of the members in `code`.
    pub fn of(code: &str) -> Self {
        let uses = USES.split_once("class Uses {").and_then(|(_, members)| members.rsplit_once('}'));
        let library = (HELPERS.join("\n") + uses.expect("it has the class").0.trim_end()).replace('\r', "");
        let mut mentioned: BTreeSet<_> = names(code).chain(["main".to_owned()]).collect();
        loop {
            let wanted = library.split("\n\n").filter(|member| mentioned.contains(declared_name(member)));
            let helpers = wanted.map(|member| chosen_lines(member, &mentioned)).collect::<Vec<_>>().join("\n\n");
            let known = mentioned.len();
            mentioned.extend(names(&helpers));
            if mentioned.len() == known {
                let is_used = |line: &&str| line.rsplit(['.', ';']).nth(1).is_some_and(|name| mentioned.contains(name));
                let imports = IMPORTS.lines().filter(is_used).collect::<Vec<_>>().join("\n");
                return Self { imports, helpers, mentioned };
            }
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }
}

fn chosen_lines(member: &str, mentioned: &BTreeSet<String>) -> String {
    let chosen = |line| match (str::rsplit_once(line, " // if "), line.rsplit_once(" // unless ")) {
        (Some((code, name)), _) => mentioned.contains(name).then_some(code),
        (_, Some((code, name))) => (!mentioned.contains(name)).then_some(code),
        _ => Some(line),
    };
    member.lines().filter_map(chosen).collect::<Vec<_>>().join("\n")
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn declared_name(member: &str) -> &str {
    let declaration = member.lines().find(|line| !line.trim_start().starts_with('/')).unwrap_or_default();
    let ends = ["(", " =", ";", " extends", " {"].iter().filter_map(|end| declaration.find(end));
    declaration[..ends.min().unwrap_or(0)].rsplit(|c| !is_name_part(c)).next().unwrap_or_default()
}

/// The names in `code`, outside comments and strings. A call on an object, such as `in.close()`, is no use of a helper.
fn names(code: &str) -> impl Iterator<Item = String> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('/'));
    lines.flat_map(|line| {
        let unescaped = line.replace("\\\\", "").replace("\\\"", "");
        let outside_strings = unescaped.split('"').step_by(2).collect::<Vec<_>>().join(" ");
        let (mut names, mut after_dot) = (Vec::new(), false);
        for piece in outside_strings.split_inclusive(|c| !is_name_part(c)) {
            if !(after_dot && piece.ends_with('(')) {
                names.push(piece.trim_end_matches(|c| !is_name_part(c)).to_owned());
            }
            after_dot = piece.ends_with('.');
        }
        names
    })
}
