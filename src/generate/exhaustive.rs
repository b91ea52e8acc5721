//! Every scenario up to a bound: forests of the subject's loaders, one entry each, direct loads.

use crate::scenario::{Class, Entry, EntryKind, Loader, Name, Parent, Scenario, Step};

/// The scope of an exhaustive run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// At most this many loaders.
    pub loaders: usize,
    /// At most this many class names.
    pub names: usize,
    /// At most this many loads.
    pub loads: usize,
}

impl std::str::FromStr for Bound {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<usize>, _> = text.split(',').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[loaders @ 1..=4, names @ 1..=3, loads @ 1..=6]) => Ok(Self { loaders, names, loads }),
            _ => Err("expected LOADERS,NAMES,LOADS such as 3,2,4, with at most 4 loaders, 3 names and 6 loads".into()),
        }
    }
}

/// Each loader's parent, and the set of names that its entry holds.
type Shape = Vec<(Option<usize>, u32)>;
/// Loaders and names, by number.
type Loads = Vec<(usize, usize)>;

impl Bound {
    /// One scenario of each class of symmetric ones; neighbours share their entries. A sequence of
    /// loads stands for its prefixes too, since every step is judged.
    pub fn scenarios(self, root: Parent, kind: EntryKind) -> impl Iterator<Item = Scenario> + Send {
        (1..=self.loaders).flat_map(move |count| self.shapes(count)).flat_map(move |shape| {
            let renamings: Vec<_> = self
                .renamings(shape.len())
                .filter_map(|renaming| Some((rename(&shape, &renaming)?, renaming)))
                .collect();
            let least = renamings.iter().all(|(renamed, _)| shape <= *renamed);
            let symmetries: Vec<_> =
                renamings.into_iter().filter(|(renamed, _)| *renamed == shape).map(|(_, renaming)| renaming).collect();
            let choices = if least { shape.len() * self.names } else { 0 };
            let all_loads = tuples(vec![choices; self.loads])
                .map(move |picks| picks.iter().map(|pick| (pick / self.names, pick % self.names)).collect());
            let is_least = move |loads: &Loads| {
                symmetries.iter().all(|(loaders, names)| {
                    loads.iter().copied().le(loads.iter().map(|&(loader, name)| (loaders[loader], names[name])))
                })
            };
            let base = self.scenario(&shape, root, kind);
            let step = |&(loader, number): &(usize, usize)| Step::load(loader, name(number));
            all_loads
                .filter(is_least)
                .map(move |loads| Scenario { steps: loads.iter().map(step).collect(), ..base.clone() })
        })
    }

    fn shapes(self, count: usize) -> impl Iterator<Item = Shape> {
        let sets = 1 << self.names;
        let loader = move |pick: &usize| ((pick / sets).checked_sub(1), (pick % sets) as u32);
        tuples((1..=count).map(|parents| parents * sets).collect()).map(move |picks| picks.iter().map(loader).collect())
    }

    fn renamings(self, loaders: usize) -> impl Iterator<Item = (Vec<usize>, Vec<usize>)> {
        permutations(loaders)
            .flat_map(move |loaders| permutations(self.names).map(move |names| (loaders.clone(), names)))
    }

    fn scenario(self, shape: &Shape, root: Parent, kind: EntryKind) -> Scenario {
        let held = |set: u32| {
            (0..self.names).filter(move |number| set >> number & 1 == 1).map(|number| Class::new(name(number)))
        };
        let loaders = shape
            .iter()
            .enumerate()
            .map(|(index, (parent, _))| Loader::new(parent.map_or(root, Parent::Loader), [index]));
        Scenario::new(
            loaders.collect(),
            shape.iter().map(|(_, set)| Entry::new(kind, held(*set))).collect(),
            Vec::new(),
        )
    }
}

fn name(number: usize) -> Name {
    ["p.A", "p.B", "p.C"][number].into()
}

/// `None` if a child would come before its parent.
fn rename(shape: &Shape, (loaders, names): &(Vec<usize>, Vec<usize>)) -> Option<Shape> {
    let mut renamed = shape.clone();
    for (&(parent, set), &to) in shape.iter().zip(loaders) {
        let set = names.iter().enumerate().map(|(from, to)| (set >> from & 1) << to).sum();
        renamed[to] = (parent.map(|parent| loaders[parent]), set);
    }
    renamed.iter().enumerate().all(|(index, (parent, _))| *parent < Some(index)).then_some(renamed)
}

/// Every list whose items are below `limits`.
fn tuples(limits: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    (0..limits.iter().product()).map(move |mut rest: usize| {
        let digit = |limit: &usize| {
            let digit = rest % limit;
            rest /= limit;
            digit
        };
        limits.iter().map(digit).collect()
    })
}

fn permutations(length: usize) -> impl Iterator<Item = Vec<usize>> {
    tuples(vec![length; length]).filter(move |items| (0..length).all(|item| items.contains(&item)))
}
