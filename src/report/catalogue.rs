//! The rules as text: for `rules`, for `explain`, and for CONFORMANCE.md.

use std::fmt::Write as _;

use enumset::EnumSet;

use crate::model::Unjudged;
use crate::rules::{FAMILIES, RULES, Rule};

/// One line for each rule.
pub fn list() -> String {
    RULES.iter().map(|rule| format!("{:42}{:8}{}\n", rule.id, rule.level.to_string(), rule.statement)).collect()
}

fn needs(rule: &Rule) -> String {
    rule.needs.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

fn judged_by(rule: &Rule) -> &'static str {
    match (rule.is_law(), !rule.check.aspects.is_empty()) {
        (true, true) => "law, model",
        (true, false) => "law",
        (false, true) => "model",
        (false, false) => "probes",
    }
}

/// What a report means by the reason `name` for leaving steps unjudged.
pub fn explain_unjudged(name: &str) -> Option<String> {
    let reason = EnumSet::<Unjudged>::all().iter().find(|reason| reason.to_string() == name)?;
    Some(format!("{reason} (not judged)\n\n{}\n", reason.text()))
}

/// All that is known of one rule.
pub fn explain(rule: &Rule) -> String {
    let mut out = format!("{} ({})\n\n{}\n\n", rule.id, rule.level, rule.statement);
    let needs = needs(rule);
    for (label, text) in [
        ("Otherwise", rule.stakes),
        ("Smallest case", rule.example),
        ("Usual cause", rule.fix),
        ("Ground", &rule.grounds(rule.ground)),
        ("Needs", &needs),
    ] {
        if !text.is_empty() {
            let _ = writeln!(out, "{label:15}{text}");
        }
    }
    out
}

/// A Markdown table for each family.
pub fn markdown() -> String {
    let mut out = String::new();
    for family in FAMILIES {
        let _ = write!(
            out,
            "\n### {family}\n\n| Rule | Level | What must hold | Ground | Needs | Judged by |\n|---|---|---|---|---|---|\n"
        );
        for rule in RULES.iter().filter(|rule| rule.family() == *family) {
            let _ = writeln!(
                out,
                "| `{}` | {} | {} | {} | {} | {} |",
                rule.id,
                rule.level,
                rule.statement,
                rule.grounds(rule.ground),
                needs(rule),
                judged_by(rule)
            );
        }
    }
    out
}
