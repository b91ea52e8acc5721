//! The entries that stand for real jars in a scenario, and whether a scenario tells the truth about them.

use foldhash::{HashMap, HashSet};

use super::{Jars, Place};
use crate::history::Digest;
use crate::scenario::names::class_file;
use crate::scenario::{Entry, Name, Scenario, Step};

/// The class whose file the resource `name` is.
fn class_of(name: &str) -> Option<Name> {
    let class = name.strip_suffix(".class")?.replace('/', ".");
    (class_file(&class) == name).then(|| class.into())
}

impl Jars {
    /// Every class file and then every resource that `steps` can reach in those jars that are `searched`.
    fn reached(&self, steps: &[Step], searched: impl Fn(usize) -> bool) -> [Vec<Place>; 2] {
        let is_searched = |place: &Place| searched(place.0 as usize);
        let resources: HashSet<_> = steps.iter().filter_map(Step::lookup).map(|(_, name)| name).collect();
        let mut pending: Vec<_> = steps.iter().flat_map(Step::asks).map(|ask| ask.name).collect();
        pending.extend(resources.iter().filter_map(|name| class_of(name)));
        let (mut seen, mut classes) = (HashSet::default(), Vec::new());
        while let Some(name) = pending.pop() {
            for place in self.copies(&name).iter().copied().filter(is_searched).filter(|&place| seen.insert(place)) {
                classes.push(place);
                pending.extend(self.class(place).0.supertypes().cloned());
            }
        }
        let resources = resources.iter().filter_map(|name| self.resources.get(*name)).flatten().copied();
        [classes, resources.filter(is_searched).collect()].map(|mut places| {
            places.sort_unstable();
            places
        })
    }

    /// An entry for every jar, with what `steps` can reach.
    pub fn entries(&self, steps: &[Step]) -> Vec<Entry> {
        let mut entries: Vec<_> = self.all.iter().map(|jar| jar.header()).collect();
        for (entry, jar) in entries.iter_mut().zip(&self.all) {
            entry.manifest.class_path.clone_from(&jar.class_path);
        }
        let [classes, resources] = self.reached(steps, |_| true);
        classes.into_iter().for_each(|place| entries[place.0 as usize].classes.push(self.class(place).0.clone()));
        for (jar, file) in resources {
            entries[jar as usize].resources.push(self.all[jar as usize].resources[file as usize].0.clone());
        }
        entries
    }

    /// The digest of each class and then each resource of `entry`. `None` if its jar has no such file.
    pub fn digests(&self, entry: &Entry) -> Option<Vec<Digest>> {
        let position = *self.by_name.get(entry.real.as_ref()?)?;
        let (jar, is_here) = (&self.all[position], |place: &&Place| place.0 as usize == position);
        let classes = entry.classes.iter().map(|class| {
            let mut copies = self.copies(&class.name).iter().filter(is_here).map(|&place| self.class(place));
            copies.find(|(real, _)| real == class).map(|(_, file)| file.digest)
        });
        let resources = entry.resources.iter().map(|resource| {
            let copies = self.resources.get(&resource.name)?.iter().filter(is_here);
            copies
                .map(|place| &jar.resources[place.1 as usize])
                .find(|(real, _)| real == resource)
                .map(|(_, file)| file.digest)
        });
        classes.chain(resources).collect()
    }

    /// Whether each entry is one of these jars, and lists as it is every file that the steps can reach in it.
    pub fn bear_out(&self, scenario: &Scenario) -> bool {
        let position = |entry: &Entry| self.by_name.get(entry.real.as_ref()?).copied();
        let Some(named) = scenario.entries.iter().map(position).collect::<Option<Vec<_>>>() else { return false };
        let entries: HashMap<_, _> = named.iter().enumerate().map(|(entry, &jar)| (jar, entry)).collect();
        let class_path = |jar: usize| self.all[jar].class_path.iter().filter_map(|listed| entries.get(listed).copied());
        let is_true = |(entry, &jar): (&Entry, &usize)| {
            let mut header = self.all[jar].header();
            header.manifest.class_path.extend(class_path(jar));
            header == Entry { classes: Vec::new(), resources: Vec::new(), ..entry.clone() }
                && self.digests(entry).is_some()
        };
        // A manifest brings its jars along, whether or not the scenario has them.
        let searched: HashSet<_> = self.searched(&named).into_iter().collect();
        let entry = |place: Place| entries.get(&(place.0 as usize)).map(|&entry| &scenario.entries[entry]);
        let [classes, resources] = self.reached(&scenario.steps, |jar| searched.contains(&jar));
        entries.len() == named.len()
            && scenario.entries.iter().zip(&named).all(is_true)
            && searched.iter().all(|jar| entries.contains_key(jar) || class_path(*jar).next().is_none())
            && classes
                .into_iter()
                .all(|place| entry(place).is_some_and(|entry| entry.classes.contains(&self.class(place).0)))
            && resources.into_iter().all(|place| {
                let (resource, _) = &self.all[place.0 as usize].resources[place.1 as usize];
                entry(place).is_some_and(|entry| entry.resources.contains(resource))
            })
    }
}
