//! Finds what a subject refuses, or shows no trace of. The search goes on without it, and the report says so.

use enumset::EnumSet;

use super::infer::{Prober, Seen};
use crate::error::Result;
use crate::history::Answer;
use crate::profile::{Capability, Profile};
use crate::scenario::{Class, Damage, Entry, EntryKind, Loader, Manifest, Resource, Scenario, Signer, Step};
use crate::shrink::edited;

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
    limits: Limits,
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

/// Under a `declared` profile only refusals are looked for: whatever else it leaves out is the rules' to find.
pub fn find(prober: &mut Prober<'_>, declared: Option<&Profile>) -> Result<Limits> {
    let limits = Limits { declared: declared.map(|profile| profile.denied).unwrap_or_default(), ..Limits::default() };
    let mut finder = Finder { prober, limits, asked: 0 };
    finder.refusals()?;
    // A loader that loads nothing at all is broken, not limited.
    let plain = finder.scenario(vec![holding(finder.prober.plain_setup.kind)], 1, vec![load()]);
    if declared.is_none() && !finder.shows(&plain, no_class)? {
        finder.absences()?;
    }
    Ok(finder.limits)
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
        for (capability, needs, observed, entries) in [
            (C::Folders, &[][..], "it refuses a folder", vec![holding(EntryKind::Folder)]),
            (C::Jars, &[], "it refuses a jar", vec![holding(EntryKind::Jar)]),
            (C::EmptyPath, &[], "it refuses an empty path", vec![]),
            (C::SeveralEntries, &[], "it refuses a second entry", vec![plain.clone(), plain]),
            (C::BrokenEntries, &[C::Jars], "it refuses an entry that is missing", vec![broken(Damage::Missing)]),
            (C::BrokenEntries, &[C::Jars], "it refuses an entry that is corrupt", vec![broken(Damage::Junk)]),
        ] {
            let scenario = self.scenario(entries.clone(), entries.len(), vec![load()]);
            self.test((capability, needs), observed, &[scenario], refused)?;
        }
        Ok(())
    }

    fn absences(&mut self) -> Result<()> {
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
        self.test((C::Sealing, &[C::Jars, C::SeveralEntries]), "it enforces no seals", &split, Seen::gave_class)?;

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
