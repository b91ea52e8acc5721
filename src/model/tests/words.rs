//! How expectations and observations read.

use enumset::EnumSet;
use rstest::rstest;

use super::replayed;
use crate::history::Thrown;
use crate::model::notation::Written;
use crate::model::{Describer, Unjudged, expectations};
use crate::rules::Aspect;

#[rstest]
#[case::miss("L0 load p.B -> null", "ClassNotFoundException", "null")]
#[case::errors("L0 load p/B -> 3", "ClassNotFoundException or NoClassDefFoundError", "the count 3")]
#[case::built_in(
    "L0 load java.sql.Date -> app",
    "java.sql.Date defined by the platform loader",
    "java.sql.Date defined by the application loader"
)]
#[case::again(
    "L0 load p.A -> X0/e0 | L0 load p.A -> X1/e0",
    "the class of step 1: p.A defined by L0 from e0",
    "another class: p.A defined by a loader outside the scenario from e0"
)]
#[case::versions(
    "e0 = jar multi-release p.A p.A(release=9) | rewrite e0 | L0 load p.A -> L0/e0",
    "p.A defined by L0 from e0.jar (for Java 9) (rewrite 1)",
    "p.A defined by L0 from e0.jar"
)]
#[case::supertypes(
    "e0 = p.A(extends=p.B,implements=java.lang.Runnable) p.B | L0 load p.A -> boot<p.B=L0/e0<p.C=boot",
    "p.A defined by L0 from e0, extending [p.B defined by L0 from e0]",
    "p.A defined by the bootstrap loader, extending [p.B defined by L0 from e0]"
)]
#[case::array(
    "L0 for-name [Lp.A; -> NPE",
    "[Lp.A; defined by L0, of [p.A defined by L0 from e0]",
    "NullPointerException"
)]
#[case::count(
    "e0 = p.A(count) | L0 run p.A -> L0/e0, 1 | L0 run p.A -> L0/e0, NPE",
    "the count 2",
    "NullPointerException"
)]
#[case::call("e0 = p.A(call=p.A2) | L0 run p.A -> L0/e0, null", "NoClassDefFoundError", "no error")]
#[case::record("profile = -jvm | L0 find-loaded p.B -> L0", "no class and no error", "p.B defined by L0")]
#[case::cast("L0 cast p.A L0 p.A -> L0/e0, L0/e0, no", "the cast succeeds", "the cast fails")]
#[case::package(
    "e0 = jar sealed p.A | e1 = | L0 inspect p.A -> L0/e0, e0 e1",
    "a sealed package with no attributes",
    "an unsealed package with no attributes"
)]
#[case::code_source("L0 inspect p.A -> L0/e0, none e0", "the code source e0", "no code source")]
#[case::copies(
    "e0 = p.A @app/on-path.txt | L0 resource app/on-path.txt -> app, app, app e0#0 junk unreadable",
    "the copy on the application path, then the copy in e0",
    "the copy on the application path, then p/A.class in e0, then 4 bytes that no classpath file has, then one that cannot be read (java.io.IOException)"
)]
#[case::versioned_copy(
    "e0 = jar multi-release p.A @r @r(release=9) | L0 resource r -> e0",
    "the copy in e0.jar (for Java 9)",
    "the copy in e0.jar"
)]
#[case::no_copy("L0 resource r -> NPE", "nothing", "NullPointerException")]
#[case::open_files("L0 load p.A -> L0/e0 | release -> e0", "no file stays open", "still open: e0")]
#[case::deadlock(
    "race L0 load p.A, L0 load p.A -> L0/e0, L0/e0 +stuck",
    "every thread ends",
    "T1 waits for L0, held by T2"
)]
#[case::closing("L0 load p.A -> L0/e0 | L0 close -> +close-threw", "`close` returns", "java.io.IOException")]
#[case::signer("e0 = jar signer=one p.A | L0 inspect p.A -> L0/e0, e0 e0 +Other", "the signer One", "the signer Other")]
#[case::signers_differ(
    "e0 = jar signer=one p.A | L0 inspect p.A -> L0/e0, e0 e0 +half-signed",
    "the signer One",
    "the signer One, and in its code source no signer"
)]
#[case::package_lookup(
    "L0 inspect p.A -> L0/e0, e0 e0 +unlisted",
    "null before, then the class's package, listed",
    "null before, then the class's package, unlisted"
)]
#[case::crash("L0 load p.A -> crash", "the subject stays alive", "it aborted")]
fn a_deviation_says_what_was_due_and_what_came(#[case] history: &str, #[case] expected: &str, #[case] observed: &str) {
    let written = Written::new(history);
    let deviation = replayed(&written).cases.into_iter().find_map(|case| case.deviation).unwrap();
    assert_eq!((&*deviation.expected.words(&written.scenario), &*deviation.observed), (expected, observed));
}

#[rstest]
#[case::class("L0 load p.A -> L0/e0", "class", "p.A defined by L0 from e0")]
#[case::unsupported("L0 load p.A -> unsupported", "class", "-")]
#[case::statics("L0 run p.A -> L0/e0, 2", "statics", "the count 2")]
#[case::cast("L0 cast p.A L0 p.A -> L0/e0, L0/e0, yes", "cast", "that the cast succeeds")]
#[case::list("L0 resource p/A.class -> none, none, e0", "list", "the copy in e0")]
#[case::freed("L0 collect -> freed", "collection", "a loader that is freed")]
#[case::stuck("L0 load p.A -> null +stuck", "monitor", "a stuck thread")]
fn each_aspect_of_an_observation_can_be_told(#[case] history: &str, #[case] aspect: &str, #[case] words: &str) {
    let written = Written::new(history);
    let describer = Describer { scenario: &written.scenario, staged: &written.staged };
    let aspect: Aspect = serde_json::from_value(aspect.into()).unwrap();
    assert_eq!(describer.aspect(aspect, 0, &written.history.observations[0]).as_deref().unwrap_or("-"), words);
}

#[test]
fn a_message_loses_what_differs_between_runs() {
    let written = Written::new("");
    let message = format!("loader @1b6d in {} @once\nmore", written.staged.root.join("e0").display());
    let describer = Describer { scenario: &written.scenario, staged: &written.staged };
    let thrown = Thrown { class: "java.lang.LinkageError".into(), message };
    assert_eq!(describer.thrown(&thrown), "LinkageError: loader in e0 @once");
}

#[test]
fn expectations_follow_each_request_with_what_its_code_gives() {
    let written = Written::new("e0 = p.A(refer=p.B) | L0 run p.A -> null | L0 define p.A -> null | L0 close");
    let due = expectations(&written.scenario, &written.layout(), &written.target);
    let words: Vec<Vec<_>> =
        due.iter().map(|step| step.iter().map(|due| due.words(&written.scenario)).collect()).collect();
    assert_eq!(words, [vec!["p.A defined by L0 from e0", "NoClassDefFoundError"], vec!["LinkageError"], vec![]]);
}

/// So that a new reason comes with a history that shows it.
#[test]
fn every_reason_has_a_test() {
    let tables = [
        include_str!("classes.rs"),
        include_str!("jars.rs"),
        include_str!("steps.rs"),
        include_str!("owners.rs"),
        include_str!("resources.rs"),
    ]
    .concat();
    for reason in EnumSet::<Unjudged>::all() {
        let on_real_jars = include_str!("../../../suites/tests/jars.rs").contains(&format!("\"{reason}\""));
        assert!(tables.contains(&format!("?{reason:?}")) || on_real_jars, "{reason}");
    }
}

#[test]
fn conformance_md_lists_the_reasons() {
    const START: &str = "<!-- unjudged:start -->\n";
    let row = |reason: Unjudged| {
        let laws = if Unjudged::BEYOND_LAWS.contains(reason) { "silent" } else { "apply" };
        format!("| `{reason}` | {} | {laws} |\n", reason.text())
    };
    let rows: String = EnumSet::<Unjudged>::all().iter().map(row).collect();
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("CONFORMANCE.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(START).unwrap();
    let after = &rest[rest.find("<!-- unjudged:end -->").unwrap()..];
    let current = format!("{before}{START}\n| Reason | Situation | Laws |\n|---|---|---|\n{rows}\n{after}");
    if std::env::var_os("LOADERCHECK_UPDATE").is_some() {
        std::fs::write(&path, &current).unwrap();
    } else {
        assert!(page == current, "CONFORMANCE.md is stale: run this test with LOADERCHECK_UPDATE=1");
    }
}
