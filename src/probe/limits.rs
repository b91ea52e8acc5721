//! Finds what a subject refuses, or shows no trace of. The search goes on without it, and the report says so.

use enumset::EnumSet;

use super::infer::{Prober, Seen};
use crate::error::{Error, Result};
use crate::history::{Answer, ErrorKind};
use crate::profile::{Capability, Profile, Source};
use crate::scenario::{Class, Damage, Entry, EntryKind, Loader, Manifest, Parent, Resource, Scenario, Signer, Step};
use crate::shrink::edited;
use crate::subject::dictionary::Dictionary;

/// A capability that the subject lacks, though its profile does not say so.
#[derive(Clone, Debug)]
pub struct Limit {
    pub capability: Capability,
    pub observed: &'static str,
    pub witness: Scenario,
}

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub found: Vec<Limit>,
    /// The capabilities that were tried and are there.
    pub ruled_out: EnumSet<Capability>,
    /// Those that the profile declares absent.
    declared: EnumSet<Capability>,
}

impl Limits {
    pub(super) fn new(declared: Option<&Profile>) -> Self {
        Self { declared: declared.map(|profile| profile.denied).unwrap_or_default(), ..Self::default() }
    }

    /// Finds out whether the subject is a filter, and stops the run if it loads nothing at all.
    pub(super) fn find_path(
        &mut self,
        prober: &mut Prober<'_>,
        declared: Option<&Profile>,
        may_ignore_path: bool,
        dictionary: &Dictionary,
    ) -> Result<()> {
        let witness = prober.plain_setup.scenario(vec![load()]);
        if self.declared.contains(Capability::Path) {
            prober.abilities.capabilities -= Capability::Path;
            return Ok(());
        }
        let mut finder = Finder { prober, limits: self, asked: 0 };
        let gave_no_class = |seen: &Seen| matches!(seen.observation.loads[..], [Answer::Threw(_) | Answer::Null]);
        if !finder.prober.abilities.has(Capability::JavaApi) || !finder.shows(&witness, gave_no_class)? {
            finder.limits.ruled_out.insert(Capability::Path);
            return Ok(());
        }
        let packages: Vec<_> = ["p"].into_iter().chain(dictionary.packages.iter().map(String::as_str)).collect();
        if !prober.delegates(&packages)? {
            let answer = prober.see(&witness)?.observation.loads.pop();
            return Err(Error::Start(loads_nothing(answer, may_ignore_path)));
        }
        if may_ignore_path && declared.is_none() {
            prober.abilities.capabilities -= Capability::Path;
            self.found.push(Limit { capability: Capability::Path, observed: "its factory ignores the path", witness });
        }
        Ok(())
    }

    /// Under a `declared` profile only refusals are looked for: whatever else it leaves out is the rules' to find.
    pub(super) fn find(
        &mut self,
        prober: &mut Prober<'_>,
        declared: Option<&Profile>,
        profile: &Profile,
    ) -> Result<()> {
        if !prober.abilities.has(Capability::Path) {
            return Ok(());
        }
        let mut finder = Finder { prober, limits: self, asked: 0 };
        finder.refusals()?;
        // A loader that loads nothing from a path that it has is broken, not limited.
        let plain = finder.scenario(vec![holding(finder.prober.plain_setup.kind)], 1, vec![load()]);
        if declared.is_none() && !finder.shows(&plain, no_class)? {
            finder.absences(profile)?;
        }
        Ok(())
    }

    /// Whether `capability` cannot be a finding any more.
    pub fn has_ruled_out(&self, capability: Capability) -> bool {
        (self.ruled_out | self.declared).contains(capability)
    }

    pub fn capabilities(&self) -> EnumSet<Capability> {
        self.found.iter().map(|limit| limit.capability).collect()
    }
}

struct Finder<'a, 'b> {
    prober: &'a mut Prober<'b>,
    limits: &'a mut Limits,
    asked: usize,
}

fn load() -> Step {
    Step::load(0, "p.A")
}

fn holding(kind: EntryKind) -> Entry {
    let resources = vec![Resource { name: "r.txt".into(), ..Resource::default() }];
    Entry { resources, ..Entry::new(kind, [Class::new("p.A")]) }
}

fn jar(manifest: Manifest) -> Entry {
    Entry { manifest, ..holding(EntryKind::Jar) }
}

fn refused(seen: &Seen) -> bool {
    seen.observation.refused.is_some()
}

fn no_class(seen: &Seen) -> bool {
    !seen.gave_class()
}

fn loads_nothing(answer: Option<Answer>, may_ignore_path: bool) -> String {
    let cause = match answer {
        Some(Answer::Threw(thrown)) if thrown.kind() != Some(ErrorKind::NotFound) => {
            format!("It threw {}: {}. Does it have to be started or set up first?", thrown.class, thrown.message)
        }
        _ if may_ignore_path => {
            "The factory never looks at its path: pass that and the parent on to the loader. If it \
            is a filter, declare `path = false` under [capabilities], and the packages that it lets through."
                .into()
        }
        _ => "Does the factory pass on its path and its parent? They are `file:` URLs, so a loader that takes files \
            needs `Paths.get(url.toURI())`."
            .into(),
    };
    format!("the subject's loader loads no class at all, from a jar, a folder or its parent. {cause}")
}

impl Finder<'_, '_> {
    /// One loader over the first `on_path` of `entries`.
    fn scenario(&self, entries: Vec<Entry>, on_path: usize, steps: Vec<Step>) -> Scenario {
        Scenario::new(vec![Loader::new(self.prober.plain_setup.root, 0..on_path)], entries, steps)
    }

    /// It is asked three times, so that chance is not taken for a limit, and each time for another name, so that
    /// what a stateful subject remembers is not either.
    fn shows(&mut self, scenario: &Scenario, sign: impl Fn(&Seen) -> bool) -> Result<bool> {
        for _ in 0..3 {
            self.asked += 1;
            let renamed = edited(scenario, |copy| {
                copy.rename("p.A", &format!("p.A{}", self.asked), false);
                copy.rename("p.B", &format!("p.B{}", self.asked), false);
            });
            if !sign(&self.prober.see(&renamed)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has(&self, capability: Capability) -> bool {
        self.prober.abilities.has(capability)
            && !(self.limits.declared | self.limits.capabilities()).contains(capability)
    }

    /// `capability` is lacking if each of `scenarios` shows the `sign`. It is not tried without what it `needs`.
    fn test(
        &mut self,
        (capability, needs): (Capability, &[Capability]),
        observed: &'static str,
        scenarios: &[Scenario],
        sign: impl Fn(&Seen) -> bool,
    ) -> Result<()> {
        if !self.has(capability) || !needs.iter().all(|&needed| self.has(needed)) {
            return Ok(());
        }
        for scenario in scenarios {
            if !self.shows(scenario, &sign)? {
                self.limits.ruled_out.insert(capability);
                return Ok(());
            }
        }
        self.limits.ruled_out.remove(capability);
        self.limits.found.push(Limit { capability, observed, witness: scenarios[0].clone() });
        Ok(())
    }

    fn refusals(&mut self) -> Result<()> {
        use Capability as C;
        let plain = holding(self.prober.plain_setup.kind);
        let broken = |damage| Entry { damage: Some(damage), ..Entry::new(EntryKind::Jar, []) };
        let with = |name: &str| Entry::new(plain.kind, [Class::new(name)]);
        let beside = |name: &str| Entry::new(plain.kind, [Class::new("p.A"), Class::new(name)]);
        let zip = Entry { file_name: Some("lib.zip".into()), ..holding(EntryKind::Jar) };
        for (capability, needs, observed, entries) in [
            (C::Folders, &[][..], "it refuses a folder", vec![holding(EntryKind::Folder)]),
            (C::Jars, &[], "it refuses a jar", vec![holding(EntryKind::Jar)]),
            (C::EmptyPath, &[], "it refuses an empty path", vec![]),
            (C::SeveralEntries, &[], "it refuses a second entry", vec![plain.clone(), with("q.A")]),
            (
                C::SplitPackages,
                &[C::SeveralEntries],
                "it refuses a package that is in two entries",
                vec![plain.clone(), with("p.B")],
            ),
            (C::DefaultPackage, &[], "it refuses a class in the default package", vec![beside("A")]),
            (C::JdkPackages, &[], "it refuses a class under java.", vec![beside("java.p.A")]),
            (C::AnyExtension, &[C::Jars], "it refuses a jar that is not called *.jar", vec![zip]),
            (C::BrokenEntries, &[C::Jars], "it refuses an entry that is missing", vec![broken(Damage::Missing)]),
            (C::BrokenEntries, &[C::Jars], "it refuses an entry that is corrupt", vec![broken(Damage::Junk)]),
        ] {
            let scenario = self.scenario(entries.clone(), entries.len(), vec![load()]);
            self.test((capability, needs), observed, &[scenario], refused)?;
        }
        Ok(())
    }

    fn absences(&mut self, profile: &Profile) -> Result<()> {
        use Capability as C;
        let plain = holding(self.prober.plain_setup.kind);
        let doing = |finder: &Self, entry: &Entry, steps| [finder.scenario(vec![entry.clone()], 1, steps)];

        let in_folder = doing(self, &holding(EntryKind::Folder), vec![load()]);
        self.test((C::Folders, &[]), "it loads nothing from a folder", &in_folder, no_class)?;
        let in_jar = doing(self, &holding(EntryKind::Jar), vec![load()]);
        self.test((C::Jars, &[]), "it loads nothing from a jar", &in_jar, no_class)?;
        let lookup = doing(self, &plain, vec![Step::resource(0, "r.txt")]);
        self.test((C::Resources, &[]), "it serves no resources", &lookup, |seen| {
            let lookup = seen.observation.lookup.as_ref();
            lookup.is_some_and(|lookup| lookup.url.len() + lookup.stream.len() + lookup.list.len() == 0)
        })?;

        if profile.class_order("p.B").ends_with(&[Source::Parent]) && self.prober.delegates(&["p"])? {
            let mut split = self.scenario(
                vec![Entry::new(plain.kind, [Class::new("p.B")]), plain.clone()],
                1,
                vec![Step::load(1, "p.B")],
            );
            split.loaders[0].suite = self.prober.abilities.has(C::Jvm);
            split.loaders.push(Loader::new(Parent::Loader(0), [1]));
            self.test(
                (C::PackageFallback, &[]),
                "it looks nowhere else for a class of its own packages",
                &[split],
                no_class,
            )?;
        }

        let inspect = || vec![Step::Inspect { loader: 0, name: "p.A".into() }];
        let described = doing(self, &jar(Manifest { attributes: true, ..Manifest::default() }), inspect());
        self.test((C::PackageAttributes, &[C::Jars]), "its packages have no attributes", &described, |seen| {
            seen.observation.origin.as_ref().is_some_and(|origin| origin.attributes.iter().all(Option::is_none))
        })?;
        self.test((C::CodeSource, &[]), "its classes have no code source", &doing(self, &plain, inspect()), |seen| {
            seen.observation.origin.as_ref().is_some_and(|origin| origin.code_source.is_none())
        })?;
        let sealed = vec![
            jar(Manifest { sealed: true, ..Manifest::default() }),
            Entry::new(EntryKind::Jar, [Class::new("p.B")]),
        ];
        let orders = [vec![load(), Step::load(0, "p.B")], vec![Step::load(0, "p.B"), load()]];
        let split = orders.map(|steps| self.scenario(sealed.clone(), 2, steps));
        self.test(
            (C::Sealing, &[C::Jars, C::SeveralEntries, C::SplitPackages]),
            "it enforces no seals",
            &split,
            Seen::gave_class,
        )?;

        let signed = doing(self, &Entry { signer: Some(Signer::One), ..holding(EntryKind::Jar) }, inspect());
        self.test((C::Signers, &[C::Jars]), "its classes have no signers", &signed, |seen| {
            seen.observation.signers.as_ref().is_some_and(|signers| signers.iter().all(Vec::is_empty))
        })?;

        if self.prober.abilities.release >= 9 {
            let mut versioned = jar(Manifest { multi_release: true, ..Manifest::default() });
            versioned.classes.push(Class { release: Some(9), ..Class::new("p.A") });
            let asked = [load(), Step::resource(0, "p/A.class")]
                .map(|step| self.scenario(vec![versioned.clone()], 1, vec![step]));
            self.test((C::MultiRelease, &[C::Jars]), "it reads no multi-release jar as one", &asked, |seen| {
                // A class with no mark does not say which copy it is.
                let is_unmarked = matches!(&seen.observation.loads[..], [Answer::Class(class)] if class.mark.is_none());
                !is_unmarked && seen.files.iter().flatten().all(|file| file.file == 0)
            })?;
        }
        let launcher = Entry {
            manifest: Manifest { class_path: vec![1], ..Manifest::default() },
            ..Entry::new(EntryKind::Jar, [])
        };
        let listed = [self.scenario(vec![launcher, holding(EntryKind::Jar)], 1, vec![load()])];
        self.test((C::ManifestClassPath, &[C::Jars]), "it does not follow Class-Path", &listed, no_class)?;
        let closed = doing(self, &plain, vec![load(), Step::Dispose { loader: 0 }, load()]);
        self.test((C::UsableAfterClose, &[C::Close]), "once closed, it gives no loaded class", &closed, no_class)?;

        if !self.prober.abilities.has(C::Jvm) {
            let core = doing(self, &plain, vec![Step::load(0, "java.lang.String")]);
            self.test((C::JdkClasses, &[]), "it has none of the JDK's classes", &core, no_class)?;
            let orphan = Entry::new(plain.kind, [Class { extends: Some("p.B".into()), ..Class::new("p.A") }]);
            self.test(
                (C::Supertypes, &[]),
                "it loads no supertypes",
                &doing(self, &orphan, vec![load()]),
                Seen::gave_class,
            )?;
        }
        Ok(())
    }
}
