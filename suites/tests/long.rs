//! Measurements that take minutes: `cargo test --release --test long -- --ignored --nocapture`.

mod support;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use loadercheck::reference::{Class, ClassLoader, Order};
use loadercheck::{Adapter, Check, ErrorKind, JavaLoader, Location, Outcome, Profile, Reference, Status, Subject};
use rstest::rstest;
use support::toy_vm::{FLAWS, ToyVm};

/// Each loader with one fault, its rule and its check on one job. `LOADERCHECK_LOADERS` may list the names to keep.
fn single_faults() -> Vec<(String, String, Check)> {
    let java = support::faulty()
        .into_iter()
        .map(|loader| (loader.name().to_owned(), loader.rule.clone().unwrap(), loader.check()));
    let vm = |&(flaw, rule): &(_, &str)| {
        let check = Check::new(Subject::serial(move || ToyVm::new(flaw))).profile(Profile::parent_first()).strict(true);
        (format!("{flaw:?}"), rule.to_owned(), check)
    };
    let only = std::env::var("LOADERCHECK_LOADERS").ok();
    let is_wanted = |name: &str| only.as_ref().is_none_or(|only| only.split(',').any(|each| each == name));
    java.chain(FLAWS.iter().map(vm))
        .filter(|(name, ..)| is_wanted(name))
        .map(|(name, rule, check)| (name, rule, check.jobs(1)))
        .collect()
}

/// `LOADERCHECK_CASES` shortens the runs on the other seeds.
#[test]
#[ignore = "takes minutes"]
fn one_fault_gives_one_cause_and_its_baseline_holds_on_five_other_seeds() {
    let cases = std::env::var("LOADERCHECK_CASES").ok().map(|cases| cases.parse().unwrap());
    let results = support::in_parallel(single_faults(), |(name, rule, check)| {
        let folder = tempfile::tempdir().unwrap();
        let check = check.baseline(folder.path().join("baseline.toml"));
        let causes: Vec<_> =
            check.clone().write_baseline(true).run().unwrap().causes.into_iter().map(|cause| cause.rule).collect();
        let check = cases.into_iter().fold(check, Check::cases);
        let failing: Vec<_> =
            (2..=6).filter(|&seed| check.clone().seed(seed).run().unwrap().exit_code() != 0).collect();
        println!("{name}: causes {causes:?}; the baseline fails on seeds {failing:?}");
        assert!(!causes.is_empty(), "{name} got away");
        [causes == [rule], failing.is_empty()]
    });
    let [single, held] = [0, 1].map(|which| results.iter().filter(|result| result[which]).count());
    println!(
        "Of {}: one cause under the right rule for {single}, and a baseline that holds for {held}.",
        results.len()
    );
    assert!(single * 100 >= results.len() * 90 && held * 100 >= results.len() * 95);
}

#[test]
#[ignore = "takes minutes"]
fn every_fault_shows_on_each_of_twenty_seeds() {
    let mut missed = Vec::new();
    for (name, rule, check) in single_faults() {
        let found =
            check.timeout(Duration::from_secs(1)).detections(&rule, 1..21).unwrap().into_iter().flatten().count();
        println!("{name}: {found} of 20");
        missed.extend((found < 20).then_some(name));
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
#[ignore = "takes minutes"]
fn loaders_written_without_the_rules_are_caught() {
    for loader in support::by_policy("faulty-written-blind") {
        let report = loader.check().jobs(1).fail_fast(true).run().unwrap();
        assert!(report.exit_code() == 1 || report.release < loader.since, "{report}");
    }
}

/// A fault may be excused only by what inference is meant to find.
#[test]
#[ignore = "takes minutes"]
fn faulty_loaders_still_fail_with_an_inferred_profile() {
    const ORDER: [&str; 2] = ["OwnPathFirst", "NullMeansSystem"];
    // These lack a capability that only their own profile claims.
    const UNCLAIMED: [&str; 3] = ["FilesOnly", "SerialButDeclaredParallel", "SynchronizedLoadClass"];
    let mut excused = Vec::new();
    for loader in support::faulty().into_iter().chain(support::by_policy("faulty-written-blind")) {
        let check = Check::new(Subject::java(&loader.loader()).unwrap()).strict(true);
        let report = check.jobs(1).timeout(Duration::from_secs(1)).fail_fast(true).run().unwrap();
        excused.extend((report.exit_code() != 1).then(|| loader.name().to_owned()));
    }
    excused.retain(|name| !ORDER.iter().chain(&UNCLAIMED).any(|allowed| allowed == name));
    assert!(excused.is_empty(), "{excused:?}");
}

/// What a deep fault can see of a load that succeeded.
struct Load<'a> {
    class: &'a Class,
    /// The bytes of its jar.
    jar: Vec<u8>,
    through_vm: bool,
}

impl Load<'_> {
    fn jar_has(&self, bytes: &[u8]) -> bool {
        self.jar.windows(bytes.len()).any(|window| window == bytes)
    }

    fn zip64(&self) -> bool {
        self.jar_has(b"PK\x06\x07")
    }

    fn prefixed(&self) -> bool {
        self.jar.starts_with(b"#!")
    }

    fn stored(&self) -> bool {
        !self.jar.is_empty() && !self.jar_has(b"PK\x07\x08")
    }

    fn large(&self) -> bool {
        self.class.bytes().len() > 8192
    }

    fn old(&self) -> bool {
        self.class.bytes().get(7).is_some_and(|major| *major < 52)
    }

    fn awkward_path(&self) -> bool {
        self.class
            .code_source()
            .and_then(|entry| entry.as_path()?.file_name())
            .is_some_and(|name| name.to_string_lossy().contains([' ', '+', '%', '#']))
    }

    fn unusual_name(&self) -> bool {
        self.class.name().contains(|c: char| !c.is_ascii_alphanumeric() && c != '.')
    }

    fn subclass(&self) -> bool {
        self.class.superclass().is_some_and(|each| each.name() != "java.lang.Object")
    }
}

type Condition = fn(&Load<'_>) -> bool;

/// Each needs four things at once that no one theme of the generator has.
const DEEP_FAULTS: [(&str, Condition); 8] = [
    ("zip64, prefixed, large, subclass", |load| load.zip64() && load.prefixed() && load.large() && load.subclass()),
    ("zip64, stored, old version, awkward path", |load| {
        load.zip64() && load.stored() && load.old() && load.awkward_path()
    }),
    ("prefixed, large, unusual name, forName", |load| {
        load.prefixed() && load.large() && load.unusual_name() && load.through_vm
    }),
    ("old version, large, awkward path, subclass", |load| {
        load.old() && load.large() && load.awkward_path() && load.subclass()
    }),
    ("zip64, awkward path, unusual name, subclass", |load| {
        load.zip64() && load.awkward_path() && load.unusual_name() && load.subclass()
    }),
    ("stored, prefixed, old version, forName", |load| {
        load.stored() && load.prefixed() && load.old() && load.through_vm
    }),
    // The mutator was not tuned on these two.
    ("default package, zip64, large, forName", |load| {
        !load.class.name().contains('.') && load.zip64() && load.large() && load.through_vm
    }),
    ("multi-release, prefixed, old version, interface", |load| {
        load.jar_has(b"META-INF/versions/") && load.prefixed() && load.old() && !load.class.interfaces().is_empty()
    }),
];

/// The reference loader, but it loses the classes that meet a condition.
struct Deep(Condition);

const BASE: Reference = Reference(Order::ParentFirst);

impl Deep {
    fn filter(&self, class: Class, through_vm: bool) -> Outcome<Class> {
        let jar = class.code_source().and_then(|entry| std::fs::read(entry.as_path()?).ok()).unwrap_or_default();
        if (self.0)(&Load { class: &class, jar, through_vm }) { Err(ErrorKind::NotFound.into()) } else { Ok(class) }
    }
}

impl Adapter for Deep {
    type Loader = ClassLoader;
    type Class = Class;

    fn new_loader(&self, parent: Option<&ClassLoader>, path: &[Location]) -> Outcome<ClassLoader> {
        BASE.new_loader(parent, path)
    }

    fn load(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        self.filter(BASE.load(loader, name)?, false)
    }

    fn for_name(&self, loader: &ClassLoader, name: &str) -> Outcome<Class> {
        self.filter(BASE.for_name(loader, name)?, true)
    }

    fn name(&self, class: &Class) -> String {
        BASE.name(class)
    }

    fn same_class(&self, a: &Class, b: &Class) -> bool {
        a == b
    }

    fn defined_by(&self, class: &Class, loader: &ClassLoader) -> bool {
        BASE.defined_by(class, loader)
    }
}

#[rstest]
#[ignore = "takes minutes"]
fn guidance_finds_deep_faults_in_half_the_time(#[values(0, 1, 2, 3, 4, 5, 6, 7)] fault: usize) {
    const CAP: Duration = Duration::from_secs(20);
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        f64::midpoint(times[4], times[5])
    };
    let (name, condition) = DEEP_FAULTS[fault];
    // The two take turns, so that both meet the same load on the machine.
    let race = |seed| {
        let check = Check::new(Subject::serial(move || Deep(condition))).profile(Profile::parent_first()).strict(true);
        let (check, corpus) = (check.jobs(1).seed(seed).time(CAP).fail_fast(true), tempfile::tempdir().unwrap());
        [false, true].map(|guided| {
            let start = Instant::now();
            let report = if guided { check.fuzz(corpus.path()) } else { check.run() }.unwrap();
            if report.rules.iter().any(|rule| rule.status == Status::Failed) { start.elapsed().min(CAP) } else { CAP }
                .as_secs_f64()
        })
    };
    let (random, guided): (Vec<_>, Vec<_>) = (1..=10).map(race).map(|[random, guided]| (random, guided)).unzip();
    println!("random {random:.1?}, guided {guided:.1?}");
    let (random, guided) = (median(random), median(guided));
    println!("| {name} | {random:.1} s | {guided:.1} s |");
    assert!(guided * 2.0 <= random);
}

/// JaCoCo's agent, fetched into `folder`.
fn jacoco_agent(folder: &std::path::Path) -> std::path::PathBuf {
    let mut maven = std::process::Command::new("mvn");
    maven.args(["-B", "-q", "dependency:copy", "-Dartifact=org.jacoco:org.jacoco.agent:0.8.16:jar:runtime"]);
    assert!(maven.arg("-DoutputDirectory=.").current_dir(folder).status().unwrap().success());
    folder.join("org.jacoco.agent-0.8.16-runtime.jar")
}

#[test]
#[ignore = "fetches JaCoCo with Maven"]
fn a_report_lists_the_code_that_never_ran() {
    let folder = tempfile::tempdir().unwrap();
    let source = "public class Modes extends java.net.URLClassLoader {
        public Modes(java.net.URL[] path, ClassLoader parent) { super(path, parent); }
        boolean quiet;
        public void hush() { quiet = true; }
        @Override public java.net.URL findResource(String name) {
            if (quiet)
                return null;
            return super.findResource(name);
        }
    }";
    std::fs::write(folder.path().join("Modes.java"), source).unwrap();
    assert!(support::jdk_tool("javac").arg("Modes.java").current_dir(&folder).status().unwrap().success());
    let (classpath, jacoco) = (Some(folder.path().into()), Some(jacoco_agent(folder.path())));
    let subject = Subject::java(&JavaLoader { classpath, jacoco, ..JavaLoader::new("Modes") }).unwrap();
    let report = Check::new(subject).profile(Profile::parent_first()).strict(true).cases(160).run().unwrap();
    let unreached: Vec<_> = report.unreached.iter().flatten().map(ToString::to_string).collect();
    assert_eq!(unreached, ["Modes.hush, all of it, from line 4", "Modes.findResource, line 7"]);
    assert!(report.exit_code() == 0 && report.to_string().contains(&unreached[0]), "{report}");
}

/// The agent must see the loader's code, and leave the scenarios' classes alone.
#[test]
#[ignore = "fetches JaCoCo with Maven"]
fn jacoco_steers_a_campaign_and_raises_no_alarm() {
    let folder = tempfile::tempdir().unwrap();
    let agent = jacoco_agent(folder.path());
    let fixture = support::by_policy("sound").into_iter().find(|each| each.class == "ChildFirstLoader").unwrap();
    let corpus = |jacoco, cases| {
        let (subject, corpus) =
            (Subject::java(&JavaLoader { jacoco, ..fixture.loader() }), tempfile::tempdir().unwrap());
        let check = Check::new(subject.unwrap()).profile(fixture.profile.clone()).strict(true).jobs(1).cases(cases);
        let report = check.fuzz(corpus.path()).unwrap();
        assert_eq!(report.exit_code(), 0, "{report}");
        corpus
            .path()
            .join("scenarios")
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect::<BTreeSet<_>>()
    };
    let agent = || Some(agent.clone());
    assert_eq!(corpus(None, 48), corpus(None, 48));
    assert_ne!(corpus(None, 48), corpus(agent(), 48));
    corpus(agent(), 8_000);
}

#[test]
#[ignore = "takes minutes"]
fn a_campaign_loses_nothing_to_fifty_kills() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("wrong.toml"),
        "order = 'child-first'\nresource-order = ['parent']\n[[except]]\npackages = ['q']\norder = []",
    )
    .unwrap();
    let campaign = |arguments: &[&str]| {
        let mut command = support::command(folder.path());
        command
            .args(["fuzz", "--corpus", "corpus", "--profile", "wrong.toml", "--strict", "--jobs", "1"])
            .args(arguments)
            .env("TMPDIR", folder.path());
        command
    };
    let saved = || -> Vec<_> {
        let folders = folder.path().join("corpus/findings/reference").read_dir().into_iter().flatten().flatten();
        folders
            .map(|each| each.path().join("scenario.toml"))
            .filter(|path| path.exists() && !path.to_string_lossy().contains("unshrunk"))
            .collect()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    // Two at a time, since campaigns may share a corpus.
    for _ in 0..25 {
        let (before, log) = (saved(), tempfile::NamedTempFile::new().unwrap());
        let running = [(); 2].map(|()| campaign(&["--time", "1h"]).stderr(log.reopen().unwrap()).spawn().unwrap());
        for mut child in running {
            std::thread::sleep(Duration::from_millis(rng.u64(5..600)));
            assert!(child.try_wait().unwrap().is_none(), "{}", std::fs::read_to_string(log.path()).unwrap());
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        assert!(before.iter().all(|path| path.exists()));
        assert!(!std::fs::read_to_string(log.path()).unwrap().contains("finding(s)") || !saved().is_empty());
    }
    assert!(
        campaign(&["--cases", "4000", "--json", "r.json"]).output().unwrap().status.code().is_some_and(|code| code < 2)
    );
    let report = loadercheck::Report::read(&folder.path().join("r.json")).unwrap();
    println!("{} saved findings, {} failing rules", saved().len(), report.failed().count());
    assert!(!saved().is_empty() && report.failed().count() > 0);
}
