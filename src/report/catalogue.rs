//! The rules as text: for `rules`, for `explain`, and for CONFORMANCE.md.

use std::fmt::Write as _;

use crate::rules::{FAMILIES, RULES, Rule};

/// One line for each rule.
pub fn list() -> String {
    RULES.iter().map(|rule| format!("{:42}{:8}{}\n", rule.id, rule.level.to_string(), rule.statement)).collect()
}

fn needs(rule: &Rule) -> String {
    rule.needs.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// All that is known of one rule.
pub fn explain(rule: &Rule) -> String {
    let mut out = format!("{} ({})\n\n{}\n\n", rule.id, rule.level, rule.statement);
    let needs = needs(rule);
    for (label, text) in [
        ("Otherwise", rule.stakes),
        ("Smallest case", rule.example),
        ("Usual cause", rule.fix),
        ("Source", rule.source),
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
            "\n### {family}\n\n| Rule | Level | What must hold | Source | Needs |\n|---|---|---|---|---|\n"
        );
        for rule in RULES.iter().filter(|rule| rule.family() == *family) {
            let _ = writeln!(
                out,
                "| `{}` | {} | {} | {} | {} |",
                rule.id,
                rule.level,
                rule.statement,
                rule.source,
                needs(rule)
            );
        }
    }
    out
}
