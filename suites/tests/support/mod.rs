//! What the test targets share: the fixtures, compiled once, and the command.
#![allow(dead_code, reason = "each test target uses its own part")]

pub mod composed;
pub mod toy_vm;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use loadercheck::{Capability, Check, Exception, JavaLoader, JavaTools, Profile, Source, Subject};

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

/// The files of a fixture folder with this extension, in order.
pub fn fixtures(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|each| each == extension)).collect();
    paths.sort();
    paths
}

/// A tool of the JDK that the suite finds.
pub fn jdk_tool(name: &str) -> Command {
    let java = JavaTools::find(None).unwrap().java();
    Command::new(Path::new(java.get_program()).canonicalize().unwrap().with_file_name(name))
}

/// The classes of a fixture folder, compiled once for all test processes.
pub fn classes(folder: &str) -> PathBuf {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock();
    let (sources, mut hasher) = (fixtures(folder, "java"), DefaultHasher::new());
    sources
        .iter()
        .chain(&fixtures("sound", "java"))
        .for_each(|source| std::fs::read(source).unwrap().hash(&mut hasher));
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("classes-{:x}", hasher.finish()));
    if !out.exists() {
        let building = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut javac = jdk_tool("javac");
        javac
            .args(["-source", "8", "-target", "8", "-nowarn", "-encoding", "UTF-8", "-sourcepath"])
            .arg(fixture("sound"));
        assert!(javac.arg("-d").arg(building.path()).args(&sources).status().unwrap().success());
        // It fails only if another process was quicker.
        let _ = std::fs::rename(building.path(), &out);
    }
    out
}

const MODULES: &str = "modules";
/// The factories of the JDK's own layer loaders, as a fixture folder.
pub const JDK_LAYER: &str = "../suites/third-party/java/jdk-layer";

pub fn layer_profile(file: &str) -> Profile {
    Profile::read(&fixture(JDK_LAYER).join(file)).unwrap()
}

/// Whether the JDK that the suite finds can compile the loaders of module layers.
pub fn has_modules() -> bool {
    let has = jdk_tool("java").arg("--list-modules").output().unwrap().status.success();
    assert!(has || std::env::var_os("CI").is_none(), "module layers need Java 11");
    has
}

/// A Java loader among the fixtures, with what its comment says of it.
#[derive(Clone, Debug)]
pub struct JavaFixture {
    pub folder: &'static str,
    pub class: String,
    pub profile: Profile,
    /// The rule that it is written to break.
    pub rule: Option<String>,
    /// The first Java release on which its fault shows.
    pub since: u16,
}

impl JavaFixture {
    fn new(folder: &'static str, class: String, comment: &str) -> Self {
        let after = |key: &str| comment.split(' ').skip_while(|word| *word != key).nth(1);
        let mut profile =
            if comment.contains("child-first") { Profile::child_first() } else { Profile::parent_first() };
        if let Some(declared) = after("declares") {
            profile = profile.with(if declared == "http" { Capability::Http } else { Capability::Parallel });
        }
        if folder == MODULES {
            profile = layer_profile("profile.toml");
        }
        if let Some(hidden) = after("hides") {
            let (order, resource_order) = (Some(vec![Source::Own]), Some(profile.resource_order("").to_vec()));
            profile = profile.except(Exception {
                packages: vec![hidden.into()],
                order,
                resource_order,
                ..Exception::default()
            });
        }
        Self {
            folder,
            class,
            profile,
            rule: after("breaks").map(str::to_owned),
            since: after("since").map_or(8, |release| release.parse().unwrap()),
        }
    }

    /// Without the class that it is nested in.
    pub fn name(&self) -> &str {
        self.class.rsplit('$').next().unwrap()
    }

    pub fn loader(&self) -> JavaLoader {
        JavaLoader { classpath: Some(classes(self.folder).into()), ..JavaLoader::new(&self.class) }
    }

    pub fn check(&self) -> Check {
        Check::new(Subject::java(&self.loader()).unwrap()).profile(self.profile.clone()).strict(true)
    }
}

/// The loaders of `fixtures/faulty` and `fixtures/modules`: nested classes, each under a `// breaks RULE` comment.
pub fn faulty() -> Vec<JavaFixture> {
    let mut found = Vec::new();
    let sources = |folder| fixtures(folder, "java").into_iter().map(move |path| (folder, path));
    for (folder, path) in ["faulty", MODULES].into_iter().flat_map(sources) {
        let text = std::fs::read_to_string(&path).unwrap();
        for (start, _) in text.match_indices("// breaks ") {
            let (comment, rest) = text[start..].split_once('\n').unwrap();
            let nested = rest.split("final class ").nth(1).unwrap().split(' ').next().unwrap();
            found.push(JavaFixture::new(
                folder,
                format!("{}${nested}", path.file_stem().unwrap().display()),
                comment.trim_end(),
            ));
        }
    }
    found
}

/// The loader of `fixtures/faulty` with this simple name.
pub fn faulty_named(name: &str) -> JavaFixture {
    faulty().into_iter().find(|each| each.name() == name).unwrap()
}

/// The loaders of a folder in which each file starts with `// policy:`.
pub fn by_policy(folder: &'static str) -> Vec<JavaFixture> {
    let loader = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let comment = text.lines().next().filter(|line| line.starts_with("// policy:"))?;
        Some(JavaFixture::new(folder, path.file_stem()?.to_str()?.to_owned(), comment))
    };
    fixtures(folder, "java").into_iter().filter_map(loader).collect()
}

/// The saved, shrunk scenario of a faulty loader.
pub fn witness(name: &str) -> PathBuf {
    fixture(&format!("faulty-scenarios/{name}.toml"))
}

/// The command, run in `folder`.
#[cfg(feature = "cli")]
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_loadercheck"));
    command.current_dir(folder);
    command
}

/// `work` on each of `items`, on every core. The results are in no order.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (queue, results) = (Mutex::new(items), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let done: Vec<_> = std::iter::from_fn(next).map(&work).collect();
                results.lock().unwrap().extend(done);
            });
        }
    });
    results.into_inner().unwrap()
}

/// Compiles each text under a name of its own, so that one call of javac will do.
pub fn compile_reproducers(folder: &Path, subject: &Path, programs: &[(String, String)]) {
    let mut javac = jdk_tool("javac");
    javac.args(["-source", "8", "-target", "8", "-nowarn", "-encoding", "US-ASCII", "-cp"]).arg(subject);
    std::fs::create_dir_all(folder).unwrap();
    for (class, text) in programs {
        let source = folder.join(format!("{class}.java"));
        std::fs::write(&source, text.replace("public class Repro {", &format!("public class {class} {{"))).unwrap();
        javac.arg(source);
    }
    let output = javac.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
