//! Each form of report says what the run found, and text from subjects and strangers stays text in it.

mod support;

use std::fs;
use std::process::Output;
use std::sync::LazyLock;

use loadercheck::reference::Order;
use loadercheck::{Check, Profile, Subject};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde_json::{Value, json};

const MARKUP: &str = r#"<script>x</script>]]>&amp;"'```|[a](http://b) **c** \u000a */"#;
const CONTROLS: &str = "\u{1b}[2J\u{0}\u{7}\r\u{9b}\u{202e}\u{ffff}";
const BROKEN: &str = "delegation/declared-order";
const FILES: [&str; 4] = ["json", "junit", "markdown", "html"];

/// The report of a parent-first loader that is declared child-first.
fn report() -> Value {
    static REPORT: LazyLock<Value> = LazyLock::new(|| {
        let check = Check::new(Subject::reference(Order::ParentFirst)).profile(Profile::child_first());
        serde_json::to_value(check.only(["delegation/*"]).cases(64).jobs(1).run().unwrap()).unwrap()
    });
    REPORT.clone()
}

fn rule<'a>(report: &'a mut Value, id: &str) -> &'a mut Value {
    report["rules"].as_array_mut().unwrap().iter_mut().find(|rule| rule["id"] == id).unwrap()
}

fn without_finding(id: &str, status: &str) -> Value {
    json!({ "id": id, "level": "must", "status": status, "exercised": 1, "held": 1, "violated": 0 })
}

/// A report whose one finding has every optional part, with `text` wherever text can be.
fn report_saying(text: &str) -> Value {
    let mut report = report();
    let mut result = rule(&mut report, BROKEN).take();
    let ask = json!({ "loader": 1, "name": text, "pause": "define" });
    let parts = json!({
        "expected": text, "observed": text, "stock": text, "replay": text, "reproducer": text, "repro": text,
        "scenario": text, "step": 1, "events": [[0, "called"], [0, "paused"], [1, "called"], [1, "blocked"]],
        "stuck": [{ "thread": text, "lock": text, "owner": text, "stack": [text] }],
        "also": [text],
        "variants": [{ "rule": text, "expected": text, "observed": text, "content": { "loaders": [], "entries": [], "steps": [] } }],
        "flaky": { "failed": 1, "runs": 9 },
        "route": [1, 0], "expected_definer": { "loader": 1 }, "observed_definer": { "loader": 0 },
        "content": {
            "loaders": [{ "suite": true, "path": [0], "fails": [text] }, { "parent": 0, "path": [0] }],
            "entries": [{ "file-name": "<script>&\"'", "class": [{ "name": "p.<script>`|" }] }],
            "steps": [{ "op": "race", "threads": [ask, ask] }],
        },
    });
    result["counterexample"].as_object_mut().unwrap().extend(parts.as_object().unwrap().clone());
    let mut unknown = without_finding(text, "skipped");
    unknown["reason"] = text.into();
    let fields =
        json!({ "subject": text, "profile": text, "notes": [text], "stale": [text], "rules": [result, unknown] });
    report.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    report
}

struct Merged {
    output: Output,
    folder: tempfile::TempDir,
}

impl Merged {
    /// Merges the reports into a file of each kind, named after its option.
    fn of(reports: &[Value]) -> Self {
        Self::at(reports, FILES)
    }

    fn at(reports: &[Value], paths: [&str; 4]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = support::command(folder.path());
        command.arg("merge");
        for (number, report) in reports.iter().enumerate() {
            fs::write(folder.path().join(number.to_string()), report.to_string()).unwrap();
            command.arg(number.to_string());
        }
        command.args(FILES.iter().zip(paths).map(|(option, path)| format!("--{option}={path}")));
        Self { output: command.output().unwrap(), folder }
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_else(|_| panic!("{:?}", self.output))
    }

    /// The name of each test case, with the element that says why it did not pass.
    fn test_cases(&self) -> Vec<(String, String)> {
        let text = self.file("junit");
        let document = roxmltree::Document::parse(&text).unwrap();
        for suite in document.descendants().filter(|node| node.tag_name().name().starts_with("testsuite")) {
            for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
                let count = suite.descendants().filter(|node| node.has_tag_name(tag)).count();
                assert_eq!(suite.attribute(total), Some(&*count.to_string()));
            }
        }
        let describe = |case: roxmltree::Node<'_, '_>| {
            let outcome = case.first_element_child().map_or("passed", |child| child.tag_name().name());
            (case.attribute("name").unwrap().to_owned(), outcome.to_owned())
        };
        document.descendants().filter(|node| node.has_tag_name("testcase")).map(describe).collect()
    }
}

#[test]
fn hostile_text_stays_text_in_every_output() {
    let text = format!("{MARKUP}{CONTROLS}\n# end");
    let merged = Merged::of(&[report_saying(&text), report()]);
    let terminal = String::from_utf8(merged.output.stdout.clone()).unwrap();
    let [json, junit, markdown, html] = FILES.map(|name| merged.file(name));
    for output in [&terminal, &junit, &markdown, &html] {
        assert!(
            !output.contains(|c: char| CONTROLS.contains(c) && !c.is_ascii_graphic()) && output.contains(r"\u{1b}"),
            "{output}"
        );
    }
    assert!(terminal.contains(MARKUP));
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["parts"][0]["subject"], text);

    let document = roxmltree::Document::parse(&junit).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().contains(MARKUP) && failure.text().unwrap().contains(MARKUP));
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));

    assert!(!html.contains("<script") && html.contains("&lt;script&gt;x&lt;/script&gt;]]&gt;&amp;amp;&quot;'```|"));

    let mut shown = String::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) => shown += &text,
            Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Code(_)
            | Event::Start(Tag::Link { .. } | Tag::Strong | Tag::Heading { level: HeadingLevel::H1, .. }) => {
                panic!("{event:?} in {markdown}")
            }
            _ => {}
        }
    }
    assert!(shown.contains(&format!("Judged as {MARKUP}")), "{markdown}");
}

#[test]
fn junit_passes_only_what_was_seen_to_hold() {
    let mut report = report();
    let broken = rule(&mut report, BROKEN).clone();
    let variant = |id: &str, key: &str, value: Value| {
        let mut result = broken.clone();
        result["id"] = id.into();
        *if key == "accepted" { &mut result["counterexample"][key] } else { &mut result[key] } = value;
        result
    };
    let plain = |status: &str| without_finding(&format!("a/{status}"), status);
    let (should, accepted) =
        (variant("a/should", "level", "should".into()), variant("a/accepted", "accepted", "known".into()));
    report["rules"] = json!([broken, should, accepted, plain("passed"), plain("skipped"), plain("not-exercised")]);
    report["stale"] = json!(["a/passed"]);
    let outcomes = |report: &Value| {
        let cases = Merged::of(std::slice::from_ref(report)).test_cases();
        cases.into_iter().map(|(_, outcome)| outcome).collect::<Vec<_>>()
    };
    assert_eq!(outcomes(&report), ["failure", "skipped", "skipped", "passed", "skipped", "skipped", "failure"]);
    report["strict"] = true.into();
    assert_eq!(outcomes(&report)[1], "failure");
    (report["rules"], report["stale"]) = (json!([]), json!([]));
    assert_eq!(outcomes(&report), ["error"]);
}

#[test]
fn a_run_that_gave_up_is_never_ok() {
    let mut report = report();
    (report["rules"], report["incomplete"]) =
        (json!([without_finding("a/passed", "passed")]), json!(["It kept dying."]));
    let merged = Merged::of(&[report]);
    assert_eq!((merged.output.status.code(), &merged.test_cases()[1].1[..]), (Some(2), "error"));
    assert!(FILES.iter().all(|file| merged.file(file).contains("It kept dying.")));
}

#[test]
fn the_page_shows_each_part_of_a_finding_and_fetches_nothing() {
    let html = Merged::of(&[report_saying("words")]).file("html");
    for part in [
        "should come from here",
        "came from here",
        "class=\"arrow failed\"",
        "Stock URLClassLoader",
        "Usual cause and fix",
        "pauses before it defines the class",
        "words waits for words",
        "Reproducer",
        "It also breaks",
        "It also shows with",
        "1 of 9 further runs",
    ] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
    assert!(
        !html.contains("src=")
            && !html.contains("url(")
            && html.matches("href=").count() == html.matches("href=\"#").count()
    );
    for link in html.split("href=\"#").skip(1) {
        assert!(html.contains(&format!("id=\"{}\"", link.split('"').next().unwrap())));
    }
}

#[test]
fn merged_reports_compare_their_runs() {
    let (first, mut second) = (report(), report());
    second["release"] = 25.into();
    *rule(&mut second, BROKEN) = without_finding(BROKEN, "passed");
    let merged = Merged::of(&[first, second]);
    assert!(merged.file("html").contains("<th>reference on Java 17</th><th>reference on Java 25</th>"));
    assert!(merged.file("markdown").contains(&format!("| {BROKEN} | failed | passed |")));
    let outcomes: Vec<_> =
        merged.test_cases().into_iter().filter(|(name, _)| name == BROKEN).map(|case| case.1).collect();
    assert_eq!(outcomes, ["failure", "passed"]);
}

#[test]
fn a_file_that_cannot_be_written_does_not_stop_the_others() {
    let merged = Merged::at(&[report()], ["0/in-a-file.json", "junit", "0/in-a-file.md", "html"]);
    let complaint = String::from_utf8_lossy(&merged.output.stderr);
    assert_eq!(merged.output.status.code(), Some(2));
    assert!(complaint.contains("in-a-file.json") && complaint.contains("in-a-file.md"), "{complaint}");
    assert!(merged.file("junit").contains(BROKEN) && merged.file("html").contains(BROKEN));
}

/// The JSON pointer of every number.
fn numbers(value: &Value, at: &str) -> Vec<String> {
    match value {
        Value::Number(_) => vec![at.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(key, item)| numbers(item, &format!("{at}/{key}"))).collect()
        }
        Value::Object(fields) => fields.iter().flat_map(|(key, item)| numbers(item, &format!("{at}/{key}"))).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_number_in_a_strangers_report_causes_a_panic() {
    let sound = report_saying("words");
    for pointer in numbers(&sound, "") {
        for number in [0, 2, 60_000, u64::MAX] {
            let mut report = sound.clone();
            *report.pointer_mut(&pointer).unwrap() = number.into();
            let output = Merged::of(&[report.clone(), report]).output;
            assert!(matches!(output.status.code(), Some(1 | 2)), "{pointer} = {number}: {output:?}");
        }
    }
}

#[test]
fn parts_within_parts_are_refused() {
    let mut report = report();
    for _ in 0..2 {
        report["parts"] = json!([report]);
    }
    let output = Merged::of(&[report]).output;
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("parts of its own"));
}
