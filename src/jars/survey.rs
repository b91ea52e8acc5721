//! Scenarios that between them ask for every class and resource of the jars.

use std::sync::Arc;

use fastrand::Rng;
use foldhash::{HashMap, HashSet};

use super::Jars;
use crate::profile::{Capability, Target};
use crate::scenario::names::{class_file, is_storable, package};
use crate::scenario::{Ask, Loader, Name, Parent, Route, Scenario, Step, Way};

/// The names of one scenario. Each scenario opens the jars and loads the common supertypes again.
const NAMES: usize = 1_500;
/// The first is small, so that a plain fault shows at once.
const FIRST_NAMES: usize = 40;
const RACES: usize = 6;
const RACERS: usize = 4;
const WAYS: [Way; 5] = [Way::Text, Way::Uri, Way::Length, Way::Pieces, Way::NextOnly];

#[derive(Clone)]
enum Question {
    Class(Name),
    Resource(Name),
}

pub struct Survey {
    jars: Arc<Jars>,
    target: Target,
    loaders: Vec<Loader>,
    questions: Vec<Question>,
    seed: u64,
    /// The classes and the resources that are asked for.
    pub asked: [usize; 2],
    /// The names that are not: a file on their way is malformed, too new, too large, there twice, or the JDK's too.
    pub left_out: usize,
}

impl Survey {
    pub fn new(jars: &Arc<Jars>, target: &Target, root: Parent, seed: u64) -> Self {
        let mut loaders = vec![Loader::new(root, jars.path.clone())];
        if !jars.parent_path.is_empty() {
            loaders[0].parent = Parent::Loader(0);
            loaders.insert(
                0,
                Loader { suite: target.has(Capability::Jvm), ..Loader::new(root, jars.parent_path.clone()) },
            );
        }
        let folders: HashSet<_> = jars.all.iter().flat_map(|jar| &jar.folders).map(|folder| &**folder).collect();
        let is_readable = |name: &Name| {
            let is_fit = |&(jar, file): &(u32, u32)| jars.all[jar as usize].resources[file as usize].1.since.is_some();
            is_storable(name) && !folders.contains(&**name) && jars.resources[name].iter().all(is_fit)
        };
        // Neighbours stay together, since they share supertypes and packages.
        let mut order: Vec<_> = jars.all.iter().collect();
        Rng::with_seed(seed).shuffle(&mut order);
        let (mut questions, mut seen, mut loadable) = (Vec::new(), HashSet::default(), HashMap::default());
        for jar in order {
            for (class, _) in jar.classes.iter().filter(|(class, _)| jar.serves(class.release, target.release)) {
                if seen.insert((true, &class.name)) && jars.jdk_class(&class.name).is_none() {
                    let is_fit = is_loadable(jars, &class.name, target.release, &mut loadable, 0);
                    questions.extend(is_fit.then(|| Question::Class(class.name.clone())));
                }
            }
            for (file, _) in jar.resources.iter().filter(|(file, _)| jar.serves(file.release, target.release)) {
                if target.has(Capability::Resources) && seen.insert((false, &file.name)) && is_readable(&file.name) {
                    questions.push(Question::Resource(file.name.clone()));
                }
            }
        }
        let classes = questions.iter().filter(|question| matches!(question, Question::Class(_))).count();
        let (asked, left_out) = ([classes, questions.len() - classes], seen.len() - questions.len());
        Self { jars: Arc::clone(jars), target: target.clone(), loaders, questions, seed, asked, left_out }
    }

    pub fn len(&self) -> usize {
        usize::from(!self.questions.is_empty()) + self.questions.len().saturating_sub(FIRST_NAMES).div_ceil(NAMES)
    }

    pub fn scenarios(self) -> impl Iterator<Item = Scenario> + Send {
        (0..self.len()).map(move |number| self.scenario(number))
    }

    fn scenario(&self, number: usize) -> Scenario {
        let end_of = |number: usize| self.questions.len().min(FIRST_NAMES + number * NAMES);
        let questions = &self.questions[number.checked_sub(1).map_or(0, end_of)..end_of(number)];
        let (mut random, loader) = (Rng::with_seed(self.seed ^ (number as u64) << 32), self.loaders.len() - 1);
        let mut steps = Vec::new();
        for question in questions {
            match question {
                Question::Class(name) => {
                    let routes = [Route::ForName, Route::Child, Route::Resolve];
                    steps.extend(routes.map(|route| Step::load_by(route, loader, name.clone())));
                    steps.push(Step::Inspect { loader, name: name.clone() });
                    steps.extend((loader > 0 && random.u8(..8) == 0).then(|| Step::load(0, name.clone())));
                    let is_read = self.target.has(Capability::Resources) && random.u8(..64) == 0;
                    steps.extend(is_read.then(|| Step::resource(loader, class_file(name))));
                }
                Question::Resource(name) => steps.push(match WAYS.get(random.usize(..8 * WAYS.len())) {
                    Some(&way) if self.target.has(Capability::JavaApi) => Step::Use { loader, name: name.clone(), way },
                    _ => Step::resource(loader, name.clone()),
                }),
            }
        }
        random.shuffle(&mut steps);
        steps.splice(..0, self.races(questions, loader, &mut random));
        steps.extend((number == 0 && self.target.has(Capability::Collect)).then_some(Step::Collect { loader }));
        Scenario::new(self.loaders.clone(), self.jars.entries(&steps), steps)
    }

    /// Classes of one package, or with one supertype, before any of them is loaded.
    fn races(&self, questions: &[Question], loader: usize, random: &mut Rng) -> Vec<Step> {
        let mut kin = std::collections::BTreeMap::<&str, Vec<&Name>>::new();
        for question in questions.iter().filter(|_| self.target.has(Capability::Races)) {
            if let Question::Class(name) = question {
                let supertypes = self.jars.class(self.jars.copies(name)[0]).0.supertypes();
                let shared = supertypes.map(|each| &**each).filter(|each| !self.jars.copies(each).is_empty());
                shared.chain([package(name)]).for_each(|key| kin.entry(key).or_default().push(name));
            }
        }
        let groups = random.choose_multiple(kin.into_values().filter(|names| names.len() > 1), RACES);
        let race = |names: Vec<&Name>| Step::Race {
            threads: random
                .choose_multiple(names, RACERS)
                .into_iter()
                .map(|name| Ask::new(loader, name.clone()))
                .collect(),
        };
        groups.into_iter().map(race).collect()
    }
}

/// Whether the model can tell what comes of every copy of `name`, and of their supertypes.
fn is_loadable<'a>(
    jars: &'a Jars,
    name: &'a Name,
    release: u16,
    known: &mut HashMap<&'a Name, bool>,
    depth: usize,
) -> bool {
    const MAX_DEPTH: usize = 200;
    if let Some(&answer) = known.get(name) {
        return answer;
    }
    // A cycle ends here.
    known.insert(name, false);
    let answer = depth < MAX_DEPTH
        && jars.copies(name).iter().all(|&place| {
            let (class, file) = jars.class(place);
            !jars.all[place.0 as usize].serves(class.release, release)
                || file.since.is_some_and(|since| since <= release)
                    && class.supertypes().all(|each| is_loadable(jars, each, release, known, depth + 1))
        });
    known.insert(name, answer);
    answer
}
