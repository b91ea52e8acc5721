//! Works out a subject's order, and the packages that it always delegates. Anything inconsistent is left to be found.

use super::PlainSetup;
use crate::error::Result;
use crate::history::{Answer, Content, Observation};
use crate::profile::{Capability, Exception, NullParent, Profile, Source, Target};
use crate::scenario::names::APPLICATION_CLASS;
use crate::scenario::{Class, Entry, Loader, Parent, Resource, Scenario, Step};
use crate::session::{Executed, Session};
use crate::stage::FileId;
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
    pub abilities: &'a Target,
    pub plain_setup: PlainSetup,
}

/// An observation, with the file behind its class, its URL, its stream and the first of its list.
pub struct Seen {
    pub observation: Observation,
    pub files: [Option<FileId>; 4],
}

impl Seen {
    /// What the last step of `scenario` showed.
    fn of(executed: &Executed, scenario: &Scenario) -> Self {
        let observation = executed.history.observations.get(scenario.steps.len() - 1).cloned().unwrap_or_default();
        let class = match observation.loads.first() {
            Some(Answer::Class(info)) => match (&info.mark, info.definer) {
                (Some(mark), _) => FileId::from_mark(mark, executed.staged.salt),
                (None, crate::history::Definer::Loader(entry)) => Some(FileId { entry, generation: 0, file: 0 }),
                (None, _) => None,
            },
            _ => None,
        };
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
    pub fn order(&mut self) -> Result<Profile> {
        let parent_first = self.winner(Wanted::Class, "p", [true, true])? != Some(OWN);
        let mut profile = if parent_first { Profile::parent_first() } else { Profile::child_first() };
        for package in CANDIDATES {
            let order = self.delegated(Wanted::Class, package)?.filter(|order| *order != profile.order);
            if order.is_some() && self.winner(Wanted::Class, "p", [false, true])? == Some(OWN) {
                let resource_order = self.delegated(Wanted::Resource, package)?.filter(|order| *order != profile.order);
                let package = (*package).to_owned();
                match profile
                    .exceptions
                    .iter_mut()
                    .find(|known| known.order == order && known.resource_order == resource_order)
                {
                    Some(known) => known.packages.push(package),
                    None => profile.exceptions.push(Exception {
                        packages: vec![package],
                        order,
                        resource_order,
                        ..Exception::default()
                    }),
                }
            }
        }
        profile.null_parent = self.null_parent()?;
        Ok(profile)
    }

    pub fn see(&mut self, scenario: &Scenario) -> Result<Seen> {
        Ok(Seen::of(&self.session.run_one(scenario, Mode::Shared)?, scenario))
    }

    /// Whose copy of a name in `package` comes back, where parent and subject each do or do not have one.
    fn winner(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Option<usize>> {
        Ok(self.contest(wanted, package, held)?.files[wanted as usize].map(|file| file.entry))
    }

    fn contest(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Seen> {
        let (class, resource) = (format!("{package}.p.A"), format!("{}/p/r.txt", package.replace('.', "/")));
        let file = Resource { name: resource.as_str().into(), ..Resource::default() };
        let full = Entry { resources: vec![file], ..Entry::new(self.plain_setup.kind, [Class::new(class.as_str())]) };
        let entries =
            held.map(|held| if held { full.clone() } else { Entry::new(self.plain_setup.kind, [Class::new("q.Z")]) });
        let parent =
            Loader { suite: self.abilities.has(Capability::Jvm), ..Loader::new(self.plain_setup.root, [PARENT]) };
        let step = match wanted {
            Wanted::Class => Step::load(1, class),
            Wanted::Resource => Step::resource(1, resource),
        };
        self.see(&Scenario::new(vec![parent, Loader::new(Parent::Loader(0), [OWN])], entries.into(), vec![step]))
    }

    /// The order for `package`, if the parent comes first in it.
    fn delegated(&mut self, wanted: Wanted, package: &str) -> Result<Option<Vec<Source>>> {
        if self.winner(wanted, package, [true, true])? != Some(PARENT) {
            return Ok(None);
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

    fn null_parent(&mut self) -> Result<NullParent> {
        if !self.abilities.has(Capability::ApplicationLoader) {
            return Ok(NullParent::Bootstrap);
        }
        let seen = self.see(
            &PlainSetup { root: Parent::Null, ..self.plain_setup }.scenario(vec![Step::load(0, APPLICATION_CLASS)]),
        )?;
        Ok(match (&seen.observation.refused, seen.gave_class()) {
            (Some(_), _) => NullParent::Refused,
            (None, true) => NullParent::System,
            (None, false) => NullParent::Bootstrap,
        })
    }
}
