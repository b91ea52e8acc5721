//! `repro.rs`: one finding as a `#[test]` to paste beside a Rust adapter.

use super::fault::Fault;
use crate::report::printable;

/// The test's text. `adapter` is the expression that makes the adapter.
pub fn test(fault: &Fault<'_>, subject: &str, adapter: &str) -> String {
    let heading: String =
        fault.summary(subject).iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
    let settings = fault.target.profile.to_toml();
    let settings: Vec<_> = settings.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let (id, scenario, profile) =
        (fault.rule.id, literal(&fault.scenario.to_toml()), literal(&(settings.join("\n") + "\n")));
    let name = id.replace(['/', '-'], "_");
    let scenarios = if fault.flaky { "vec![scenario; 200]" } else { "vec![scenario]" };
    format!(
        r#"{heading}#[test]
fn {name}() -> Result<(), loadercheck::Error> {{
    let scenario = {scenario};
    let profile = {profile};
    let scenario = loadercheck::scenario::Scenario::from_toml("scenario".as_ref(), scenario)?;
    let profile = loadercheck::Profile::from_toml("profile".as_ref(), profile)?;
    let check = loadercheck::Check::new(loadercheck::subject!({adapter})).profile(profile);
    let report = check.replay({scenarios})?;
    if let Some(found) = report.rule("{id}").and_then(|rule| rule.open_finding()) {{
        panic!("expected: {{}}\nobserved: {{}}", found.expected, found.observed);
    }}
    assert_eq!(report.exit_code(), 0, "the scenario breaks another rule, or cannot run");
    Ok(())
}}
"#
    )
}

/// A raw string keeps the lines of the text, but cannot hold what the compiler refuses to see in source.
fn literal(text: &str) -> String {
    if printable(text) != text {
        return format!("{text:?}");
    }
    let mut fence = "#".to_owned();
    while text.contains(&format!("\"{fence}")) {
        fence.push('#');
    }
    format!("r{fence}\"\n{text}\"{fence}")
}
