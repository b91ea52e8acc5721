//! The code of a subject that no scenario has run.

use serde::{Deserialize, Serialize};

/// A method of the loader, of which all or some lines never ran. A fault there cannot have been found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unreached {
    /// Its class.
    pub class: String,
    /// Its name and descriptor.
    pub method: String,
    /// None of it ran.
    pub whole: bool,
    /// The lines that did not, if the class has line numbers.
    pub lines: Vec<u16>,
}

impl Unreached {
    /// What neither this run nor the one that left `others` has reached of the method.
    pub(crate) fn also_in(&self, others: &[Self]) -> Option<Self> {
        let other = others.iter().find(|other| (&other.class, &other.method) == (&self.class, &self.method))?;
        let lines: Vec<_> = self.lines.iter().copied().filter(|line| other.lines.contains(line)).collect();
        let whole = self.whole && other.whole;
        (whole || !lines.is_empty()).then(|| Self { whole, lines, ..self.clone() })
    }
}

impl std::fmt::Display for Unreached {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.method.split('(').next().unwrap_or_default();
        let span = |run: &[u16]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let spans = self
            .lines
            .chunk_by(|line, next| line.checked_add(1) == Some(*next))
            .map(span)
            .collect::<Vec<_>>()
            .join(", ");
        match (self.whole, self.lines.first()) {
            (true, Some(first)) => write!(formatter, "{}.{name}, all of it, from line {first}", self.class),
            (true, None) => write!(formatter, "{}.{name}, all of it", self.class),
            (false, _) => write!(formatter, "{}.{name}, line {spans}", self.class),
        }
    }
}
