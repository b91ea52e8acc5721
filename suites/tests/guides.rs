//! The examples in the manual work. Those in Rust are doctests.

mod support;

use std::path::Path;

use loadercheck::scenario::Scenario;
use loadercheck::{Check, Profile, Subject};

/// The fenced blocks of a page that are in `language`.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
#[cfg(unix)]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn the_guide_to_the_command_goes_from_a_jar_to_a_passing_job() {
    let (page, folder) = (include_str!("../../docs/command.md"), tempfile::tempdir().unwrap());
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    let mut jar = support::jdk_tool("jar");
    assert!(
        jar.arg("cf")
            .arg(folder.path().join("lib/plugin.jar"))
            .arg("-C")
            .arg(support::classes("guide"))
            .arg(".")
            .status()
            .unwrap()
            .success()
    );
    std::fs::write(folder.path().join("LoaderFactory.java"), blocks(page, "java")[0]).unwrap();
    let run = |command: &&str| {
        // Fewer scenarios than a user gets, to keep the test quick.
        let script =
            command.replace("loadercheck check", "\"$0\" check --cases 416").replace("loadercheck init", "\"$0\" init");
        let mut shell = std::process::Command::new("sh");
        shell
            .arg("-c")
            .arg(script)
            .arg(env!("CARGO_BIN_EXE_loadercheck"))
            .current_dir(folder.path())
            .output()
            .unwrap()
            .status
            .code()
            .unwrap()
    };
    // `long.rs` has the test that fetches JaCoCo.
    let commands = blocks(page, "sh").into_iter().filter(|command| !command.contains("jacoco")).collect::<Vec<_>>();
    assert_eq!(commands.iter().map(run).collect::<Vec<_>>(), [1, 0, 0, 0]);
    assert!(folder.path().join("loadercheck.xml").exists());
}

#[test]
fn the_profile_and_the_scenario_open() {
    Profile::from_toml(Path::new("profile"), blocks(include_str!("../../docs/profiles.md"), "toml")[0]).unwrap();
    let scenario =
        Scenario::from_toml(Path::new("scenario"), blocks(include_str!("../../docs/scenarios.md"), "toml")[0]).unwrap();
    assert_eq!((scenario.loaders.len(), scenario.class_count(), scenario.steps.len()), (2, 2, 2));
}

/// Whatever passes between the suite and the Python example has only the keys that the schema has.
#[test]
#[cfg(unix)]
fn the_schema_knows_every_key_of_a_session() {
    fn keys(value: &serde_json::Value, into: &mut Vec<String>) {
        value.as_array().into_iter().flatten().for_each(|item| keys(item, into));
        for (key, member) in value.as_object().into_iter().flatten() {
            into.push(key.clone());
            keys(member, into);
        }
    }
    let log = tempfile::NamedTempFile::new().unwrap();
    let command = format!(
        "tee -a '{0}' | python3 '{1}' | tee -a '{0}.out'",
        log.path().display(),
        support::fixture("python/subject.py").display()
    );
    Check::new(Subject::exec(&command)).profile(Profile::parent_first()).jobs(1).cases(104).run().unwrap();
    let replies = log.path().with_added_extension("out");
    let lines = [log.path(), &replies].map(|path| std::fs::read_to_string(path).unwrap()).concat();
    std::fs::remove_file(replies).unwrap();
    let mut used = Vec::new();
    lines.lines().filter_map(|line| serde_json::from_str(line).ok()).for_each(|line| keys(&line, &mut used));
    let schema = include_str!("../../docs/protocol.schema.json");
    assert!(used.len() > 1000 && !used.contains(&"suite".to_owned()));
    assert_eq!(used.iter().find(|key| !schema.contains(&format!("\"{key}\""))), None);
}

#[test]
fn the_schema_has_the_capabilities_that_the_parser_has() {
    let schema: serde_json::Value = serde_json::from_str(include_str!("../../docs/protocol.schema.json")).unwrap();
    let known: Vec<_> = enumset::EnumSet::<loadercheck::Capability>::all().iter().collect();
    assert_eq!(schema["$defs"]["capabilities"]["items"]["enum"], serde_json::to_value(known).unwrap());
}
