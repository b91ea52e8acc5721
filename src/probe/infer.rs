//! Works out a subject's order, and the packages that it treats specially. Anything inconsistent is left to be found.

use super::PlainSetup;
use crate::error::Result;
use crate::history::{Answer, Content, Definer, Observation};
use crate::profile::{Capability, Exception, NullParent, Profile, Source, Target};
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE};
use crate::scenario::{Class, Entry, Loader, Module, Parent, Resource, Scenario, Step};
use crate::session::{Executed, Session};
use crate::shrink::edited;
use crate::stage::FileId;
use crate::subject::dictionary::Dictionary;
use crate::subject::protocol::Mode;

/// Packages that loaders commonly leave to their parent.
const CANDIDATES: &[&str] = &[
    "javax",
    "jakarta",
    "sun",
    "com.sun",
    "jdk",
    "org.w3c",
    "org.xml",
    "org.slf4j",
    "org.apache.log4j",
    "org.apache.logging",
    "org.apache.commons.logging",
    "scala",
    "kotlin",
];

const PARENT: usize = 0;
const OWN: usize = 1;

#[derive(Clone, Copy)]
enum Wanted {
    Class,
    Resource,
}

pub struct Prober<'a> {
    pub session: &'a mut Session,
    pub abilities: Target,
    pub plain_setup: PlainSetup,
    /// How many class names have been made up.
    pub names_used: u32,
}

/// An observation, with the file behind its class, its URL, its stream and the first of its list.
pub struct Seen {
    pub observation: Observation,
    pub files: [Option<FileId>; 4],
}

/// Without a mark, a loader's number stands for its entry's.
fn class_file(seen: &Observation, executed: &Executed) -> Option<FileId> {
    let class = seen.loads.first()?.class()?;
    match (&class.mark, class.definer) {
        (Some(mark), _) => FileId::from_mark(mark, executed.staged.salt),
        (None, Definer::Loader(entry)) => Some(FileId { entry, generation: 0, file: 0 }),
        (None, _) => None,
    }
}

impl Seen {
    /// What the last step of `scenario` showed.
    fn of(executed: &Executed, scenario: &Scenario) -> Self {
        let observation = executed.history.observations.get(scenario.steps.len() - 1).cloned().unwrap_or_default();
        let class = class_file(&observation, executed);
        let file = |contents: &[Content]| {
            if let Some(Content::Bytes(digest)) = contents.first() { executed.staged.file_with(*digest) } else { None }
        };
        let [url, stream, list] = observation
            .lookup
            .as_ref()
            .map(|lookup| [&lookup.url, &lookup.stream, &lookup.list].map(|each| file(each)))
            .unwrap_or_default();
        Self { observation, files: [class, url, stream, list] }
    }

    pub fn gave_class(&self) -> bool {
        matches!(self.observation.loads.first(), Some(Answer::Class(_)))
    }
}

impl Prober<'_> {
    pub fn order(&mut self, dictionary: &Dictionary) -> Result<Profile> {
        let has_path = self.abilities.has(Capability::Path);
        let parent_first = !has_path || self.winner(Wanted::Class, "p", [true, true])? != Some(OWN);
        let mut profile = if parent_first { Profile::parent_first() } else { Profile::child_first() };
        if self.abilities.has(Capability::NamedModules) {
            profile = profile.with(Capability::NamedModules);
        }
        // A loader that loads nothing of its own is broken, and has no special packages.
        if !has_path || self.winner(Wanted::Class, "p", [false, true])? == Some(OWN) {
            let mut packages: Vec<_> =
                CANDIDATES.iter().copied().chain(dictionary.packages.iter().map(String::as_str)).collect();
            // A package comes before those within it.
            packages.sort_unstable();
            packages.dedup();
            let (usual, answers) = (self.screen(&["p"])?[0], self.screen(&packages)?);
            // A loader that lets in only the commonest packages has more likely forgotten its parent.
            let is_api = |(package, answer): (&&str, &[Option<usize>; 3])| {
                answer[2] == Some(PARENT) && !CANDIDATES.iter().any(|common| package.starts_with(common))
            };
            if usual[2].is_none() && packages.iter().zip(&answers).any(is_api) {
                profile.order = vec![Source::Own];
            }
            self.imports(&mut profile)?;
            let mut special: Vec<(&str, _)> = Vec::new();
            for (package, answer) in packages.into_iter().zip(answers) {
                let outer = special
                    .iter()
                    .rfind(|(outer, _)| package.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.')));
                if answer != outer.map_or(usual, |(_, answer)| *answer)
                    && self.except(&mut profile, package, outer.is_some())?
                {
                    special.push((package, answer));
                }
            }
        }
        self.null_parent(&mut profile)?;
        Ok(profile)
    }

    /// Adds [`Source::Imports`] if a sibling's package is the sibling's alone. Other uses of siblings are not inferred.
    fn imports(&mut self, profile: &mut Profile) -> Result<()> {
        let (root, kind, modular) =
            (self.plain_setup.root, self.plain_setup.kind, self.abilities.has(Capability::NamedModules));
        let library = Entry::new(kind, [Class::new("q.A")]);
        let user = Entry {
            module: modular.then(|| Module { requires: vec![0], ..Module::default() }),
            // A module cannot have a package that it imports.
            ..Entry::new(kind, [Class::new(if modular { "p.B" } else { "q.B" })])
        };
        let loaders = vec![Loader::new(root, [0]), Loader { siblings: vec![0], ..Loader::new(root, [1]) }];
        let mut finds = |name: &str| {
            let scenario =
                Scenario::new(loaders.clone(), vec![library.clone(), user.clone()], vec![Step::load(1, name)]);
            self.see(&scenario).map(|seen| seen.gave_class())
        };
        if profile.order[0] == Source::Own && finds("q.A")? && !finds("q.B")? {
            profile.order.insert(usize::from(modular), Source::Imports);
        }
        Ok(())
    }

    /// A class and a resource within `package`. The class is new, in case the subject remembers the names it has met.
    fn names(&mut self, package: &str) -> (String, String) {
        self.names_used += 1;
        (format!("{package}.p.A{}", self.names_used), format!("{}/p/r.txt", package.replace('.', "/")))
    }

    /// Gives `package` the orders that it is seen to have, unless they would excuse a fault. An exception `within`
    /// another comes first.
    fn except(&mut self, profile: &mut Profile, package: &str, within: bool) -> Result<bool> {
        let (class, resource) = self.names(package);
        let order = self.order_of(Wanted::Class, package)?.filter(|order| order != profile.class_order(&class));
        let has_path = self.abilities.has(Capability::Path);
        // Shielding a package from a child-first loader is a design. Own classes first in a parent-first one is a hole.
        let is_hole = |order: &Vec<Source>| order[0] == Source::Own && profile.order[0] == Source::Parent && has_path;
        let Some(order) = order.filter(|order| !is_hole(order)) else { return Ok(false) };
        let resource_order = self.order_of(Wanted::Resource, package)?.filter(|order| !is_hole(order));
        let resource_order = resource_order.unwrap_or_else(|| profile.resource_order(&resource).to_vec());
        let resource_order = Some(resource_order).filter(|resource_order| *resource_order != order);
        let exception = Exception { order: Some(order), resource_order, ..Exception::default() };
        let alike = profile
            .exceptions
            .iter()
            .position(|known| (&known.order, &known.resource_order) == (&exception.order, &exception.resource_order));
        let position = alike.filter(|&position| position == 0 || !within).unwrap_or_else(|| {
            let position = if within { 0 } else { profile.exceptions.len() };
            profile.exceptions.insert(position, exception);
            position
        });
        profile.exceptions[position].packages.push(package.to_owned());
        Ok(true)
    }

    /// For each package, whose class comes back where both have one, only the subject, and only its parent.
    fn screen(&mut self, packages: &[&str]) -> Result<Vec<[Option<usize>; 3]>> {
        let mut winners = vec![[None; 3]; packages.len()];
        for (column, held) in [[true, true], [false, true], [true, false]].into_iter().enumerate() {
            let classes: Vec<_> = packages.iter().map(|package| Class::new(self.names(package).0)).collect();
            let loads = classes.iter().map(|class| Step::load(1, class.name.clone())).collect();
            let executed = self.run(&self.pair(Entry::new(self.plain_setup.kind, classes), held, loads))?;
            for (winner, seen) in winners.iter_mut().zip(&executed.history.observations) {
                winner[column] = class_file(seen, &executed).map(|file| file.entry);
            }
        }
        Ok(winners)
    }

    pub fn see(&mut self, scenario: &Scenario) -> Result<Seen> {
        Ok(Seen::of(&self.run(scenario)?, scenario))
    }

    fn run(&mut self, scenario: &Scenario) -> Result<Executed> {
        self.session.run_one(&edited(scenario, |copy| self.abilities.fit(copy)), Mode::Shared)
    }

    /// Whether a class that only the parent has comes through, in any of `packages`.
    pub fn delegates(&mut self, packages: &[&str]) -> Result<bool> {
        Ok(self.screen(packages)?.iter().any(|answer| answer[2] == Some(PARENT)))
    }

    /// Whose copy of a name in `package` comes back, where parent and subject each do or do not have one.
    fn winner(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Option<usize>> {
        Ok(self.contest(wanted, package, held)?.files[wanted as usize].map(|file| file.entry))
    }

    fn contest(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Seen> {
        let (class, resource) = self.names(package);
        let file = Resource { name: resource.as_str().into(), ..Resource::default() };
        let full = Entry { resources: vec![file], ..Entry::new(self.plain_setup.kind, [Class::new(class.as_str())]) };
        let step = match wanted {
            Wanted::Class => Step::load(1, class),
            Wanted::Resource => Step::resource(1, resource),
        };
        self.see(&self.pair(full, held, vec![step]))
    }

    /// A parent and the subject, each of which does or does not have the files of `full`.
    fn pair(&self, full: Entry, held: [bool; 2], steps: Vec<Step>) -> Scenario {
        let entries = held.map(|held| if held { full.clone() } else { Entry::new(full.kind, [Class::new("q.Z")]) });
        let parent =
            Loader { suite: self.abilities.has(Capability::Jvm), ..Loader::new(self.plain_setup.root, [PARENT]) };
        Scenario::new(
            vec![parent, Loader::new(Parent::Loader(0), self.abilities.has(Capability::Path).then_some(OWN))],
            entries.into(),
            steps,
        )
    }

    /// The order for `package`, if either copy comes back.
    fn order_of(&mut self, wanted: Wanted, package: &str) -> Result<Option<Vec<Source>>> {
        match self.winner(wanted, package, [true, true])? {
            None if !self.abilities.has(Capability::Path) => return Ok(Some(vec![Source::Own])),
            Some(PARENT) => {}
            Some(_) if self.winner(wanted, package, [true, false])?.is_none() => return Ok(Some(vec![Source::Own])),
            Some(_) => return Ok(Some(vec![Source::Own, Source::Parent])),
            None => return Ok(None),
        }
        let falls_back = self.winner(wanted, package, [false, true])? == Some(OWN);
        let mut lists_one = |package: &str| -> Result<bool> {
            let lookup = self.contest(wanted, package, [true, true])?.observation.lookup;
            Ok(lookup.is_some_and(|lookup| lookup.list.len() == 1))
        };
        // A short list protects a package only if lists are otherwise whole.
        let own = if lists_one(package)? && !lists_one("p")? { Source::OwnIfAbsent } else { Source::Own };
        Ok(Some(if falls_back { vec![Source::Parent, own] } else { vec![Source::Parent] }))
    }

    fn null_parent(&mut self, profile: &mut Profile) -> Result<()> {
        if !self.abilities.has(Capability::ApplicationLoader) {
            return Ok(());
        }
        let orphan = PlainSetup { root: Parent::Null, ..self.plain_setup };
        let meaning = |sees_application| if sees_application { NullParent::System } else { NullParent::Bootstrap };
        let seen = self.see(&orphan.scenario(vec![Step::load(0, APPLICATION_CLASS)]))?;
        if seen.observation.refused.is_some() {
            profile.null_parent = NullParent::Refused;
            return Ok(());
        }
        profile.null_parent = meaning(seen.gave_class());
        let lookup = self.see(&orphan.scenario(vec![Step::resource(0, APPLICATION_RESOURCE)]))?.observation.lookup;
        let for_resources = lookup.map(|lookup| meaning(matches!(lookup.url[..], [Content::Bytes(_)])));
        profile.resource_null_parent = for_resources.filter(|&other| other != profile.null_parent);
        Ok(())
    }
}
