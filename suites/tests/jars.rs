//! Runs on real jars, which javac and jar make here.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use loadercheck::reference::Order;
use loadercheck::{Check, JavaLoader, Profile, Report, Source, Subject};
use rstest::rstest;

const API: [(&str, &str); 3] = [
    ("api/Plugin.java", "package api; public interface Plugin { }"),
    ("api/Event.java", "package api; public class Event { public static void add(model.Detail detail) { } }"),
    ("model/Detail.java", "package model; public class Detail { }"),
];
const HOST: &str = "package host; public class Host {
    public static void publish(api.Event event) { }
    public static api.Plugin adopt(Object plugin) { return (api.Plugin) plugin; } }";
const PLUGIN: &str = "package plugin; public class Main implements api.Plugin {
    public static void call() { host.Host.publish(new api.Event()); }
    public static void add() { api.Event.add(new model.Detail()); } }";
/// Takes the packages in its arguments from the host, and prints what each use of the plugin throws.
const CONTAINER: &str = r#"import java.net.*; import java.util.*; import java.util.concurrent.Callable;
public class Container {
    static URL[] path(String side) throws Exception {
        return new URL[] {new URL("file:" + side + "/api.jar"), new URL("file:" + side + "/" + side + ".jar")};
    }
    public static void main(String[] shared) throws Exception {
        for (String use : new String[] {"cast", "call", "add"}) {
            ClassLoader host = new URLClassLoader(path("host"), null);
            ClassLoader plugin = new URLClassLoader(path("plugin"), host) {
                protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                    boolean own = findResource(name.replace('.', '/') + ".class") != null && !Arrays.asList(shared).contains(name.split("\\.")[0]);
                    return !own ? host.loadClass(name) : findLoadedClass(name) != null ? findLoadedClass(name) : findClass(name);
                }
            };
            for (String name : new String[] {"api.Event", "model.Detail"}) Class.forName(name, false, host);
            Class<?> main = plugin.loadClass("plugin.Main");
            try {
                if (use.equals("cast")) host.loadClass("host.Host").getMethod("adopt", Object.class).invoke(null, main.getConstructor().newInstance());
                else main.getMethod(use).invoke(null);
            } catch (java.lang.reflect.InvocationTargetException e) {
                System.out.println(use + " " + e.getCause().getClass().getSimpleName());
            }
        }
    }
}"#;
const LIBRARY: [(&str, &str); 8] = [
    ("lib/Clock.java", "package lib; public class Clock { long now() { return 1234567890123L; } }"),
    ("lib/Tasks.java", "package lib; public class Tasks { Runnable task = () -> { }; static class Nested { } }"),
    ("lib/Old.java", "package lib; @Deprecated public class Old extends java.sql.SQLException { }"),
    ("lib/Orphan.java", "package lib; public class Orphan extends host.Host { }"),
    ("lib/Trap.java", "package lib; public class Trap { static { Runtime.getRuntime().halt(3); } }"),
    ("lib/log.properties", "file=${user.home}/log\r\n"),
    ("META-INF/services/api.Plugin", "# Providers\nlib.Old\n"),
    ("manifest", "Implementation-Vendor: Société\nClass-Path: host/api.jar absent.jar\nSealed: true\n"),
];

/// Compiles `files` against the host's jars, and packs them.
fn pack(root: &Path, jar: &str, files: &[(&str, &str)]) {
    let (work, mut javac) = (tempfile::tempdir().unwrap(), support::jdk_tool("javac"));
    javac.current_dir(work.path()).args(["-source", "8", "-target", "8", "-nowarn", "-cp"]);
    javac.arg(std::env::join_paths(["host/api.jar", "host/host.jar"].map(|jar| root.join(jar))).unwrap());
    for (name, text) in [("manifest", "")].iter().chain(files) {
        fs::create_dir_all(work.path().join(name).parent().unwrap()).unwrap();
        fs::write(work.path().join(name), text).unwrap();
        javac.args(name.ends_with(".java").then_some(name));
    }
    assert!(javac.status().unwrap().success());
    fs::create_dir_all(root.join(jar).parent().unwrap()).unwrap();
    let mut packer = support::jdk_tool("jar");
    assert!(
        packer
            .current_dir(work.path())
            .arg("cfm")
            .arg(root.join(jar))
            .args(["manifest", "."])
            .status()
            .unwrap()
            .success()
    );
}

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    pack(&root, "host/api.jar", &API);
    pack(&root, "host/host.jar", &[("host/Host.java", HOST)]);
    pack(
        &root,
        "plugin/plugin.jar",
        &[("plugin/Main.java", PLUGIN), ("META-INF/services/api.Plugin", "plugin.Main\n")],
    );
    pack(&root, "library.jar", &LIBRARY);
    pack(&root, "newer.jar", &[("api/Event.java", "package api; public class Event { int more; }")]);
    pack(&root, "container.jar", &[("Container.java", CONTAINER)]);
    fs::copy(root.join("host/api.jar"), root.join("plugin/api.jar")).unwrap();
    root
});

fn on<const N: usize>(check: Check, jars: [&str; N]) -> Check {
    check.jobs(1).strict(true).jars(jars.map(|jar| ROOT.join(jar)))
}

fn java(folder: &str, class: &str) -> Check {
    let loader = JavaLoader { classpath: Some(support::classes(folder).into()), ..JavaLoader::new(class) };
    Check::new(Subject::java(&loader).unwrap()).profile(Profile::parent_first())
}

fn reference(profile: Profile) -> Check {
    let order = if profile == Profile::parent_first() { Order::ParentFirst } else { Order::ChildFirst };
    Check::new(Subject::reference(order)).profile(profile)
}

fn assert_clean(report: &Report) {
    assert!(report.exit_code() == 0 && report.violations.seen == 0, "{report}");
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn sound_loaders_are_clean_and_run_no_code() {
    let child_first = java("sound", "ChildFirstLoader").profile(Profile::child_first());
    for check in [java("sound", "java.net.URLClassLoader"), child_first, reference(Profile::child_first())] {
        let check = on(check, ["library.jar", "plugin/*"]);
        for report in [check.run().unwrap(), check.parent_jars([ROOT.join("host/*")]).run().unwrap()] {
            assert_clean(&report);
            for rule in ["delegation/finds-own-classes", "classpath/code-source", "classpath/package-attributes"] {
                assert!(report.rule(rule).unwrap().held > 0, "{rule} was not put to the test:\n{report}");
            }
        }
    }
}

#[rstest]
#[case("MiscountsLongs", "lib.Clock")]
#[case("KnowsNoLambdas", "lib.Tasks")]
#[case("WeavesWithoutSource", "lib.Old")]
#[case("FillsPlaceholders", "lib/log.properties")]
#[case("SkipsCommentedServices", "META-INF/services/api.Plugin")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn faults_that_only_real_jars_show_are_shrunk(#[case] class: &str, #[case] name: &str) {
    let (check, out) = (java("faulty", &format!("RealJarFaults${class}")), tempfile::tempdir().unwrap());
    let report = on(check.clone().out(out.path()), ["plugin/*", "library.jar"]).run().unwrap();
    assert_eq!((report.exit_code(), report.causes.len()), (1, 1), "{report}");
    let found = report.failed().next().unwrap().open_finding().unwrap();
    let text = found.content.to_toml();
    assert!(found.steps <= 2 && found.classes <= 2 && found.content.entries.len() <= 2, "{report}");
    assert!(
        text.contains("real = \"library.jar\"") && text.contains(name) && !text.contains(ROOT.to_str().unwrap()),
        "{text}"
    );

    let refusal = check.replay(vec![found.content.clone()]).unwrap_err().to_string();
    assert!(refusal.contains("library.jar") && refusal.contains("--jars"), "{refusal}");
    assert_eq!(on(check.clone(), ["library.jar"]).replay(vec![found.content.clone()]).unwrap().exit_code(), 1);
    // The saved finding is passed over, and generated scenarios do not show the fault.
    assert_clean(
        &check
            .out(out.path())
            .jobs(1)
            .cases(if std::env::var_os("LOADERCHECK_LONG").is_some() { 4608 } else { 16 })
            .run()
            .unwrap(),
    );

    let repro = found.repro.as_ref().unwrap();
    let classpath = std::env::join_paths([&support::classes("faulty"), repro.parent().unwrap()]).unwrap();
    assert!(support::jdk_tool("javac").arg("-cp").arg(&classpath).arg(repro).status().unwrap().success());
    for (removed, status) in [(false, 1), (true, 0)] {
        let mut java = support::jdk_tool("java");
        java.current_dir(&*ROOT).arg(format!("-Dfault.removed={removed}")).arg("-cp").arg(&classpath).arg("Repro");
        assert_eq!(java.output().unwrap().status.code(), Some(status), "{}", found.reproducer.as_ref().unwrap());
    }
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_fault_that_generated_files_show_too_comes_back_without_the_jars() {
    let report = on(java("faulty", "RealJarFaults$RefusesNestedClasses"), ["library.jar"]).run().unwrap();
    assert!(
        report.exit_code() == 1
            && report.failed().flat_map(|rule| rule.findings()).all(|found| !found.content.is_real()),
        "{report}"
    );
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn the_types_that_cross_are_those_that_the_jvm_throws_for() {
    let run = |profile| on(reference(profile), ["plugin/*"]).parent_jars([ROOT.join("host/*")]).run().unwrap();
    let thrown = |shared: &[&str]| {
        let output = support::jdk_tool("java")
            .current_dir(&*ROOT)
            .args(["-cp", "container.jar", "Container"])
            .args(shared)
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap().lines().collect::<Vec<_>>().join(", ")
    };
    let report = run(Profile::child_first());
    assert_clean(&report);
    let conflicts = report.conflicts.unwrap();
    let types = conflicts.crossings.iter().flat_map(|group| &group.types);
    let types: Vec<_> =
        types.map(|each| (&*each.name, each.place.rsplit(' ').next().unwrap(), each.once_shared)).collect();
    assert_eq!(
        types,
        [
            ("api.Event", "LinkageError", false),
            ("api.Plugin", "ClassCastException", false),
            ("model.Detail", "LinkageError", true)
        ]
    );
    assert_eq!(thrown(&[]), "cast ClassCastException, call LinkageError");
    assert_eq!(thrown(&["api"]), "add LinkageError");

    let text = format!("order = \"child-first\"\n{}", conflicts.share.unwrap());
    let profile = Profile::from_toml("profile".as_ref(), &text).unwrap();
    let is_shared = |package: &&str| profile.class_order(&format!("{package}.A"))[0] == Source::Parent;
    assert_eq!(thrown(&["api", "model", "plugin"].into_iter().filter(is_shared).collect::<Vec<_>>()), "");
    assert_eq!(run(profile).conflicts, None);
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn only_copies_that_differ_are_duplicates() {
    let conflicts = |check: Check| check.run().unwrap().conflicts;
    assert_eq!(conflicts(on(reference(Profile::parent_first()), ["host/api.jar", "plugin/api.jar"])), None);
    let within = conflicts(on(reference(Profile::parent_first()), ["newer.jar", "host/api.jar"])).unwrap();
    let [duplicate] = &within.duplicates[..] else { panic!("{within:?}") };
    assert_eq!(
        (&*duplicate.winner, &*duplicate.loser, &*duplicate.classes.join(" ")),
        ("newer.jar", "api.jar", "api.Event")
    );
    let across = on(reference(Profile::child_first()), ["newer.jar"]).parent_jars([ROOT.join("host/api.jar")]);
    assert_eq!(conflicts(across).unwrap().splits.iter().map(|split| &*split.package).collect::<Vec<_>>(), ["api"]);
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn jars_that_the_jvm_refuses_together_are_not_the_loaders_fault() {
    pack(
        &ROOT,
        "heir.jar",
        &[("heir/Heir.java", "package heir; public class Heir extends api.Event { public void run() { } }")],
    );
    pack(&ROOT, "strict.jar", &[("api/Event.java", "package api; public class Event { public final void run() { } }")]);
    fs::copy(ROOT.join("newer.jar"), ROOT.join("signed.jar")).unwrap();
    for (tool, arguments) in
        [("keytool", "-genkeypair -alias a -keyalg RSA -dname CN=A,O=B"), ("jarsigner", "signed.jar a")]
    {
        let mut tool = support::jdk_tool(tool);
        tool.current_dir(&*ROOT)
            .args("-keystore keys -storepass secret -keypass secret".split(' '))
            .args(arguments.split(' '));
        assert!(tool.output().unwrap().status.success());
    }
    let run = |jars| on(java("sound", "java.net.URLClassLoader"), jars).run().inspect(assert_clean).unwrap();
    assert!(run(["strict.jar", "heir.jar"]).unjudged.contains_key("real-linkage"));
    assert!(
        run(["signed.jar", "host/api.jar"])
            .unjudged
            .keys()
            .any(|reason| ["real-signers", "race-order"].contains(&&**reason))
    );
    assert!(run(["signed.jar", "heir.jar"]).rule("classpath/signers").unwrap().held > 0);
}

/// A jar whose directory gives its class this size.
fn claiming(size: u32) -> Vec<u8> {
    let mut bytes = fs::read(ROOT.join("host/host.jar")).unwrap();
    let record = bytes.windows(15).rposition(|name| name == b"host/Host.class").unwrap() - 46;
    bytes[record + 24..record + 28].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[rstest]
#[case::junk(Some(b"<html>404</html>".to_vec()), "corrupt")]
#[case::bomb(Some(claiming(2_000_000_000)), "zip bomb")]
#[case::larger_than_it_says(Some(claiming(10)), "corrupt")]
#[case::missing(None, "cannot check")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn a_bad_jar_is_named(#[case] bytes: Option<Vec<u8>>, #[case] cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    bytes.iter().for_each(|bytes| fs::write(folder.path().join("bad.jar"), bytes).unwrap());
    let error = reference(Profile::parent_first()).jars([folder.path().join("bad.jar")]).run().unwrap_err().to_string();
    assert!(error.contains("bad.jar") && error.contains(cause), "{error}");
}

#[rstest]
#[case("{ op = \"run\", loader = 0, name = \"p.A\" }")]
#[case("{ op = \"delete\", entry = 0 }")]
#[case("{ op = \"rewrite\", entry = 0 }")]
fn a_scenario_cannot_run_or_change_a_real_jar(#[case] step: &str) {
    let text = format!("version = 1\nloader = [{{ path = [0] }}]\nentry = [{{ real = \"a.jar\" }}]\nstep = [{step}]");
    let error = loadercheck::scenario::Scenario::from_toml("text".as_ref(), &text).unwrap_err().to_string();
    assert!(error.contains("runs and changes nothing"), "{error}");
}
