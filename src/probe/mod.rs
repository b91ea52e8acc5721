//! Finds out what a subject and its adapter can do, by asking for each thing once.

mod infer;
mod limits;

use enumset::EnumSet;

pub use limits::{Limit, Limits};

use crate::error::{Error, Result};
use crate::history::{Answer, Moment, Observation};
use crate::model::Describer;
use crate::profile::{Capability, Profile, Target};
use crate::scenario::names::module_name;
use crate::scenario::{Ask, Class, Code, Entry, EntryKind, Loader, Module, Name, Parent, Pause, Route, Scenario, Step};
use crate::session::Session;
use crate::subject::Subject;
use crate::subject::dictionary::Dictionary;
use crate::subject::protocol::Mode;

const DEFAULT_RELEASE: u16 = 17;

/// A loader and an entry that the subject is known to accept.
#[derive(Clone, Copy, Debug)]
pub struct PlainSetup {
    pub root: Parent,
    pub kind: EntryKind,
}

impl PlainSetup {
    /// One loader that holds `p.A`.
    pub fn scenario(self, steps: Vec<Step>) -> Scenario {
        Scenario::new(vec![Loader::new(self.root, [0])], vec![Entry::new(self.kind, [Class::new("p.A")])], steps)
    }
}

/// All that is known of a subject before the search.
pub struct Probed {
    pub target: Target,
    pub plain_setup: PlainSetup,
    pub limits: Limits,
    pub dictionary: Dictionary,
}

/// Starts the subject, calls `started`, and infers a profile if none is `declared`.
pub fn probe(
    session: &mut Session,
    subject: &Subject,
    declared: Option<&Profile>,
    started: impl Fn(),
) -> Result<Probed> {
    let (abilities, plain_setup, may_ignore_path) = abilities(session, subject)?;
    started();
    // Probes are fitted to the subject as the search's scenarios are.
    let limited =
        Profile { declared: declared.map(|profile| profile.declared).unwrap_or_default(), ..Profile::default() };
    let mut prober =
        infer::Prober { session, abilities: abilities.clone().declaring(limited), plain_setup, names_used: 0 };
    let dictionary = subject.jvm.as_ref().map(|jvm| jvm.dictionary()).unwrap_or_default();
    let mut limits = limits::Limits::new(declared);
    limits.find_path(&mut prober, declared, may_ignore_path, &dictionary)?;
    let profile = declared.cloned().map_or_else(|| prober.order(&dictionary), Ok)?;
    limits.find(&mut prober, declared, &profile)?;
    check_siblings(session, plain_setup, &profile)?;
    let profile = limits.capabilities().iter().fold(profile, Profile::without);
    Ok(Probed { target: abilities.declaring(profile), plain_setup, limits, dictionary })
}

/// The last observation of `scenario`; `None` if the subject was lost, which the search will report.
fn observe(session: &mut Session, scenario: &Scenario) -> Result<Option<Observation>> {
    let history = session.run_one(scenario, Mode::Shared)?.history;
    Ok(history.observations.last().filter(|_| history.observations.len() == scenario.steps.len()).cloned())
}

/// Starts the subject. Gives what it can do whatever its profile says, and whether it may never look at its path.
fn abilities(session: &mut Session, subject: &Subject) -> Result<(Target, PlainSetup, bool)> {
    let greeting = session.start(true)?;
    let plain_setup = plain_setup(session)?;
    let release = greeting.release.unwrap_or(DEFAULT_RELEASE);
    let mut capabilities = !Capability::opt_in() | subject.has | greeting.has.iter().copied().collect::<EnumSet<_>>();
    capabilities -= greeting.lacks.iter().copied().collect::<EnumSet<_>>() - Capability::Path;
    if subject.launcher.is_java() && defines_named_modules(session, plain_setup)? {
        capabilities |= Capability::NamedModules;
    }
    let mut keep_if = |capability, present: bool| _ = present || capabilities.remove(capability);
    keep_if(Capability::ApplicationLoader, plain_setup.root == Parent::Application);
    keep_if(Capability::CaseSensitiveFiles, session.stage.is_case_sensitive());
    keep_if(Capability::SealedClasses, release >= 17);

    keep_if(Capability::Jvm, subject.launcher.is_java() || greeting.has.contains(&Capability::Jvm));
    keep_if(Capability::JavaApi, subject.launcher.is_java());
    keep_if(Capability::Signers, subject.launcher.is_java());
    keep_if(Capability::SymbolicLinks, cfg!(unix));
    keep_if(Capability::LockOwners, greeting.has.contains(&Capability::LockOwners));
    for (probed, scenario, shown) in probes(plain_setup) {
        let present = observe(session, &scenario)?.is_none_or(|seen| {
            // A subject that failed to load the class has not shown that it lacks what comes after.
            let loaded = seen.refused.is_none() && seen.loads.iter().all(|answer| matches!(answer, Answer::Class(_)));
            !seen.unsupported && (!loaded || shown(&seen))
        });
        probed.iter().for_each(|capability| keep_if(capability, present));
    }
    let target = Target { profile: Profile::default(), capabilities, release, jars: None };
    Ok((target, plain_setup, greeting.lacks.contains(&Capability::Path)))
}

/// An automatic module would be named after the file, so that gets another name.
fn defines_named_modules(session: &mut Session, plain_setup: PlainSetup) -> Result<bool> {
    let mut scenario = plain_setup.scenario(vec![Step::load(0, "p.A")]);
    let entry = &mut scenario.entries_mut()[0];
    entry.module = Some(Module::default());
    entry.file_name = Some(if plain_setup.kind == EntryKind::Jar { "lib.jar" } else { "classes" }.into());
    let class = observe(session, &scenario)?.and_then(|seen| seen.loads.first()?.class().cloned());
    Ok(class.is_some_and(|class| class.module.as_deref() == Some(&module_name(0))))
}

fn plain_setup(session: &mut Session) -> Result<PlainSetup> {
    let (mut built, mut refusal) = (None, None);
    for root in [Parent::Application, Parent::Null] {
        for kind in [EntryKind::Jar, EntryKind::Folder] {
            let plain_setup = PlainSetup { root, kind };
            let scenario = plain_setup.scenario(vec![Step::load(0, "p.A")]);
            let executed = session.run_one(&scenario, Mode::Shared)?;
            match executed.history.observations.first() {
                Some(Observation { unsupported: true, .. }) => {}
                Some(Observation { refused: Some(thrown), .. }) => {
                    refusal.get_or_insert(Describer { scenario: &scenario, staged: &executed.staged }.thrown(thrown));
                }
                Some(Observation { loads, .. }) if matches!(loads[..], [Answer::Class(_)]) => {
                    return Ok(plain_setup);
                }
                _ => _ = built.get_or_insert(plain_setup),
            }
        }
        if let Some(plain_setup) = built {
            return Ok(plain_setup);
        }
    }
    Err(Error::Start(match refusal {
        Some(thrown) => format!("the subject's loader cannot be built over a plain jar or folder: {thrown}"),
        None => "the subject answers \"unsupported\" even to a plain load".into(),
    }))
}

/// Refuses a profile that names siblings if the subject has no way to take them.
fn check_siblings(session: &mut Session, plain_setup: PlainSetup, profile: &Profile) -> Result<()> {
    let mut scenario = plain_setup.scenario(vec![Step::load(1, "p.A")]);
    scenario.entries_mut().push(Entry::new(plain_setup.kind, [Class::new("q.A")]));
    scenario.loaders.push(Loader { siblings: vec![0], ..Loader::new(plain_setup.root, [1]) });
    if profile.uses_siblings() && observe(session, &scenario)?.is_some_and(|seen| seen.unsupported) {
        let advice = "give the factory a method apply(URL[] path, ClassLoader parent, ClassLoader[] siblings) or \
            link(ClassLoader loader, ClassLoader sibling), or the adapter its link method";
        return Err(Error::Usage(format!("the profile names siblings, but the subject takes none: {advice}")));
    }
    Ok(())
}

type Probe = (EnumSet<Capability>, Scenario, fn(&Observation) -> bool);

fn probes(plain_setup: PlainSetup) -> Vec<Probe> {
    use Capability as C;
    let (loader, name) = (0, || Name::from("p.A"));
    let doing = |probed: EnumSet<Capability>, step| -> Probe { (probed, plain_setup.scenario(vec![step]), |_| true) };
    let mut counting = plain_setup.scenario(vec![Step::Run { loader, name: name() }]);
    counting.entries_mut()[0].classes[0].code = Some(Code::Count);

    let pausing = Ask { pause: Some(Pause::Supertype), ..Ask::new(loader, name()) };
    let mut inheriting = plain_setup.scenario(vec![Step::Race { threads: vec![pausing; 2] }]);
    inheriting.entries_mut()[0].classes =
        vec![Class { extends: Some("p.B".into()), ..Class::new(name()) }, Class::new("p.B")];

    vec![
        (C::SupertypePause.into(), inheriting, |seen| seen.events.iter().any(|event| event.1 == Moment::Paused)),
        (C::ResourceUrls.into(), plain_setup.scenario(vec![Step::resource(loader, "p/A.class")]), |seen| !seen.no_urls),
        (C::Run.into(), counting, |seen| seen.returned.is_some()),
        (
            C::Cast.into(),
            plain_setup.scenario(vec![Step::Cast { loader, name: name(), to_loader: loader, to_name: name() }]),
            |seen| seen.assignable.is_some(),
        ),
        (
            C::PackageAttributes | C::CodeSource | C::Sealing,
            plain_setup.scenario(vec![Step::Inspect { loader, name: name() }]),
            |seen| seen.origin.is_some(),
        ),
        doing(C::ForName.into(), Step::load_by(Route::ForName, loader, name())),
        doing(C::Modules.into(), Step::load_by(Route::Module, loader, name())),
        doing(C::FindLoaded.into(), Step::FindLoaded { loader, name: name() }),
        doing(C::Define.into(), Step::Define { loader, name: "p.B".into() }),
        doing(C::Resources.into(), Step::resource(loader, "p/A.class")),
        doing(C::AddEntry.into(), Step::AddEntry { loader, entry: 0 }),
        doing(C::Redeploy.into(), Step::Rewrite { entry: 0 }),
        doing(C::Close.into(), Step::Dispose { loader }),
        doing(C::Descriptors.into(), Step::Release),
        doing(C::Collect.into(), Step::Collect { loader }),
        doing(C::Races.into(), Step::Race { threads: vec![Ask::new(loader, name()); 2] }),
    ]
}
