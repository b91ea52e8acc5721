//! With the model switched off, each law catches the loaders that were written to break its rule.

mod support;

use std::path::Path;

use loadercheck::{Check, Counterexample, Profile, RULES, Subject};
use support::toy_vm::{FLAWS, ToyVm};

fn is_law(id: &str) -> bool {
    RULES.iter().any(|rule| rule.id == id && rule.is_law())
}

/// The first finding, which has to be charged to `rule`.
fn caught(name: &str, rule: &str, check: Check) -> Counterexample {
    let report = check.laws_only().jobs(1).only([rule]).fail_fast(true).run().unwrap();
    let found = report.rule(rule).unwrap().counterexample.clone();
    found.unwrap_or_else(|| panic!("{name} got away from {rule}:\n{report}"))
}

#[test]
fn laws_cover_delegation_identity_caching_and_resources() {
    let laws_of = |family| RULES.iter().filter(|rule| rule.is_law() && rule.family() == family).count();
    let counts = ["delegation", "identity", "caching", "resources"].map(laws_of);
    assert!(counts.iter().all(|&count| count >= 3) && counts[..3].iter().sum::<usize>() >= 15, "{counts:?}");
}

#[test]
fn laws_alone_catch_their_faulty_vms() {
    for &(flaw, rule) in FLAWS.iter().filter(|(_, rule)| is_law(rule)) {
        let check = Check::new(Subject::serial(move || ToyVm::new(flaw))).profile(Profile::parent_first());
        caught(&format!("{flaw:?}"), rule, check);
    }
}

#[test]
#[cfg_attr(no_jdk, ignore = "needs a JDK: set JAVA_HOME, or put javac on PATH")]
fn laws_alone_catch_their_faulty_loaders_and_reproduce_the_fault() {
    // The folder stays, so that a reproducer that fails here can be read.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("laws");
    let mut programs = Vec::new();
    for loader in support::faulty().into_iter().filter(|loader| loader.rule.as_deref().is_some_and(is_law)) {
        let found = caught(loader.name(), loader.rule.as_ref().unwrap(), loader.check());
        programs.push((format!("Repro{}", loader.name()), found.reproducer.unwrap()));
    }
    let subjects = std::env::join_paths(["faulty", "modules"].map(support::classes)).unwrap();
    support::compile_reproducers(&folder, subjects.as_ref(), &programs);
    let classpath = std::env::join_paths(std::env::split_paths(&subjects).chain([folder])).unwrap();
    for (class, _) in programs {
        for (removed, status) in [(false, 1), (true, 0)] {
            let mut java = support::jdk_tool("java");
            java.args(["-XX:TieredStopAtLevel=1", &format!("-Dfault.removed={removed}"), "-cp"]).arg(&classpath);
            let output = java.arg(&class).output().unwrap();
            assert_eq!(output.status.code(), Some(status), "{class}: {output:?}");
        }
    }
}
