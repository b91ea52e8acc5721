//! The state that a history builds up: paths, definitions, initiators, packages and constraints.

use enumset::EnumSet;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::builtin::{Builtin, builtin};
use super::layout::{Candidate, Layout, facts_where, shape_facts};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::jars::Jar;
use crate::profile::Target;
use crate::rules::{ExpectedClass, Fact};
use crate::scenario::names::{Element, array_element};
use crate::scenario::{Class, Code, EntryKind, Name, Scenario};
use crate::stage::FileId;

/// A position in [`Model::defs`].
pub type DefId = usize;

/// A class, or the errors that are allowed in its place.
pub type Outcome = Result<DefId, EnumSet<ErrorKind>>;

pub const NOT_FOUND: Outcome = Err(enumset::enum_set!(ErrorKind::NotFound));

/// A class that exists at run time.
#[derive(Clone, Debug)]
pub struct Def<'a> {
    pub name: &'a str,
    pub definer: Definer,
    pub file: Option<FileId>,
    pub class: Option<&'a Class>,
    pub builtin: Option<Builtin>,
    /// Its declared supertypes; for an array, its element.
    pub supers: Vec<DefId>,
    /// It was defined by a `define` step, behind its loader's back.
    pub injected: bool,
    /// The id that the adapter gave it, and the step that first showed it.
    pub seen: Option<(u32, usize)>,
    pub count: u32,
    /// How the one class reference in its code was resolved.
    pub resolved: Option<Outcome>,
}

impl<'a> Def<'a> {
    pub fn new(name: &'a str, definer: Definer) -> Self {
        Self {
            name,
            definer,
            file: None,
            class: None,
            builtin: None,
            supers: Vec::new(),
            injected: false,
            seen: None,
            count: 0,
            resolved: None,
        }
    }
}

/// An entry on a loader's path.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub entry: usize,
    pub generation: usize,
    pub empty: bool,
    /// How often the path reaches it.
    pub times: usize,
    pub facts: EnumSet<Fact>,
}

/// A loader, once it has been built.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub built: bool,
    /// With `Class-Path` followed.
    pub slots: Vec<Slot>,
    /// An entry has changed under it: what it reads from now on is anyone's guess.
    pub stale: bool,
    pub closed: bool,
}

/// What one loader has to do with one name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binding {
    /// The class that the VM has recorded, as defined or initiated by this loader.
    pub recorded: Option<DefId>,
    /// Its last answer. A loader that delegates with `Class.forName` has it recorded too.
    pub answered: Option<Outcome>,
    /// A step has asked this very loader.
    pub asked: bool,
}

/// What is known of the step that is being worked out.
#[derive(Clone, Debug, Default)]
pub struct Walk<'a> {
    pub facts: EnumSet<Fact>,
    /// Why sound loaders may differ here. With any reason, the outcome is not compared.
    pub unsure: EnumSet<Unjudged>,
    pub reaches_subject: bool,
    pub touched: Vec<(usize, &'a str)>,
    pub defining: SmallVec<[(usize, &'a str); 2]>,
    pub new_packages: SmallVec<[(usize, &'a str); 2]>,
    pub depth: usize,
}

impl Walk<'_> {
    pub fn touched_names(&self) -> Vec<(usize, Name)> {
        self.touched.iter().map(|&(node, name)| (node, name.into())).collect()
    }

    /// Whether a sound loader may never return.
    pub fn may_stall(&self) -> bool {
        !self.unsure.is_disjoint(Unjudged::TooDeep | Unjudged::RaceMayStall)
    }
}

/// What sound loaders with the subject's profile would have done so far.
#[derive(Clone, Debug)]
pub struct Model<'a> {
    pub scenario: &'a Scenario,
    pub target: &'a Target,
    pub layout: &'a Layout<'a>,
    pub nodes: Vec<Node>,
    pub defs: Vec<Def<'a>>,
    pub bindings: HashMap<(usize, &'a str), Binding>,
    /// Classes that no loader of the scenario records: the JDK's, and arrays by their element.
    pub shared: HashMap<(&'a str, Option<DefId>), DefId>,
    /// The entry whose manifest each package has; `None` if sound loaders may differ.
    pub packages: HashMap<(usize, &'a str), Option<usize>>,
    /// Two loaders that must agree on a name (JVMS 5.3.4).
    pub constraints: HashMap<&'a str, [usize; 2]>,
    /// Names that a failed load may or may not have loaded.
    pub doubtful: HashSet<&'a str>,
    /// Names whose state is no longer known.
    pub tainted: HashSet<&'a str>,
    pub generations: Vec<usize>,
    pub deleted: Vec<bool>,
    /// The subject defines classes through loaders of its own, whose records cannot be seen.
    pub facade: bool,
    /// Something was read through a URL, which the JDK may have cached.
    pub urls_opened: bool,
    /// Such a cache may now be out of date.
    pub urls_stale: bool,
    /// A lookup has taken a way on which the JDK may keep a jar open.
    pub jar_left_cached: bool,
    pub walk: Walk<'a>,
}

impl<'a> Model<'a> {
    pub fn new(scenario: &'a Scenario, layout: &'a Layout<'a>, target: &'a Target, facade: bool) -> Self {
        Self {
            scenario,
            target,
            layout,
            nodes: scenario.loaders.iter().map(|_| Node::default()).collect(),
            defs: Vec::with_capacity(scenario.steps.len() / 2),
            bindings: HashMap::with_capacity_and_hasher(scenario.steps.len() * 2, <_>::default()),
            shared: HashMap::default(),
            packages: HashMap::default(),
            constraints: HashMap::default(),
            doubtful: HashSet::default(),
            tainted: HashSet::default(),
            generations: vec![0; scenario.entries.len()],
            deleted: vec![false; scenario.entries.len()],
            facade,
            urls_opened: false,
            urls_stale: false,
            jar_left_cached: false,
            walk: Walk::default(),
        }
    }

    pub fn note(&mut self, fact: Fact) {
        self.walk.facts.insert(fact);
    }

    pub fn note_if(&mut self, holds: bool, fact: Fact) {
        if holds {
            self.note(fact);
        }
    }

    pub fn unsure(&mut self, reason: Unjudged) {
        self.walk.unsure.insert(reason);
    }

    pub fn unsure_if(&mut self, holds: bool, reason: Unjudged) {
        if holds {
            self.unsure(reason);
        }
    }

    /// The class of this name that is there without the scenario. For real jars, the JDK has been asked.
    pub fn builtin(&self, name: &str) -> Option<Builtin> {
        let Some(jars) = self.target.jars.as_ref().filter(|_| self.layout.is_real()) else { return builtin(name) };
        jars.jdk_class(name).map(|(definer, interface)| Builtin { definer, interface, is_final: false })
    }

    pub fn real_jar(&self, entry: usize) -> Option<&'a Jar> {
        self.target.jars.as_ref()?.of(&self.layout.entries[entry])
    }

    pub fn seals(&self, entry: usize, package: &str) -> bool {
        self.real_jar(entry)
            .map_or_else(|| self.layout.entries[entry].manifest.seals(package), |jar| jar.seals(package))
    }

    pub fn is_subject(&self, node: usize) -> bool {
        !self.scenario.loaders[node].suite
    }

    pub fn binding(&self, node: usize, name: &'a str) -> Binding {
        self.bindings.get(&(node, name)).copied().unwrap_or_default()
    }

    pub fn binding_mut(&mut self, node: usize, name: &'a str) -> &mut Binding {
        self.bindings.entry((node, name)).or_default()
    }

    /// The class of this name that `node` has itself defined.
    pub fn defined(&self, node: usize, name: &'a str) -> Option<DefId> {
        self.own_class(node, self.binding(node, name))
    }

    /// The class of a binding of `node`'s, if it has defined it itself.
    pub fn own_class(&self, node: usize, binding: Binding) -> Option<DefId> {
        binding.recorded.filter(|&def| self.defs[def].definer == Definer::Loader(node))
    }

    pub fn add(&mut self, def: Def<'a>) -> DefId {
        self.defs.push(def);
        self.defs.len() - 1
    }

    /// Builds a loader and all that it needs, as adapters do on first use.
    pub fn build(&mut self, node: usize) {
        if !std::mem::replace(&mut self.nodes[node].built, true) {
            let loader = &self.scenario.loaders[node];
            loader.path.iter().for_each(|&entry| self.append(node, entry, EnumSet::new()));
            loader.needs().for_each(|needed| self.build(needed));
        }
    }

    /// Puts an entry at the end of a path, followed depth-first by what its manifest lists.
    pub fn append(&mut self, node: usize, entry: usize, how: EnumSet<Fact>) {
        let mut pending = vec![(entry, how)];
        while let Some((entry, how)) = pending.pop() {
            let slots = &mut self.nodes[node].slots;
            if let Some(known) = slots.iter_mut().find(|slot| slot.entry == entry) {
                known.times += 1;
                continue;
            }
            let (content, generation, deleted) =
                (&self.layout.entries[entry], self.generations[entry], self.deleted[entry]);
            let changes = facts_where([(deleted, Fact::MissingEntry), (deleted || generation > 0, Fact::Redeployed)]);
            let empty = deleted || content.damage.is_some();
            slots.push(Slot { entry, generation, empty, times: 1, facts: how | changes | shape_facts(content) });
            if !empty {
                pending.extend(content.manifest.class_path.iter().rev().map(|&listed| (listed, how | Fact::ClassPath)));
            }
        }
    }

    /// The file among `candidates` that `slot` serves.
    fn served(&self, slot: &Slot, candidates: &[Candidate], name: &str) -> Option<Candidate> {
        let first = candidates.partition_point(|file| file.entry < slot.entry);
        let here = candidates[first..].iter().take_while(|file| file.entry == slot.entry && !slot.empty);
        let applies = |release| {
            let entry = &self.layout.entries[slot.entry];
            let versioned = entry.kind == EntryKind::Jar && entry.manifest.multi_release;
            versioned && !name.starts_with("META-INF/") && (9..=self.target.release).contains(&release)
        };
        let present = here.filter(|file| (!file.late || slot.generation > 0) && file.release.is_none_or(applies));
        present.max_by_key(|file| file.release).copied()
    }

    /// Every copy of `name` on a loader's own path, in order.
    pub fn copies<'s>(
        &'s self,
        node: usize,
        candidates: &'s [Candidate],
        name: &'s str,
    ) -> impl Iterator<Item = (Slot, Candidate)> + 's {
        self.nodes[node].slots.iter().filter_map(move |slot| Some((*slot, self.served(slot, candidates, name)?)))
    }

    pub fn holds_class(&self, node: usize, name: &str) -> bool {
        self.copies(node, self.layout.class_candidates(name), name).next().is_some()
    }

    /// Whether an ancestor of `node` has `name` on its own path.
    pub fn is_held_above(&self, node: usize, candidates: &[Candidate], name: &str) -> bool {
        self.scenario.chain(node).skip(1).any(|ancestor| self.copies(ancestor, candidates, name).next().is_some())
    }

    /// Notes what a loader has to cope with when it reads its own path for `name`.
    pub fn note_path(&mut self, node: usize, candidates: &[Candidate], name: &str) {
        self.unsure_if(self.nodes[node].stale, Unjudged::ChangedEntry);
        self.unsure_if(self.nodes[node].closed, Unjudged::ClosedLoader);
        let before_9 = candidates.iter().any(|file| file.release.is_some_and(|release| release < 9));
        self.unsure_if(before_9, Unjudged::ReleaseBefore9);
        if !self.is_subject(node) {
            return;
        }
        let broken = Fact::MissingEntry | Fact::CorruptEntry;
        let mut facts = self.nodes[node].slots.iter().fold(EnumSet::new(), |all, slot| all | slot.facts & broken);
        for (position, (slot, file)) in self.copies(node, candidates, name).enumerate() {
            let versioned = candidates.iter().any(|other| other.entry == slot.entry && other.release.is_some());
            facts |= match position {
                0 => {
                    slot.facts
                        | Fact::Own
                        | facts_where([
                            (versioned, Fact::MultiRelease),
                            (file.padding > 0, Fact::Large),
                            (file.empty, Fact::EmptyFile),
                        ])
                }
                _ => Fact::SeveralCopies.into(),
            };
        }
        self.walk.facts |= facts;
    }

    /// Whether a loader that `node` relies on, if only for `Object`, may have stopped working.
    pub fn leans_on_closed(&self, node: usize) -> bool {
        self.scenario.chain(node).any(|each| self.nodes[each].closed && self.is_subject(each))
    }

    /// Gives up on the packages that this step defined, the names that it touched, and all that they could have led to.
    pub fn taint_touched(&mut self) {
        self.packages.extend(self.walk.new_packages.iter().map(|&key| (key, None)));
        let names = self.walk.touched.iter().map(|&(_, name)| name).collect();
        self.taint(names);
    }

    /// Once the state changes, it matters whether a failed load left a class behind.
    pub fn taint_doubtful(&mut self) {
        let names = self.doubtful.drain().collect();
        self.taint(names);
    }

    /// Real classes share their supertypes, so doubt must stop at the JDK's and at those that have been seen.
    fn is_settled(&self, name: &'a str) -> bool {
        let is_seen = |node| self.defined(node, name).is_some_and(|def| self.defs[def].seen.is_some());
        let has_one_copy = self.layout.class_candidates(name).len() == 1;
        self.layout.is_real()
            && (self.layout.class_candidates(name).is_empty() || has_one_copy && (0..self.nodes.len()).any(is_seen))
    }

    fn taint(&mut self, mut pending: Vec<&'a str>) {
        while let Some(name) = pending.pop() {
            if self.is_settled(name) || !self.tainted.insert(name) {
                continue;
            }
            if let Some(Element::Class(element)) = array_element(name) {
                pending.push(element);
            }
            for file in self.layout.class_candidates(name) {
                let class = self.layout.class(file.entry, file.file);
                pending.extend(class.supertypes().map(|name| &**name));
                match &class.code {
                    Some(Code::Refer(name) | Code::Call(name) | Code::Offer(name)) => pending.push(name),
                    Some(Code::Pass { to, of }) => pending.extend([&**to, &**of]),
                    Some(Code::Count | Code::Fail) | None => {}
                }
            }
        }
    }

    /// A real class can have thousands of paths to its supertypes, so it is given with the nearest alone.
    pub fn expected(&self, def: DefId) -> ExpectedClass {
        self.expected_within(def, if self.layout.is_real() { 1 } else { usize::MAX })
    }

    fn expected_within(&self, def: DefId, depth: usize) -> ExpectedClass {
        let Def { name, definer, file, supers, seen, .. } = &self.defs[def];
        let ours =
            supers.iter().filter(|&&each| !matches!(self.defs[each].definer, Definer::Bootstrap | Definer::Platform));
        ExpectedClass {
            name: (*name).into(),
            definer: *definer,
            file: *file,
            first_seen: seen.map(|(_, step)| step),
            supers: ours.filter(|_| depth > 0).map(|&each| self.expected_within(each, depth - 1)).collect(),
        }
    }
}
