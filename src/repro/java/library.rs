//! Chooses the helpers and imports that a reproducer uses.
//!
//! In the files under `helpers/`, a blank line ends each member. A line that ends in `// if NAME` or
//! `// unless NAME` is kept according to whether the program mentions that name.

use std::collections::BTreeSet;

const HELPERS: [&str; 5] = [
    include_str!("helpers/frame.java.in"),
    include_str!("helpers/files.java.in"),
    include_str!("helpers/classes.java.in"),
    include_str!("helpers/loaders.java.in"),
    include_str!("helpers/threads.java.in"),
];
/// The driver's own source, of whose class the members are taken.
const USES: &str = include_str!("../../subject/java/driver/Uses.java");
/// The driver's classes that are taken whole.
const MACHINERY: [&str; 4] = [
    include_str!("../../subject/java/driver/SuiteLoader.java"),
    include_str!("../../subject/java/driver/Race.java"),
    include_str!("../../subject/java/driver/PausePoints.java"),
    include_str!("../../subject/java/driver/Locks.java"),
];
/// Each package, with the names that lead to its import.
const PACKAGES: &[(&str, &str)] = &[
    ("com.sun.net.httpserver", "HttpServer"),
    ("java.io", "IOException InputStream Flushable File"),
    ("java.lang.invoke", "MethodHandles"),
    ("java.lang.management", "ManagementFactory ThreadInfo"),
    ("java.lang.ref", "WeakReference"),
    ("java.lang.reflect", "Constructor Field InvocationTargetException Method"),
    ("java.net", "URL"),
    ("java.nio", "ByteBuffer"),
    ("java.nio.file", "Path"),
    ("java.security", "CodeSource"),
    ("java.security.cert", "X509Certificate"),
    ("java.util", "ArrayList Arrays Base64 Collections HashSet List Map Objects Random"),
    (
        "java.util.concurrent",
        "Callable CompletableFuture ConcurrentHashMap ExecutionException FutureTask ThreadFactory TimeUnit TimeoutException",
    ),
    ("java.util.concurrent.atomic", "AtomicInteger"),
    ("java.util.concurrent.locks", "LockSupport"),
    ("java.util.function", "BiConsumer BiFunction Consumer Supplier"),
    ("java.util.jar", "JarEntry JarFile"),
    ("java.util.stream", "Stream"),
    ("java.util.zip", "CRC32"),
];

/// What a program needs besides its own members.
pub struct Support {
    pub imports: String,
    pub helpers: String,
    mentioned: BTreeSet<String>,
}

/// A top-level class as a member of another.
fn nested(source: &str) -> String {
    let class =
        source[source.find("/**").expect("it has a comment")..].replacen("\nfinal class", "\nstatic final class", 1);
    class.lines().map(|line| format!("    {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

impl Support {
    /// The least that makes a whole program of the members in `code`. The names in `also` count as mentioned.
    pub fn of(code: &str, also: &[&str]) -> Self {
        let uses = USES.split_once("class Uses {").and_then(|(_, members)| members.rsplit_once('}'));
        let library = (HELPERS.join("\n") + uses.expect("it has the class").0.trim_end()).replace('\r', "");
        let members: Vec<_> = library.split("\n\n").map(str::to_owned).chain(MACHINERY.map(nested)).collect();
        let mut mentioned: BTreeSet<_> = names(code).chain(also.iter().map(|&name| name.to_owned())).collect();
        loop {
            let wanted = members.iter().filter(|member| mentioned.contains(declared_name(member)));
            let helpers = wanted.map(|member| chosen_lines(member, &mentioned)).collect::<Vec<_>>().join("\n\n");
            let known = mentioned.len();
            mentioned.extend(names(&helpers).chain(helpers.contains(".invoke(").then(|| "invoke".to_owned())));
            if mentioned.len() == known {
                let used = PACKAGES.iter().filter(|(_, names)| names.split(' ').any(|name| mentioned.contains(name)));
                let imports = used.map(|(package, _)| format!("import {package}.*;\n")).collect();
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

/// The names in `code`, outside comments and strings. A call on an object, such as `in.close()`, is no use of a helper,
/// and a qualified type needs no import.
pub fn names(code: &str) -> impl Iterator<Item = String> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with('/'));
    lines.flat_map(|line| {
        let unescaped = line.replace("\\\\", "").replace("\\\"", "");
        let outside_strings = unescaped.split('"').step_by(2).collect::<Vec<_>>().join(" ");
        let outside_strings = outside_strings.split(" // ").next().unwrap_or_default();
        let (mut names, mut after_dot) = (Vec::new(), false);
        for piece in outside_strings.split_inclusive(|c| !is_name_part(c)) {
            if !(after_dot && piece.ends_with(['(', '<'])) {
                names.push(piece.trim_end_matches(|c| !is_name_part(c)).to_owned());
            }
            after_dot = piece.ends_with('.');
        }
        names
    })
}
