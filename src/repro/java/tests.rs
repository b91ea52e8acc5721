//! Covers the steps and aspects that no faulty Java loader can get wrong, by giving a sound one a wrong expectation.

use std::fs;
use std::time::Duration;

use super::sources;
use crate::history::ErrorKind;
use crate::model::{Layout, expectations};
use crate::profile::{Profile, Source, Target};
use crate::repro::fault::Fault;
use crate::rules::{Aspect, Case, Deviation, Expected, RULES, Symptom};
use crate::scenario::Scenario;
use crate::subject::Launcher;
use crate::subject::java::{Build, JavaLoader, Jvm};

/// It refuses every way of adding and closing but its own.
const FACTORY: &str = "
import java.net.*;
import java.util.function.*;
class Host {
    private static class Factory implements BiFunction<URL[], ClassLoader, ClassLoader>,
            Consumer<ClassLoader>, BiConsumer<ClassLoader, URL> {
        public ClassLoader apply(URL[] path, ClassLoader parent) { return new Plugin(path, parent); }
        public void accept(ClassLoader loader) { ((Plugin) loader).stopped = true; }
        public void accept(ClassLoader loader, URL entry) { ((Plugin) loader).append(entry); }
        private void link(ClassLoader loader, ClassLoader sibling) { ((Plugin) loader).sibling = sibling; }
    }
    static class Plugin extends URLClassLoader {
        ClassLoader sibling;
        boolean stopped;
        Plugin(URL[] path, ClassLoader parent) { super(path, parent); }
        void append(URL entry) { super.addURL(entry); }
        protected void addURL(URL entry) { throw new UnsupportedOperationException(); }
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (stopped) throw new IllegalStateException();
            try {
                return super.findClass(name);
            } catch (ClassNotFoundException e) {
                if (sibling == null) throw e;
                return sibling.loadClass(name);
            }
        }
    }
}";

const SCENARIO: &str = r#"
version = 1
loader = [{ path = [0] }, { path = [1], siblings = [0] }, { path = [2] }]
entry = [
    { kind = "http", class = [{ name = "p.A", code = "count" }] },
    { kind = "jar", class = [{ name = "p.B", extends = "p.A", code = { refer = "p.A" }, padding = 100000 }] },
    { class = [{ name = "p.C" }] },
]
step = [
    { op = "load", loader = 0, name = "*/ \\u000a \" \u0000\n\r\u007f\u2028 é 😀 // if race" },
    { op = "run", loader = 1, name = "p.A" },
    { op = "run", loader = 1, name = "p.B" },
    { op = "cast", loader = 1, name = "p.B", to-loader = 0, to-name = "p.A" },
    { op = "find-loaded", loader = 0, name = "p.A" },
    { op = "define", loader = 0, name = "p.D" },
    { op = "add-entry", loader = 0, entry = 2 },
    { op = "load", loader = 0, name = "p.C", route = "resolve" },
    { op = "load", loader = 1, name = "[[Lp.B;", route = "for-name" },
    { op = "load", loader = 2, name = "p.C", route = "child" },
    { op = "dispose", loader = 0 },
    { op = "load", loader = 0, name = "p.E" },
]"#;

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn the_verdict_follows_the_expectation() {
    let scenario = Scenario::from_toml("scenario".as_ref(), SCENARIO).unwrap();
    let target = Target::new(Profile::new([Source::Parent, Source::Own, Source::Siblings]));
    let due = expectations(&scenario, &Layout::new(&scenario.entries), &target);
    let throws = |kind: ErrorKind| Expected::Throws(kind.into());
    let right_and_wrong = [
        (1, Aspect::Statics, Expected::Count(1), Expected::Count(2)),
        (2, Aspect::Resolution, due[2][1].clone(), due[2][0].clone()),
        (3, Aspect::Cast, Expected::Assignable(true), Expected::Assignable(false)),
        (4, Aspect::Record, due[1][0].clone(), Expected::Nothing),
        (5, Aspect::Definition, due[5][0].clone(), throws(ErrorKind::Linkage)),
        (9, Aspect::Class, due[9][0].clone(), due[7][0].clone()),
        (8, Aspect::Class, due[8][0].clone(), throws(ErrorKind::NotFound)),
        (11, Aspect::Class, throws(ErrorKind::IllegalState), throws(ErrorKind::NotFound)),
    ];

    let folder = tempfile::tempdir().unwrap();
    let loader = JavaLoader { classpath: Some(folder.path().into()), ..JavaLoader::new("Host$Factory") };
    let jvm = Jvm::prepare(&loader, &Build::default()).unwrap();
    let (mut files, mut runs) = (vec![folder.path().join("Host.java")], Vec::new());
    fs::write(&files[0], FACTORY).unwrap();
    jvm.jdk.compile(&files, &[], folder.path()).unwrap();
    jvm.start(false, Duration::from_secs(20)).unwrap();
    for (step, aspect, right, wrong) in right_and_wrong {
        for (status, expected) in [right, wrong].into_iter().enumerate() {
            let (observed, symptom) = (String::new(), Symptom::Wrong);
            let deviation = &Deviation {
                symptom,
                expected,
                observed,
                observed_definer: None,
                position: 0,
                ask: None,
                touched: Vec::new(),
                laws: Vec::new(),
                predicted: true,
            };
            let case = &Case { step, aspect, facts: <_>::default(), deviation: None };
            let fault = Fault {
                rule: RULES[0],
                target: &target,
                scenario: &scenario,
                case,
                deviation,
                flaky: false,
                stock: None,
            };
            let (package, text) =
                (format!("r{step}_{status}"), sources(&fault, &jvm, Duration::ZERO).unwrap()[0].clone());
            let source = folder.path().join(&package).join("Repro.java");
            fs::create_dir(folder.path().join(&package)).unwrap();
            fs::write(&source, format!("package {package}; {text}")).unwrap();
            files.push(source);
            runs.push((package, status, text));
        }
    }
    jvm.jdk.compile(&files, &[], folder.path()).unwrap();
    for (package, status, text) in runs {
        let output = jvm.jdk.java().arg("-cp").arg(folder.path()).arg(format!("{package}.Repro")).output().unwrap();
        assert_eq!(output.status.code(), Some(status as i32), "{output:?}\n{text:.6000}");
    }
}
