//! Reports as JUnit XML: a suite for each family, and a test case for each rule.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::data::{Report, RuleResult};
use super::describe::printable;
use super::standing::{Standing, explanation, families, title};
use super::terminal;

struct TestCase {
    name: String,
    /// The element that says why it did not pass, if it did not: `failure`, `error` or `skipped`.
    outcome: Option<&'static str>,
    message: String,
    details: String,
    /// Where its first finding is saved.
    scenario: Option<String>,
}

struct Suite {
    name: String,
    /// Each suite gets an equal share of its run, since all rules are judged at once.
    seconds: f64,
    cases: Vec<TestCase>,
}

fn rule_case(run: &Report, result: &RuleResult) -> TestCase {
    let outcome = match Standing::of(run, result) {
        Standing::Passed => None,
        Standing::Failed => Some("failure"),
        _ => Some("skipped"),
    };
    let findings: Vec<_> = result
        .findings()
        .map(|found| terminal::finding(result, found, Standing::of_finding(run, result, found)))
        .collect();
    let scenario =
        result.open_finding().and_then(|found| Some(found.scenario.as_ref()?.to_string_lossy().into_owned()));
    TestCase {
        name: result.id.clone(),
        outcome,
        message: explanation(run, result),
        details: findings.join("\n"),
        scenario,
    }
}

/// What fails a run though no rule is broken.
fn run_cases(run: &Report) -> Vec<TestCase> {
    let case = |name, outcome, message| TestCase {
        name,
        outcome: Some(outcome),
        message,
        details: String::new(),
        scenario: None,
    };
    let stale = run.stale.iter().map(|rule| case(format!("baseline/{rule}"), "failure", terminal::stale_note(rule)));
    let gaps = run.gaps().map(String::as_str).collect::<Vec<_>>().join(" ");
    let unchecked = match gaps.is_empty() {
        true => (run.exit_code() == 2).then(|| case("run/exercised".into(), "error", terminal::verdict(run).into())),
        false => Some(case("run/complete".into(), "error", gaps)),
    };
    stale.chain(unchecked).collect()
}

fn suites(run: &Report) -> Vec<Suite> {
    let of_rules =
        families(run).map(|(family, results)| (family, results.iter().map(|result| rule_case(run, result)).collect()));
    let groups: Vec<(_, Vec<_>)> =
        of_rules.chain([("run", run_cases(run))]).filter(|group| !group.1.is_empty()).collect();
    let seconds = run.seconds / groups.len() as f64;
    groups.into_iter().map(|(name, cases)| Suite { name: format!("{}: {name}", title(run)), seconds, cases }).collect()
}

/// The whole file.
pub fn render(report: &Report) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    let suites: Vec<_> = report.runs().iter().flat_map(suites).collect();
    write_suites(&mut writer, &suites).expect("writing to memory does not fail");
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

fn totals(suites: &[Suite]) -> Vec<(&'static str, String)> {
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let count = |outcome| cases().filter(|case| case.outcome == Some(outcome)).count().to_string();
    vec![
        ("tests", cases().count().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("time", format!("{:.3}", suites.iter().map(|suite| suite.seconds).sum::<f64>())),
        ("skipped", count("skipped")),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(key, value)| (*key, value.as_str()))
}

fn write_suites(writer: &mut Writer<Vec<u8>>, suites: &[Suite]) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    // The common schemas allow `skipped` on a suite, but not here.
    let totals = totals(suites);
    let root = writer.create_element("testsuites").with_attribute(("name", "loadercheck"));
    root.with_attributes(borrowed(&totals).filter(|(key, _)| *key != "skipped"))
        .write_inner_content(|writer| suites.iter().try_for_each(|suite| write_suite(writer, suite)))
        .map(drop)
}

// XML has no escape for most control characters, so all text goes through `printable` first.
fn write_suite(writer: &mut Writer<Vec<u8>>, suite: &Suite) -> io::Result<()> {
    let (name, totals) = (printable(&suite.name), totals(std::slice::from_ref(suite)));
    let element = writer.create_element("testsuite").with_attribute(("name", &*name));
    element
        .with_attributes(borrowed(&totals))
        .write_inner_content(|writer| suite.cases.iter().try_for_each(|case| write_case(writer, &name, case)))
        .map(drop)
}

fn write_case(writer: &mut Writer<Vec<u8>>, suite: &str, case: &TestCase) -> io::Result<()> {
    let [name, message, details] = [&case.name, &case.message, &case.details].map(|text| printable(text));
    let element =
        writer.create_element("testcase").with_attributes([("name", &*name), ("classname", suite), ("time", "0")]);
    let Some(outcome) = case.outcome else { return element.write_empty().map(drop) };
    let content = |writer: &mut Writer<Vec<u8>>| {
        let body = BytesText::new(if details.is_empty() { &message } else { &details });
        writer.create_element(outcome).with_attribute(("message", &*message)).write_text_content(body)?;
        // Jenkins and GitLab attach a file that is named like this.
        let Some(path) = &case.scenario else { return Ok(()) };
        let attachment = printable(&format!("[[ATTACHMENT|{path}]]"));
        writer.create_element("system-out").write_text_content(BytesText::new(&attachment)).map(drop)
    };
    element.write_inner_content(content).map(drop)
}
