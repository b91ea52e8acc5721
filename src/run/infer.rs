//! Works out a profile from how a subject behaves: its order, the packages that it always
//! delegates, and what it does not do at all. Anything inconsistent is left to be found.

use super::probe::Footing;
use super::session::Session;
use crate::error::Result;
use crate::history::{Answer, Content, Observation};
use crate::profile::{Capability, Exception, NullParent, Profile, Source, Target};
use crate::scenario::names::APPLICATION_CLASS;
use crate::scenario::{Class, Damage, Entry, EntryKind, Loader, Manifest, Parent, Resource, Scenario, Step};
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

pub fn infer(session: &mut Session, abilities: &Target, footing: Footing) -> Result<Profile> {
    let mut prober = Prober { session, abilities, footing };
    let parent_first = prober.winner(Wanted::Class, "p", [true, true])? != Some(OWN);
    let mut profile = if parent_first { Profile::parent_first() } else { Profile::child_first() };
    for package in CANDIDATES {
        let order = prober.delegated(Wanted::Class, package)?.filter(|order| *order != profile.order);
        if order.is_some() && prober.winner(Wanted::Class, "p", [false, true])? == Some(OWN) {
            let resource_order = prober.delegated(Wanted::Resource, package)?.filter(|order| *order != profile.order);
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
    profile.null_parent = prober.null_parent()?;
    Ok(prober.absent()?.into_iter().filter(|&capability| abilities.has(capability)).fold(profile, Profile::without))
}

const PARENT: usize = 0;
const OWN: usize = 1;

#[derive(Clone, Copy)]
enum Wanted {
    Class,
    Resource,
}

struct Prober<'a> {
    session: &'a mut Session,
    abilities: &'a Target,
    footing: Footing,
}

/// An observation, with the file behind its class, its URL, its stream and the first of its list.
struct Seen {
    observation: Observation,
    files: [Option<FileId>; 4],
}

impl Seen {
    fn gave_class(&self) -> bool {
        matches!(self.observation.loads.first(), Some(Answer::Class(_)))
    }
}

impl Prober<'_> {
    fn see(&mut self, scenario: &Scenario) -> Result<Seen> {
        let executed = self.session.run_one(scenario, Mode::Shared)?;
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
        Ok(Seen { observation, files: [class, url, stream, list] })
    }

    /// Whose copy of a name in `package` comes back, where parent and subject each do or do not have one.
    fn winner(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Option<usize>> {
        Ok(self.contest(wanted, package, held)?.files[wanted as usize].map(|file| file.entry))
    }

    fn contest(&mut self, wanted: Wanted, package: &str, held: [bool; 2]) -> Result<Seen> {
        let (class, resource) = (format!("{package}.p.A"), format!("{}/p/r.txt", package.replace('.', "/")));
        let file = Resource { name: resource.as_str().into(), ..Resource::default() };
        let full = Entry { resources: vec![file], ..Entry::new(self.footing.kind, [Class::new(class.as_str())]) };
        let entries =
            held.map(|held| if held { full.clone() } else { Entry::new(self.footing.kind, [Class::new("q.Z")]) });
        let parent = Loader { suite: self.abilities.has(Capability::Jvm), ..Loader::new(self.footing.root, [PARENT]) };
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
        let seen =
            self.see(&Footing { root: Parent::Null, ..self.footing }.scenario(vec![Step::load(0, APPLICATION_CLASS)]))?;
        Ok(match (&seen.observation.refused, seen.gave_class()) {
            (Some(_), _) => NullParent::Refused,
            (None, true) => NullParent::System,
            (None, false) => NullParent::Bootstrap,
        })
    }

    /// One loader over the first `on_path` of `entries`.
    fn try_out(&mut self, entries: Vec<Entry>, on_path: usize, steps: Vec<Step>) -> Result<Seen> {
        self.see(&Scenario::new(vec![Loader::new(self.footing.root, 0..on_path)], entries, steps))
    }

    /// The capabilities of which the subject shows no trace.
    fn absent(&mut self) -> Result<Vec<Capability>> {
        let load = || Step::load(0, "p.A");
        let holding = |kind| Entry {
            resources: vec![Resource { name: "r.txt".into(), ..Resource::default() }],
            ..Entry::new(kind, [Class::new("p.A")])
        };
        let (plain, jar) = (holding(self.footing.kind), |manifest| Entry { manifest, ..holding(EntryKind::Jar) });
        let mut absent = Vec::new();
        if !self.try_out(vec![plain.clone()], 1, vec![load()])?.gave_class() {
            return Ok(absent);
        }
        let mut lacks = |capability, missing: bool| absent.extend(missing.then_some(capability));
        lacks(Capability::Folders, !self.try_out(vec![holding(EntryKind::Folder)], 1, vec![load()])?.gave_class());
        lacks(Capability::Jars, self.footing.kind != EntryKind::Jar);
        lacks(
            Capability::SeveralEntries,
            self.try_out(vec![plain.clone(), plain.clone()], 2, vec![load()])?.observation.refused.is_some(),
        );
        let lookup = self.try_out(vec![plain.clone()], 1, vec![Step::resource(0, "r.txt")])?;
        lacks(
            Capability::Resources,
            lookup
                .observation
                .lookup
                .is_some_and(|lookup| lookup.url.len() + lookup.stream.len() + lookup.list.len() == 0),
        );

        let described = jar(Manifest { attributes: true, ..Manifest::default() });
        let origin = self
            .try_out(vec![described], 1, vec![Step::Inspect { loader: 0, name: "p.A".into() }])?
            .observation
            .origin
            .unwrap_or_default();
        lacks(Capability::PackageAttributes, origin.attributes.iter().all(Option::is_none));
        lacks(Capability::CodeSource, origin.code_source.is_none());
        let sealed = vec![
            jar(Manifest { sealed: true, ..Manifest::default() }),
            Entry::new(EntryKind::Jar, [Class::new("p.B")]),
        ];
        let mut allowed = true;
        for steps in [vec![load(), Step::load(0, "p.B")], vec![Step::load(0, "p.B"), load()]] {
            allowed &= self.try_out(sealed.clone(), 2, steps)?.gave_class();
        }
        lacks(Capability::Sealing, allowed);

        let mut versioned = jar(Manifest { multi_release: true, ..Manifest::default() });
        versioned.classes.push(Class { release: Some(9), ..Class::new("p.A") });
        let mut files = self.try_out(vec![versioned.clone()], 1, vec![Step::resource(0, "p/A.class")])?.files;
        files[0] = self.try_out(vec![versioned], 1, vec![load()])?.files[0];
        lacks(
            Capability::MultiRelease,
            self.abilities.release >= 9 && files.iter().flatten().all(|file| file.file == 0),
        );
        let launcher = Entry {
            manifest: Manifest { class_path: vec![1], ..Manifest::default() },
            ..Entry::new(EntryKind::Jar, [])
        };
        lacks(
            Capability::ManifestClassPath,
            !self.try_out(vec![launcher, holding(EntryKind::Jar)], 1, vec![load()])?.gave_class(),
        );

        let mut refuses = false;
        for damage in [Damage::Missing, Damage::Junk] {
            let broken = Entry { damage: Some(damage), ..Entry::new(EntryKind::Jar, []) };
            refuses |= self.try_out(vec![broken, plain.clone()], 2, vec![load()])?.observation.refused.is_some();
        }
        lacks(Capability::BrokenEntries, refuses);
        lacks(
            Capability::UsableAfterClose,
            !self.try_out(vec![plain.clone()], 1, vec![load(), Step::Dispose { loader: 0 }, load()])?.gave_class(),
        );
        if !self.abilities.has(Capability::Jvm) {
            lacks(
                Capability::JdkClasses,
                !self.try_out(vec![plain], 1, vec![Step::load(0, "java.lang.String")])?.gave_class(),
            );
            let orphan = Entry::new(self.footing.kind, [Class { extends: Some("p.B".into()), ..Class::new("p.A") }]);
            lacks(Capability::Supertypes, self.try_out(vec![orphan], 1, vec![load()])?.gave_class());
        }
        Ok(absent)
    }
}
