//! Proptest strategies for the parts of a scenario: names, classes, entries, loader graphs and steps.
//!
//! They draw on the generator that a check uses, and shrink as a finding does. Use them to aim at
//! your own code, or to build a [`Scenario`] of a shape that you choose.
//!
//! ```
//! use loadercheck::scenario::{Entry, EntryKind};
//! use loadercheck::strategy::{self, StagedClasspath};
//! use proptest::prelude::*;
//!
//! let zip64_jar = strategy::class().prop_map(|class| Entry { zip64: true, ..Entry::new(EntryKind::Jar, [class]) });
//!
//! proptest!(ProptestConfig::with_cases(8), |(jar in zip64_jar)| {
//!     let staged = StagedClasspath::new(&[jar])?;
//!     prop_assert!(staged.locations()[0].path.is_file());
//! });
//! ```

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use enumset::EnumSet;
use proptest::prelude::Rng as _;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::choices::Choices;
use super::entries::Entries;
use super::features::Feature;
use super::pool::Pool;
use super::steps::Steps;
use super::strategy::ScenarioTree;
use crate::profile::{Capability, Profile, Target};
use crate::scenario::{Class, Entry, EntryKind, Loader, Name, Parent, Resource, Scenario, Step};
pub use crate::stage::StagedClasspath;

/// Parts suit any subject: they have no loaders of the suite's, no application loader and no HTTP.
static TARGET: LazyLock<Target> = LazyLock::new(|| {
    use Capability as C;
    let lacking = [C::Jvm, C::JavaApi, C::Signers, C::SymbolicLinks, C::ApplicationLoader, C::Http, C::SupertypePause];
    Target::new(lacking.into_iter().fold(Profile::parent_first(), Profile::without))
});
/// The chance, in percent, that one value is drawn with a given feature.
const FEATURE_CHANCE: usize = 30;

/// A binary name that a class file can have, such as `p.A`, `p.A$B`, `p.Größe` or `java.lang.String`.
pub fn class_name() -> impl Strategy<Value = Name> + Clone {
    let draw = |source: &mut Source<'_>| holding(Class::new(source.choices.pick(&source.pool.classes)));
    Part::new(draw, |scenario| Some(only_class(scenario)?.name.clone()))
}

/// A name that a loader may be asked for: a class's, a missing one, or one that no class can have, such as `p..A`.
pub fn requested_name() -> impl Strategy<Value = Name> + Clone {
    let draw = |source: &mut Source<'_>| {
        let name = source.choices.pick(&[&source.pool.classes[..], &source.pool.strangers].concat());
        Scenario::new(vec![Loader::default()], Vec::new(), vec![Step::load(0, name)])
    };
    Part::new(draw, |scenario| Some(scenario.steps.first()?.asks().first()?.name.clone()))
}

/// The path of a file within an entry, such as `p/r.txt` or `100%.txt`.
pub fn resource_name() -> impl Strategy<Value = Name> + Clone {
    let draw = |source: &mut Source<'_>| {
        let resources = vec![Resource { name: source.choices.pick(&source.pool.resources), ..Resource::default() }];
        Scenario::new(Vec::new(), vec![Entry { resources, ..Entry::default() }], Vec::new())
    };
    Part::new(draw, |scenario| Some(scenario.entries.first()?.resources.first()?.name.clone()))
}

/// A class or an interface. About one in ten has a [`Defect`](crate::scenario::Defect).
pub fn class() -> impl Strategy<Value = Class> + Clone {
    let draw = |source: &mut Source<'_>| {
        let position = source.choices.below(source.pool.classes.len());
        holding(source.entries(Feature::Redeploys.into()).class(position))
    };
    Part::new(draw, |scenario| only_class(scenario).cloned())
}

/// A [`class`] with the bytes of its file.
pub fn class_file() -> impl Strategy<Value = (Class, Vec<u8>)> + Clone {
    class().prop_map(|class| {
        let bytes = class.to_bytes();
        (class, bytes)
    })
}

/// An undamaged folder or jar that names no other entry, so that any list of them is a classpath.
pub fn entry() -> impl Strategy<Value = Entry> + Clone {
    let draw = |source: &mut Source<'_>| {
        Scenario::new(Vec::new(), vec![source.entries(Feature::ClassPath.into()).entry(1)], Vec::new())
    };
    Part::new(draw, |scenario| scenario.entries.first().cloned())
}

/// One or more entries whose files shadow each other. Some are damaged, and some name others in `Class-Path`.
pub fn classpath() -> impl Strategy<Value = Vec<Entry>> + Clone {
    let draw = |source: &mut Source<'_>| Scenario::new(Vec::new(), source.entries(EnumSet::new()).all(), Vec::new());
    Part::new(draw, |scenario| (!scenario.entries.is_empty()).then(|| scenario.entries.to_vec()))
}

/// A forest of one or more loaders, whose paths are positions among `entry_count` entries.
pub fn loaders(entry_count: usize) -> impl Strategy<Value = Vec<Loader>> + Clone {
    let draw = move |source: &mut Source<'_>| {
        let mut steps = source.steps(Scenario::new(Vec::new(), vec![Entry::default(); entry_count], Vec::new()));
        steps.add_loaders();
        // The reducer would take all that no step uses away at once.
        let loads = (0..steps.scenario.loaders.len()).map(|loader| Step::load(loader, "p.A"));
        steps.scenario.steps.extend(loads.chain((0..entry_count).map(|entry| Step::Delete { entry })));
        steps.scenario
    };
    Part::new(draw, move |scenario| {
        let fits = scenario.entries.len() == entry_count && !scenario.loaders.is_empty();
        let is_plain = |loader: &Loader| !loader.suite && loader.parent != Parent::Application;
        (fits && scenario.loaders.iter().all(is_plain)).then(|| scenario.loaders.clone())
    })
}

/// Steps on these loaders, mostly about the files in these entries.
///
/// # Panics
/// If none of the loaders is the subject's, or the two do not make a valid scenario.
pub fn steps(loaders: &[Loader], entries: &[Entry]) -> impl Strategy<Value = Vec<Step>> + Clone + use<> {
    let setting = Scenario::new(loaders.to_vec(), entries.to_vec(), Vec::new());
    assert!(loaders.iter().any(|loader| !loader.suite), "steps need one of the subject's loaders");
    if let Err((_, cause)) = setting.validate() {
        panic!("the loaders and entries do not fit: {cause}");
    }
    let counts = (loaders.len(), entries.len());
    let draw = move |source: &mut Source<'_>| {
        source.pool.prefer_names_of(&setting, &mut source.choices);
        let mut steps = source.steps(setting.clone());
        // A redeployment would otherwise add a loader.
        steps.features.remove(Feature::Redeploys);
        steps.add_steps();
        // Only the steps shrink, so empty stand-ins will do for the rest.
        Scenario::new(vec![Loader::default(); counts.0], vec![Entry::default(); counts.1], steps.scenario.steps)
    };
    Part::new(draw, move |scenario| {
        ((scenario.loaders.len(), scenario.entries.len()) == counts).then(|| scenario.steps.clone())
    })
}

/// [`loaders`] over `entries`, and [`steps`] on them.
///
/// The three shrink one after another, and less far than those of `any::<Scenario>()`, which shrink together.
pub fn scenario(entries: impl Strategy<Value = Vec<Entry>>) -> impl Strategy<Value = Scenario> {
    entries.prop_flat_map(|entries| {
        loaders(entries.len()).prop_flat_map(move |loaders| {
            let entries = Arc::new(entries.clone());
            steps(&loaders, &entries).prop_map(move |steps| Scenario {
                loaders: loaders.clone(),
                entries: Arc::clone(&entries),
                steps,
            })
        })
    })
}

fn holding(class: Class) -> Scenario {
    Scenario::new(Vec::new(), vec![Entry::new(EntryKind::Folder, [class])], Vec::new())
}

fn only_class(scenario: &Scenario) -> Option<&Class> {
    scenario.entries.first()?.classes.first()
}

/// What one value is drawn from.
struct Source<'d> {
    choices: Choices<'d>,
    features: EnumSet<Feature>,
    pool: Pool,
}

impl<'d> Source<'d> {
    fn new(mut choices: Choices<'d>) -> Self {
        let available = Feature::available(&TARGET) - (Feature::Many | Feature::Huge | Feature::DamagedFiles);
        let features = available.iter().filter(|_| choices.percent(FEATURE_CHANCE)).collect();
        Self { pool: Pool::new(&mut choices, features, &TARGET), choices, features }
    }

    fn entries(&mut self, without: EnumSet<Feature>) -> Entries<'_, 'd> {
        Entries { choices: &mut self.choices, features: self.features - without, pool: &self.pool, target: &TARGET }
    }

    fn steps(&mut self, scenario: Scenario) -> Steps<'_, 'd> {
        Steps { choices: &mut self.choices, features: self.features, pool: &self.pool, target: &TARGET, scenario }
    }
}

type Draw = Arc<dyn Fn(&mut Source<'_>) -> Scenario + Send + Sync>;
/// Takes the part out of its scenario. `None` if shrinking has removed it, or changed what it relies on.
type Extract<T> = Arc<dyn Fn(&Scenario) -> Option<T> + Send + Sync>;

/// A part, kept in a scenario of its own so that the suite's reducer can shrink it.
#[derive(Clone)]
struct Part<T> {
    draw: Draw,
    extract: Extract<T>,
}

impl<T> Part<T> {
    fn new(
        draw: impl Fn(&mut Source<'_>) -> Scenario + Send + Sync + 'static,
        extract: impl Fn(&Scenario) -> Option<T> + Send + Sync + 'static,
    ) -> Self {
        Self { draw: Arc::new(draw), extract: Arc::new(extract) }
    }
}

impl<T> Debug for Part<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Part<{}>", std::any::type_name::<T>())
    }
}

impl<T: Debug + PartialEq + 'static> Strategy for Part<T> {
    type Tree = PartTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let scenario = (self.draw)(&mut Source::new(Choices::seeded(&[runner.rng().next_u64()])));
        let extract = Arc::clone(&self.extract);
        let changes_part = move |best: &Scenario, proposal: &Scenario| {
            extract(proposal).is_some_and(|part| Some(part) != extract(best))
        };
        Ok(PartTree { tree: ScenarioTree::new(scenario, changes_part), extract: Arc::clone(&self.extract) })
    }
}

struct PartTree<T> {
    tree: ScenarioTree,
    extract: Extract<T>,
}

impl<T: Debug> ValueTree for PartTree<T> {
    type Value = T;

    fn current(&self) -> T {
        (self.extract)(&self.tree.current()).expect("only scenarios that have the part are tried")
    }

    fn simplify(&mut self) -> bool {
        self.tree.simplify()
    }

    fn complicate(&mut self) -> bool {
        self.tree.complicate()
    }
}
