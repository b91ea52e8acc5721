//! What leads from a finding to its fix: stacks, output, and a single run for a debugger.

mod support;

use std::fs;

use rstest::rstest;

const LOADER: &str = r#"import java.net.*;
public class Noisy extends URLClassLoader {
    public Noisy(URL[] path, ClassLoader parent) { super(path, parent); }
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!name.equals("p.Bad")) return super.findClass(name);
        System.out.println("looking for " + name);
        try { new java.io.FileOutputStream("calls", true).write('x'); } catch (java.io.IOException e) { throw new Error(e); }
        while (Boolean.getBoolean("hangs")) Thread.yield();
        throw new IllegalStateException("outer", new ArithmeticException("inner"));
    }
}"#;
const SCENARIO: &str = "version = 1
loader = [{ path = [0] }]
entry = [{ class = [{ name = \"p.Bad\" }] }]
step = [{ op = \"load\", loader = 0, name = \"p.Bad\" }]";

#[rstest]
#[case::throws("--strict", &["IllegalStateException: outer", "ArithmeticException: inner", "Noisy.findClass(Noisy.java:9)", "looking for p.Bad"])]
#[case::once("--once", &["ArithmeticException: inner", "Noisy.findClass(Noisy.java:9)"])]
#[case::hangs("--jvm-option=-Dhangs=true", &["never-hangs", "Noisy.findClass(Noisy.java:8)"])]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn every_report_shows_where_the_loader_was(#[case] option: &str, #[case] parts: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Noisy.java"), LOADER).unwrap();
    fs::write(folder.path().join("scenario.toml"), SCENARIO).unwrap();
    let forms = ["json", "html", "junit", "markdown"];
    let mut command = support::command(folder.path());
    command
        .args("replay scenario.toml --java-loader Noisy.java --policy parent-first --timeout 1s".split(' '))
        .arg(option);
    let output = command.args(forms.map(|form| format!("--{form}={form}"))).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let files = forms.map(|form| fs::read_to_string(folder.path().join(form)).unwrap());
    for text in files.into_iter().chain([String::from_utf8(output.stdout).unwrap()]) {
        assert!(parts.iter().all(|part| text.contains(part)) && !text.contains("at loadercheck."), "{text}");
    }
    assert_eq!(fs::read(folder.path().join("calls")).unwrap().len() == 1, option == "--once");
}
