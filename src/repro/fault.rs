//! What a reproducer is made from.

use crate::profile::Target;
use crate::report::printable;
use crate::rules::{Case, Deviation, Rule};
use crate::scenario::Scenario;

/// A finding, with what it was judged against.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub rule: &'a Rule,
    pub target: &'a Target,
    pub scenario: &'a Scenario,
    pub case: &'a Case,
    pub deviation: &'a Deviation,
    /// It did not show on every run.
    pub flaky: bool,
    /// What `URLClassLoader` does in its place.
    pub stock: Option<&'a str>,
}

impl Fault<'_> {
    pub(super) fn comes_and_goes(&self) -> bool {
        self.flaky || self.scenario.has_unforced_race()
    }

    /// The lines of a reproducer's opening comment.
    pub(super) fn summary(&self, subject: &str) -> Vec<String> {
        let Self { rule, target, .. } = self;
        let lines = [
            format!("This class loader breaks {} ({}), as found by loadercheck.", rule.id, rule.level),
            rule.statement.to_owned(),
            String::new(),
            format!("Made by:   {subject}, on Java {}", target.release),
            format!("Searches:  {}", target.profile),
            format!("Ground:    {}", rule.grounds(rule.ground.for_subject(target))),
            format!("Expected:  {}", self.deviation.expected.words(self.scenario)),
            format!("Observed:  {}", self.deviation.observed),
        ];
        let stock = self.stock.map(|stock| format!("Stock URLClassLoader gives {stock}"));
        let legend =
            "L0, L1 and so on are loaders; e0, e1 and so on are the folders and jars on their paths.".to_owned();
        lines
            .into_iter()
            .chain(stock)
            .chain([String::new(), legend])
            .map(|line| printable(&line).replace('\n', " "))
            .collect()
    }
}
