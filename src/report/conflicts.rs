//! What the declared order does to the user's jars. None of it is the loader's fault.

use serde::{Deserialize, Serialize};

/// The lines of each sort that a terminal gets.
const SHOWN: usize = 3;

/// How the jars of a run get in each other's way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conflicts {
    /// Classes that exist more than once, with different bytes.
    pub duplicates: Vec<Duplicate>,
    /// Packages that come apart.
    pub splits: Vec<Split>,
    /// Types that both loaders define, and that pass between them.
    pub crossings: Vec<Crossings>,
    /// The line of a profile that takes all those from the parent.
    pub share: Option<String>,
}

/// The classes of one package in one jar that hide other versions in another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// The package.
    pub package: String,
    /// The jar whose copies the subject gives.
    pub winner: String,
    /// The other.
    pub loser: String,
    /// Their names.
    pub classes: Vec<String>,
}

/// A package whose classes come from both loaders, or from several jars though one seals it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Split {
    /// The package.
    pub package: String,
    /// The jars from which the subject defines it.
    pub own: Vec<String>,
    /// Those from which its parent does.
    pub parent: Vec<String>,
    /// The jar whose seal is broken.
    pub sealed_by: Option<String>,
}

/// The types of one package that cross.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossings {
    /// The package.
    pub package: String,
    /// The jar from which the subject defines them.
    pub own: String,
    /// The one from which its parent does.
    pub parent: String,
    /// The types.
    pub types: Vec<CrossingType>,
}

/// One type that crosses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CrossingType {
    /// Its binary name.
    pub name: String,
    /// One place where it does, and what the JVM throws there.
    pub place: String,
    /// It crosses only once the packages of the others are shared.
    pub once_shared: bool,
}

impl Duplicate {
    pub(super) fn words(&self) -> String {
        let Self { package, winner, loser, classes } = self;
        format!("{winner} hides {} different class(es) of {package:?} in {loser}", classes.len())
    }
}

impl Split {
    pub(super) fn words(&self) -> String {
        let sides = [(&self.own, "the loader"), (&self.parent, "its parent")];
        let sides = sides
            .iter()
            .filter(|(jars, _)| !jars.is_empty())
            .map(|(jars, side)| format!("{} in {side}", jars.join(", ")));
        let harm = self.sealed_by.as_ref().map(|jar| format!(", against the seal of {jar}")).unwrap_or_default();
        format!("{:?} is split: {}{harm}", self.package, sides.collect::<Vec<_>>().join("; "))
    }
}

impl CrossingType {
    pub(super) fn words(&self) -> String {
        format!(
            "{} crosses{}, as {}",
            self.name,
            if self.once_shared { " once the others are shared" } else { "" },
            self.place
        )
    }
}

impl Conflicts {
    /// A few lines, the worst first.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut types: Vec<_> =
            self.crossings.iter().flat_map(|group| group.types.iter().map(move |each| (group, each))).collect();
        types.sort_by_key(|(_, each)| each.once_shared);
        let mut duplicates: Vec<_> = self.duplicates.iter().collect();
        duplicates.sort_by_key(|duplicate| std::cmp::Reverse(duplicate.classes.len()));
        let crossing = |(group, each): &(&Crossings, &CrossingType)| {
            format!("{} (it is in {} and in the parent's {})", each.words(), group.own, group.parent)
        };
        let share =
            self.share.iter().map(|line| format!("to share those, have the loader follow this profile line: {line}"));
        let sorts: [Vec<String>; 4] = [
            types.iter().map(crossing).collect(),
            share.collect(),
            self.splits.iter().map(Split::words).collect(),
            duplicates.iter().map(|duplicate| duplicate.words()).collect(),
        ];
        let cut = |lines: Vec<String>| {
            let more = (lines.len() > SHOWN)
                .then(|| format!("and {} more, which --html and --json have", lines.len() - SHOWN));
            lines.into_iter().take(SHOWN).chain(more)
        };
        sorts.into_iter().flat_map(cut).collect()
    }
}
