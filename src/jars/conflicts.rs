//! What the declared order does to the jars: which copy of a class wins, and which packages come apart.

use std::collections::{BTreeMap, BTreeSet};

use super::{Jars, Place};
use crate::error::Result;
use crate::profile::{Source, Target};
use crate::report::{Conflicts, Duplicate, Split};
use crate::scenario::names::package;

/// The jars as the subject and its parent search them.
pub struct Sides<'a> {
    pub jars: &'a Jars,
    pub target: &'a Target,
    /// For the subject and for the parent, each jar's place in the search.
    ranks: [Vec<Option<usize>>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Own,
    Parent,
}

impl<'a> Sides<'a> {
    fn new(jars: &'a Jars, target: &'a Target) -> Self {
        let ranks = [&jars.path, &jars.parent_path].map(|path| {
            let mut ranks = vec![None; jars.all.len()];
            jars.searched(path).into_iter().enumerate().for_each(|(rank, jar)| ranks[jar] = Some(rank));
            ranks
        });
        Self { jars, target, ranks }
    }

    /// One for each jar of `side` that has the class, in the order of the search.
    fn copies(&self, side: Side, name: &str) -> Vec<Place> {
        let version = |place: Place| self.jars.class(place).0.release;
        let rank = |place: Place| self.ranks[side as usize][place.0 as usize];
        let mut places = self.jars.copies(name).to_vec();
        places.retain(|&place| {
            rank(place).is_some() && self.jars.all[place.0 as usize].serves(version(place), self.target.release)
        });
        places.sort_by_key(|&place| (rank(place), std::cmp::Reverse(version(place))));
        places.dedup_by_key(|place| place.0);
        places
    }

    pub fn first(&self, side: Side, name: &str) -> Option<Place> {
        self.copies(side, name).first().copied()
    }

    /// The loader that defines the class when the subject is asked, and its file.
    pub fn winner(&self, name: &str) -> Option<(Side, Place)> {
        self.target.profile.class_order(name).iter().find_map(|source| match source {
            Source::Own | Source::OwnIfAbsent => Some((Side::Own, self.first(Side::Own, name)?)),
            Source::Parent => Some((Side::Parent, self.first(Side::Parent, name)?)),
            Source::ParentCopy => Some((Side::Own, self.first(Side::Parent, name)?)),
            _ => None,
        })
    }

    pub fn jar_name(&self, place: Place) -> String {
        self.jars.all[place.0 as usize].name.to_string()
    }
}

impl Jars {
    pub fn conflicts(&self, target: &Target) -> Result<Conflicts> {
        let sides = Sides::new(self, target);
        let mut duplicates = BTreeMap::<_, Vec<_>>::new();
        let mut holders = BTreeMap::<_, BTreeSet<_>>::new();
        for name in self.classes.keys().filter(|name| self.jdk_class(name).is_none()) {
            let Some((side, winner)) = sides.winner(name) else { continue };
            holders.entry(package(name)).or_default().insert((side, winner.0));
            let losers: BTreeSet<_> =
                [Side::Own, Side::Parent].iter().flat_map(|&side| sides.copies(side, name)).collect();
            for loser in losers.into_iter().filter(|&copy| self.class(copy).1.digest != self.class(winner).1.digest) {
                let key = (sides.jar_name(winner), sides.jar_name(loser), package(name));
                duplicates.entry(key).or_default().push(name.to_string());
            }
        }
        let duplicate = |((winner, loser, package), mut classes): ((_, _, &str), Vec<_>)| {
            classes.sort_unstable();
            Duplicate { package: package.into(), winner, loser, classes }
        };
        let split = |(package, holders): (&str, BTreeSet<(Side, u32)>)| {
            let on =
                |side| holders.iter().filter(move |holder| holder.0 == side).map(|holder| &self.all[holder.1 as usize]);
            let shared = [Side::Own, Side::Parent].into_iter().filter(|&side| on(side).count() > 1);
            let sealed_by = shared.flat_map(on).find(|jar| jar.seals(package)).map(|jar| jar.name.to_string());
            let [own, parent] =
                [Side::Own, Side::Parent].map(|side| on(side).map(|jar| jar.name.to_string()).collect::<Vec<_>>());
            (sealed_by.is_some() || !own.is_empty() && !parent.is_empty()).then(|| Split {
                package: package.into(),
                own,
                parent,
                sealed_by,
            })
        };
        let crossings = sides.crossings()?;
        let shared: BTreeSet<_> = crossings.iter().map(|crossing| &crossing.package).collect();
        let line = (!shared.is_empty()).then(|| {
            let packages = toml::Value::from(shared.into_iter().cloned().collect::<Vec<_>>());
            format!("except = [{{ exact-packages = {packages}, order = \"parent-first\" }}]")
        });
        Ok(Conflicts {
            duplicates: duplicates.into_iter().map(duplicate).collect(),
            splits: holders.into_iter().filter_map(split).collect(),
            crossings,
            share: line,
        })
    }
}
