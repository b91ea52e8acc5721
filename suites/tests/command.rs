//! Each command, through the real binary.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use loadercheck::{Report, Status};
use rstest::{fixture, rstest};
use tempfile::TempDir;

/// Its name has a space and is not ASCII.
#[fixture]
fn folder() -> TempDir {
    TempDir::with_prefix("löader check ").unwrap()
}

/// The exit code, and all that was printed.
fn run(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = support::command(folder).args(arguments).env("LC_ALL", "C").env("TMPDIR", folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn report(folder: &Path, file: &str) -> Report {
    Report::read(&folder.join(file)).unwrap()
}

fn outcomes(report: &Report) -> BTreeMap<&str, (Status, u64)> {
    // Every shard probes for limits, so that count grows with the shards.
    let searched = report.rules.iter().filter(|rule| rule.id != "classpath/limits-declared");
    searched.map(|rule| (rule.id.as_str(), (rule.status, rule.exercised))).collect()
}

/// The reference loader, declared with an order that it does not have.
fn misdeclared(folder: &Path) -> [&'static str; 2] {
    fs::write(folder.join("wrong.toml"), "resource-order = \"child-first\"\n").unwrap();
    ["--profile", "wrong.toml"]
}

#[rstest]
fn a_clean_check_fits_one_screen_and_writes_the_documented_json(folder: TempDir) {
    let (code, text) = run(folder.path(), &["check", "--cases", "416", "--json", "out/r.json"]);
    assert!(code == 0 && text.lines().count() < 24 && !text.contains('\x1b'), "{text}");
    let json: serde_json::Value = serde_json::from_slice(&fs::read(folder.path().join("out/r.json")).unwrap()).unwrap();
    assert!(json["scenarios"] == 416 && json["operations"].as_u64() > Some(416) && json["seconds"].is_f64());
    assert!(
        json["rules"][0]["level"] == "must"
            && json["rules"][0]["status"] == "passed"
            && json["rules"][0]["exercised"].is_u64()
    );
}

#[rstest]
fn a_finding_is_saved_replays_and_is_replayed_first(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    assert_eq!(run(folder, &[&["check", "--cases", "64", "--json", "r.json"], &wrong[..]].concat()).0, 1);
    let first = report(folder, "r.json");
    let found = first.rule("resources/declared-order").unwrap().counterexample.as_ref().unwrap();
    let replay = shell_words::split(found.replay.as_ref().unwrap()).unwrap();
    assert_eq!(run(folder, &replay[1..].iter().map(String::as_str).collect::<Vec<_>>()).0, 1);
    assert_eq!(run(folder, &["replay", found.scenario.as_ref().unwrap().to_str().unwrap()]).0, 0);
    // One scenario, and that of another theme, could not find it.
    assert_eq!(run(folder, &[&["check", "--cases", "1"], &wrong[..]].concat()).0, 1);
    assert_eq!(run(folder, &[&["check", "--cases", "1", "--out", "elsewhere"], &wrong[..]].concat()).0, 0);
}

#[rstest]
fn jobs_and_shards_do_not_change_the_result(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    let check = |name: &str, more: &[&str]| {
        run(
            folder,
            &[
                &["check", "--seed", "5", "--cases", "900", "--out", name, "--json", &format!("{name}.json")],
                &wrong[..],
                more,
            ]
            .concat(),
        )
    };
    check("one", &["--jobs", "1"]);
    check("three", &["--jobs", "3"]);
    (1..=3).for_each(|shard| _ = check(&format!("s{shard}"), &["--shard", &format!("{shard}/3")]));
    assert_eq!(run(folder, &["merge", "s1.json", "s2.json", "s3.json", "--json", "merged.json"]).0, 1);
    let single = report(folder, "one.json");
    for other in [report(folder, "three.json"), report(folder, "merged.json")] {
        assert_eq!((other.scenarios, other.operations, outcomes(&other)), (900, single.operations, outcomes(&single)));
    }
}

#[rstest]
fn a_baseline_accepts_old_findings_and_goes_stale(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    let check =
        |more: &[&str]| run(folder, &[&["check", "--cases", "416", "--baseline", "accepted.toml"], more].concat());
    assert_eq!(check(&[&wrong[..], &["--write-baseline"]].concat()).0, 0);
    let baseline = fs::read_to_string(folder.join("accepted.toml")).unwrap();
    fs::write(folder.join("accepted.toml"), format!("\u{feff}{}", baseline.replace('\n', "\r\n"))).unwrap();
    let (code, text) = check(&[&wrong[..], &["--seed", "9"]].concat());
    assert!(code == 0 && text.contains("accepted: resources/declared-order"), "{text}");

    fs::write(folder.join("worse.toml"), "resource-order = \"child-first\"\norder = [\"parent\"]\n").unwrap();
    assert_eq!(check(&["--profile", "worse.toml"]).0, 1);
    let (code, text) = check(&[]);
    assert!(code == 1 && text.contains("stale: "), "{text}");
}

#[rstest]
fn a_campaign_carries_on_and_reports_only_what_is_new(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    let fuzz = |corpus| {
        run(
            folder,
            &[&["fuzz", "--corpus", corpus, "--cases", "600", "--seed", "3", "--jobs", "1"], &wrong[..]].concat(),
        )
    };
    let size = |corpus: &str| folder.join(corpus).join("scenarios").read_dir().unwrap().count();
    assert_eq!(fuzz("corpus").0, 1);
    assert!(size("corpus") > 50);
    assert_eq!(run(folder, &["merge", "corpus", "--corpus", "joined"]).0, 0);
    assert_eq!(size("joined"), size("corpus"));
    let (code, text) = fuzz("joined");
    assert!(code == 0 && text.contains("An earlier campaign") && text.contains("last discovery"), "{text}");
}

#[rstest]
#[cfg(target_os = "linux")]
fn a_finding_that_a_killed_campaign_saved_is_still_news(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    let mut command = support::command(folder);
    let mut campaign = command
        .args(["fuzz", "--time", "1h", "--jobs", "1", "--seed", "20"])
        .args(wrong)
        .env("TMPDIR", folder)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let findings = || folder.join("loadercheck-corpus/findings/reference").read_dir().into_iter().flatten().flatten();
    let is_saved = |each: &fs::DirEntry| {
        each.file_name().to_string_lossy().starts_with("resources") && each.path().join("scenario.toml").exists()
    };
    let saved = loop {
        match findings().find(is_saved) {
            Some(saved) => break Path::new(&saved.file_name()).join("scenario.toml"),
            None => assert!(campaign.try_wait().unwrap().is_none()),
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    };
    campaign.kill().and_then(|()| campaign.wait()).unwrap();
    // The moment of the kill decides what else was saved, so only this finding is followed. It may be a `should`.
    let is_news = || {
        let (code, text) = run(
            folder,
            &[&["fuzz", "--cases", "1", "--seed", "1", "--strict", "--json", "r.json"], &wrong[..]].concat(),
        );
        let report = report(folder, "r.json");
        let found = report.rules.iter().flat_map(|rule| rule.counterexample.iter().chain(&rule.others));
        let is_open = found.filter(|found| found.accepted.is_none()).any(|found| {
            let mut paths = found.scenario.iter().chain(found.variants.iter().flat_map(|variant| &variant.scenario));
            paths.any(|path| path.ends_with(&saved))
        });
        assert!(code == 1 || !is_open, "{text}");
        is_open
    };
    assert_eq!([is_news(), is_news()], [true, false]);
}

#[rstest]
fn merge_names_the_shards_that_are_missing_or_repeated(folder: TempDir) {
    let folder = folder.path();
    for (file, shard, seed) in [("1", "1/3", "1"), ("2", "2/3", "1"), ("3", "3/3", "1"), ("other", "3/3", "2")] {
        assert_eq!(run(folder, &["check", "--cases", "96", "--shard", shard, "--seed", seed, "--json", file]).0, 0);
    }
    for (files, code, expected) in [
        (&["1", "2", "3"][..], 0, "ok: 96 scenarios"),
        (&["1", "2"], 2, "missing from the run with seed 1, --cases 96: 3/3"),
        (&["1", "1", "1", "2", "3"], 2, "1/3 of the run with seed 1, --cases 96 is repeated 3 times"),
        (&["1", "1", "1", "2", "3"], 2, "INCOMPLETE: 96 scenarios"),
        (&["1", "2", "other"], 2, "seeds 1, 2"),
    ] {
        let result = run(folder, &[&["merge"], files].concat());
        assert!(result.0 == code && result.1.contains(expected), "{result:?}");
    }
    run(folder, &["merge", "1", "2", "--json", "both"]);
    assert_eq!(run(folder, &["merge", "both", "3"]).0, 0);
}

#[rstest]
fn merge_leaves_no_report_out(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    assert_eq!(run(folder, &[&["check", "--cases", "64", "--json", "night/1/r.json"], &wrong[..]].concat()).0, 1);
    let (code, text) = run(folder, &["merge", "night", "--corpus", "joined", "--junit", "all.xml"]);
    assert!(code == 2 && text.contains("r.json would be left out"), "{text}");
}

#[rstest]
fn a_finding_that_cannot_be_saved_is_still_printed(folder: TempDir) {
    let (folder, wrong) = (folder.path(), misdeclared(folder.path()));
    let (code, text) = run(folder, &[&["check", "--cases", "64", "--out", "wrong.toml/out"], &wrong[..]].concat());
    assert!(code == 2 && text.contains("FAILED resources/declared-order") && text.contains("with --out"), "{text}");
}

#[rstest]
fn a_scenario_that_needs_a_jvm_says_so(folder: TempDir) {
    let scenario =
        "version = 1\nloader = [{ suite = true, path = [] }]\nstep = [{ op = 'load', loader = 0, name = 'A' }]";
    fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let (code, text) = run(folder.path(), &["replay", "s.toml"]);
    assert!(code == 2 && text.contains("name one with --java-loader"), "{text}");
}

#[rstest]
fn exhaustive_mode_proves_or_refutes(folder: TempDir) {
    let (code, text) = run(folder.path(), &["check", "--exhaustive", "2,1,2"]);
    // 2 for one loader; 8 for two unrelated loaders, after symmetry; 16 for parent and child.
    assert!(code == 0 && text.contains("ok: 26 scenarios"), "{text}");
    fs::write(folder.path().join("deaf.toml"), "order = [\"parent\"]").unwrap();
    assert_eq!(run(folder.path(), &["check", "--exhaustive", "1,1,1", "--profile", "deaf.toml"]).0, 1);
}

#[rstest]
#[case(&["explain", "caching/defined-once"], 0, "findLoadedClass")]
#[case(&["explain", "caching/define-once"], 2, "did you mean caching/defined-once")]
#[case(&["rules"], 0, "identity/siblings-distinct")]
#[case(&["completions", "bash"], 0, "--java-loader")]
#[case(&["--help"], 0, "Examples:")]
#[case(&["check", "--only", "cashing/*"], 2, "there is no rule")]
#[case(&["check", "--shard", "0/2"], 2, "K from 1")]
#[case(&["check", "--cases", "0"], 2, "nothing was exercised")]
#[case(&["check", "--only", "linkage/loader-constraints", "--cases", "16"], 2, "nothing was exercised")]
#[case(&["check", "--java-loader", "X", "--java", "nowhere"], 2, "--java takes")]
#[case(&["check", "--exec", "no-such-program"], 2, "did not start")]
#[case(&["check", "--profile", "none.toml"], 2, "none.toml: cannot read")]
#[case(&["check", "--baseline", "none.toml"], 2, "none.toml: write it with --write-baseline")]
#[case(&["replay", "none.toml"], 2, "none.toml: cannot read")]
fn says_what_to_do(folder: TempDir, #[case] arguments: &[&str], #[case] code: i32, #[case] expected: &str) {
    let result = run(folder.path(), arguments);
    assert!(result.0 == code && result.1.contains(expected), "{result:?}");
}

#[rstest]
#[case(&["com.example.Missing"], "--classpath")]
#[case(&["X", "-cp", "lib/nope.jar"], "nothing at lib/nope.jar")]
#[case(&["X", "--classpath", "lib"], "write --classpath 'lib")]
#[case(&["Factory"], "write Factory.java")]
#[case(&["java.lang.String"], "no usable constructor")]
#[case(&["Missing.java"], "Missing.java: cannot read")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn says_what_is_wrong_with_a_java_subject(folder: TempDir, #[case] subject: &[&str], #[case] expected: &str) {
    fs::create_dir(folder.path().join("lib")).unwrap();
    ["lib/a.jar", "Factory.java"].iter().for_each(|file| fs::write(folder.path().join(file), "").unwrap());
    let result = run(folder.path(), &[&["check", "--java-loader"], subject].concat());
    assert!(result.0 == 2 && result.1.contains(expected), "{result:?}");
}

#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn init_finds_the_order_of_a_source_file(folder: TempDir) {
    let folder = folder.path();
    for source in support::fixtures("sound", "java") {
        fs::copy(&source, folder.join(source.file_name().unwrap())).unwrap();
    }
    let source = fs::read_to_string(folder.join("ChildFirstLoader.java")).unwrap();
    fs::write(folder.join("ChildFirstLoader.java"), format!("\u{feff}{}", source.replace('\n', "\r\n"))).unwrap();
    let (code, text) = run(folder, &["init", "--java-loader", "ChildFirstLoader.java"]);
    assert!(code == 0 && text.contains("child-first"), "{text}");
    assert_eq!(run(folder, &["init"]).0, 2, "an existing profile is kept");
    let (code, text) = run(
        folder,
        &[
            "check",
            "--java-loader",
            "ChildFirstLoader.java",
            "--profile",
            "loadercheck.toml",
            "--strict",
            "--cases",
            "832",
        ],
    );
    assert_eq!(code, 0, "{text}");
}

#[rstest]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn init_writes_a_factory_that_compiles(folder: TempDir) {
    let source = "package a; public class Host extends ClassLoader {
        private Host() { }
        Host(String name, int[] ports) { }
        public static Builder builder(ClassLoader parent) { return null; }
        public static class Builder { private Builder() { } public Builder add(java.io.File jar) { return this; } public Host build() { return null; } }
    }";
    fs::write(folder.path().join("Host.java"), source).unwrap();
    assert!(support::jdk_tool("javac").args(["-d", ".", "Host.java"]).current_dir(&folder).status().unwrap().success());
    assert_eq!(run(folder.path(), &["init", "--java-loader", "a.Host", "--classpath", "."]).0, 0);
    let skeleton = fs::read_to_string(folder.path().join("LoaderFactory.java")).unwrap();
    let makers: Vec<_> = skeleton.lines().filter_map(|line| line.strip_prefix("        //   ")).collect();
    assert_eq!(
        makers,
        [
            "new a.Host(String, int[]), which is not public",
            "a.Host.builder(ClassLoader)",
            "builder.add(File)",
            "builder.build()"
        ]
    );
    let (code, text) = run(folder.path(), &["check", "--java-loader", "LoaderFactory.java"]);
    assert!(code == 2 && text.contains("has yet to be filled in"), "{text}");
}

#[rstest]
fn a_closed_pipe_is_no_panic(folder: TempDir) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = support::command(folder.path()).arg("rules").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[rstest]
fn the_catalogue_is_current(folder: TempDir) {
    const START: &str = "<!-- rules:start -->\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("CONFORMANCE.md");
    let page = fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(START).unwrap();
    let current = format!(
        "{before}{START}{}\n{}",
        run(folder.path(), &["rules", "--markdown"]).1,
        &rest[rest.find("<!-- rules:end -->").unwrap()..]
    );
    if std::env::var_os("LOADERCHECK_UPDATE").is_some() {
        fs::write(&path, &current).unwrap();
    } else {
        assert!(page == current, "CONFORMANCE.md is stale: run this test with LOADERCHECK_UPDATE=1");
    }
    let mentioned = page
        .split('`')
        .filter(|word| loadercheck::RULES.iter().any(|rule| word.starts_with(&format!("{}/", rule.family()))));
    for id in mentioned.filter(|id| !id.ends_with('*')) {
        assert!(loadercheck::RULES.iter().any(|rule| rule.id == id), "CONFORMANCE.md names {id}, which is no rule");
    }
}

#[rstest]
#[case(&["--exec", "cat"], "cannot time --exec")]
#[case(&["--jars", "missing.jar"], "cannot read the jar missing.jar")]
fn bench_says_what_it_cannot_time(folder: TempDir, #[case] arguments: &[&str], #[case] expected: &str) {
    let result = run(folder.path(), &[&["bench"], arguments].concat());
    assert!(result.0 == 2 && result.1.contains(expected), "{result:?}");
}

#[rstest]
#[case("JarFileLoader", 0, "miss/given-jars")]
#[case("CachingFaults$DefinesAnew", 2, "did not give the same class again")]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn bench_times_only_correct_loads(folder: TempDir, #[case] loader: &str, #[case] code: i32, #[case] expected: &str) {
    let classpath = loadercheck::bench::Classpath::generated_jars(1, 8).unwrap();
    let jar = classpath.locations[0].path.to_str().unwrap();
    let classes = support::classes(if code == 0 { "sound" } else { "faulty" });
    let subject = ["--java-loader", loader, "--classpath", classes.to_str().unwrap()];
    let result = run(folder.path(), &[&["bench", "--time", "1ms", "--jars", jar][..], &subject].concat());
    assert!(result.0 == code && result.1.contains(expected), "{result:?}");
}
