//! A user's own rules.

use super::RULES;
use super::law::Law;
use super::oracle::by_law;
use super::rule::{Ground, Level, Rule, Scope};

/// It is never freed, so that findings and reports can refer to it as they do to ours.
pub fn property(id: &'static str, statement: &'static str, law: Law) -> &'static Rule {
    let (stakes, example, fix, source) = ("", "", "", "");
    let (level, ground, scope, check) = (Level::Must, Ground::Profile, Scope::Symptom, by_law(law));
    Box::leak(Box::new(Rule { id, level, statement, stakes, example, fix, ground, source, needs: &[], scope, check }))
}

/// Our rules and then `properties`, each family together.
pub fn with_properties(properties: &[&'static Rule]) -> Vec<&'static Rule> {
    let mut rules = RULES.to_vec();
    for &property in properties {
        let last_of_family = rules.iter().rposition(|rule| rule.family() == property.family());
        rules.insert(last_of_family.map_or(rules.len(), |last| last + 1), property);
    }
    rules
}

/// Ids go into file names, patterns and baselines, so each must be plain, and be there once.
pub fn validate_ids(rules: &[&Rule]) -> Result<(), String> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    for (position, Rule { id, .. }) in rules.iter().enumerate() {
        if !id.split_once('/').is_some_and(|(family, name)| is_word(family) && is_word(name)) {
            return Err(format!("a property's id is like plugins/api-from-host, in lower case, and not {id:?}"));
        }
        if rules[..position].iter().any(|earlier| earlier.id == *id) {
            return Err(format!("there is a rule {id} already; give the property another id"));
        }
    }
    Ok(())
}
