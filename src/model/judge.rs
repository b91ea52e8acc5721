//! Walks a history beside the model and makes a case of each observation that can be compared.

use enumset::EnumSet;
use percent_encoding::percent_decode_str;

use super::builtin::{application_resource, builtin};
use super::case::{Aspect, Case, Deviation, Fact, Symptom};
use super::execute::Return;
use super::expected::{Copy, Expected};
use super::identity::{Pairing, compare_thrown};
use super::layout::{Layout, facts_where};
use super::predict::{Prediction, Then};
use super::resources::compare_copies;
use super::words::Words;
use super::world::{NOT_FOUND, Outcome, World};
use crate::history::{Answer, ClassInfo, Content, Definer, History, Lookup, Loss, Moment, Observation, Origin};
use crate::profile::{Capability, Target};
use crate::scenario::names::{Element, array_element, package};
use crate::scenario::{Manifest, Parent, Scenario, Step};
use crate::stage::{FileId, Staged};

/// The cases of `history`. `layout` indexes the scenario's entries, and `staged` identifies their files.
pub fn cases(
    scenario: &Scenario,
    layout: &Layout<'_>,
    staged: &Staged,
    target: &Target,
    history: &History,
) -> Vec<Case> {
    let definers =
        || history.observations.iter().flat_map(|seen| &seen.loads).filter_map(class_of).map(|info| info.definer);
    let facade = definers().any(|definer| matches!(definer, Definer::Other(_)));
    let null_parent = scenario.loaders.iter().any(|loader| !loader.suite && loader.parent == Parent::Null);
    let mut judge = Judge {
        world: World::new(scenario, layout, target, facade),
        words: Words { scenario, staged },
        pairing: Pairing::new(staged.salt),
        defines_itself: definers().any(|definer| matches!(definer, Definer::Loader(node) if scenario.loaders.get(node).is_some_and(|loader| !loader.suite))),
        excused: EnumSet::<Fact>::all().iter().filter(|fact| fact.needs().is_some_and(|needed| !target.has(needed))).collect(),
        context: layout.facts | facts_where([(null_parent && target.has(Capability::ApplicationLoader), Fact::NullParent)]),
        past: EnumSet::new(),
        first_name: None,
        several_names: false,
        step: 0,
        cases: Vec::with_capacity(scenario.steps.len() * 2),
    };
    judge.history(scenario, history);
    judge.cases
}

fn class_of(answer: &Answer) -> Option<&ClassInfo> {
    if let Answer::Class(info) = answer { Some(info) } else { None }
}

struct Judge<'a> {
    world: World<'a>,
    words: Words<'a>,
    pairing: Pairing,
    /// The subject's loaders were seen to define classes themselves, so they have a module.
    defines_itself: bool,
    /// Facts that need a capability which the subject lacks.
    excused: EnumSet<Fact>,
    /// Whatever in the scenario so far could cause a deviation, though the step does not meet it.
    context: EnumSet<Fact>,
    /// What earlier steps make true of every later one.
    past: EnumSet<Fact>,
    first_name: Option<&'a str>,
    several_names: bool,
    step: usize,
    cases: Vec<Case>,
}

impl<'a> Judge<'a> {
    fn history(&mut self, scenario: &'a Scenario, history: &History) {
        for (step, seen) in scenario.steps.iter().zip(&history.observations) {
            self.world.begin(step);
            if !seen.unsupported {
                self.observation(step, seen);
            }
            // The adapter has no loader to go on with, or could not move a file that the model has.
            if seen.refused.is_some() || seen.unsupported && matches!(step, Step::Rewrite { .. } | Step::Delete { .. })
            {
                break;
            }
            self.step += 1;
        }
        self.step = history.observations.len();
        let ran = scenario.steps.get(self.step).filter(|_| history.loss.is_some());
        self.world.begin(ran.unwrap_or(&Step::Release));
        if let Some(step) = ran {
            self.world.predict(step);
        }
        if !self.world.walk.may_stall
            && (history.loss.is_some() || history.observations.iter().any(|seen| !seen.unsupported))
        {
            let crash = if let Some(Loss::Crash(how)) = &history.loss { Some(how) } else { None };
            self.require(Aspect::Termination, history.loss != Some(Loss::Hang), "the call returns", || {
                "it never did".into()
            });
            self.require(Aspect::Survival, crash.is_none(), "the subject stays alive", || {
                crash.cloned().unwrap_or_default()
            });
        }
    }

    fn observation(&mut self, step: &'a Step, seen: &Observation) {
        let Prediction { loads, then } = self.world.predict(step);
        self.note_past(step);
        let may_refuse = !self.world.target.has(Capability::BrokenEntries) && self.world.deleted.contains(&true);
        let walk = &mut self.world.walk;
        walk.unsure |= !(walk.facts | self.context).is_disjoint(self.excused)
            || walk.facts.contains(Fact::Module) && !self.defines_itself;
        // A loader that cannot be built over a missing entry may also refuse one that a step deleted.
        walk.unsure |= seen.refused.is_some() && may_refuse;
        // The adapter could not run the code that the model has.
        walk.unsure |= matches!(then, Then::Returns(_)) && seen.returned.is_none();
        // A pause point that was never reached has tested nothing.
        let unforced = matches!(step, Step::Race { threads } if threads.iter().any(|ask| ask.pause.is_some()))
            && !seen.events.iter().any(|event| event.1 == Moment::Paused);
        let first_case = self.cases.len();
        if self.world.walk.reaches_subject || seen.refused.is_some() {
            self.threads(step, seen);
            if !self.world.walk.unsure && !self.answers_from_outside(seen) {
                self.outcomes(step, &loads, then, seen);
            }
        }
        if unforced {
            let deviations: Vec<_> = self.cases.drain(first_case..).filter(|case| case.deviation.is_some()).collect();
            self.cases.extend(deviations);
        }
        let astray = |case: &Case| {
            case.deviation.is_some() && (Aspect::CLASSES | Aspect::Definition | Aspect::Statics).contains(case.aspect)
        };
        if self.world.walk.unsure && !matches!(step, Step::FindLoaded { .. })
            || self.cases[first_case..].iter().any(astray)
        {
            self.world.taint_touched();
        }
        let lasting = Fact::Interrupted | Fact::RaceForOne | Fact::RaceForSeveral | Fact::AddedEntry | Fact::Constraint;
        self.context |= self.world.walk.facts & lasting;
        let failed = loads
            .iter()
            .any(|outcome| outcome.is_err_and(|errors| !errors.contains(crate::history::ErrorKind::NotFound)));
        self.past |=
            facts_where([(failed, Fact::AfterFailure), (matches!(step, Step::Dispose { .. }), Fact::OtherClosed)]);
    }

    fn note_past(&mut self, step: &'a Step) {
        if let Step::Load { name, .. }
        | Step::Inspect { name, .. }
        | Step::Run { name, .. }
        | Step::Resource { name, .. } = step
        {
            self.several_names |= *self.first_name.get_or_insert(name) != &**name;
        }
        self.world.walk.facts |= self.past | facts_where([(self.several_names, Fact::AfterUnrelated)]);
    }

    /// Whether the class is one that the JDK or the subject's own classpath has, unknown to the model.
    fn answers_from_outside(&mut self, seen: &Observation) -> bool {
        let outside = seen.loads.iter().chain(&seen.returned).filter_map(class_of).any(|info| {
            let name = match array_element(&info.name) {
                Some(Element::Class(element)) => element,
                Some(Element::Primitive) => return false,
                None => &info.name,
            };
            let from_runtime = matches!(info.definer, Definer::Bootstrap | Definer::Platform | Definer::Application);
            let asked = self.world.walk.touched.iter().any(|&(_, asked)| asked == name);
            from_runtime && asked && builtin(name).is_none() && self.world.layout.class_candidates(name).is_empty()
        });
        self.world.walk.unsure |= outside;
        outside
    }

    /// What holds of a call whatever its result.
    fn threads(&mut self, step: &Step, seen: &Observation) {
        let on_jvm = self.world.target.has(Capability::Jvm);
        let stuck = || {
            seen.stuck
                .iter()
                .map(|each| format!("{} waits for {}, held by {}", each.thread, each.lock, each.owner))
                .collect::<Vec<_>>()
                .join("; ")
        };
        if on_jvm && matches!(step, Step::Load { .. } | Step::Resource { .. } | Step::Race { .. }) {
            self.require(Aspect::ContextLoader, !seen.context_changed, "the context loader is as it was", || {
                "it was changed".into()
            });
        }
        if self.world.walk.facts.contains(Fact::Interrupted) {
            self.require(Aspect::InterruptFlag, !seen.interrupt_lost, "the thread is still interrupted", || {
                "the flag was cleared".into()
            });
        }
        match step {
            Step::Race { .. } if !self.world.walk.may_stall => {
                self.require(Aspect::Deadlock, seen.stuck.is_empty(), "every thread ends", stuck)
            }
            // A parent or a redirect could lead to the monitor of some loader that is serial.
            Step::Load { loader, monitor_held: true, .. }
                if self.world.is_subject(*loader) && self.world.target.has(Capability::Parallel) =>
            {
                self.require(
                    Aspect::Monitor,
                    seen.stuck.is_empty(),
                    "the load ends while another thread holds the loader's monitor",
                    stuck,
                );
            }
            _ => {}
        }
    }

    fn outcomes(&mut self, step: &Step, loads: &[Outcome], then: Then, seen: &Observation) {
        if let Some(thrown) = &seen.refused {
            let (expected, observed) = (Expected::That("the loader takes its path"), self.words.thrown(thrown));
            return self.deviate(Aspect::Class, Symptom::Threw, expected, observed, None);
        }
        let mut sound = true;
        for (position, (&due, answer)) in loads.iter().zip(&seen.loads).enumerate() {
            let name = match step {
                Step::Load { name, .. } => name.clone(),
                _ => step.asks().swap_remove(position).name,
            };
            sound &= self.class(Aspect::Class, position, Some(&name), due, answer);
        }
        let counts = |outcome: &Outcome| {
            outcome.is_ok_and(|def| self.world.defs[def].class.is_some_and(|class| class.code.is_some()))
        };
        if self.world.target.has(Capability::Jvm) && (seen.initialised || loads.iter().any(counts)) {
            self.require(Aspect::Laziness, !seen.initialised, "no initialiser runs", || "one ran".into());
        }
        if let (Step::Release, Some(open)) = (step, &seen.open) {
            let files = open.iter().map(|path| self.words.local(path)).collect::<Vec<_>>().join(", ");
            self.require(Aspect::Descriptors, open.is_empty(), "no file stays open", || format!("still open: {files}"));
        }
        if let (Step::Collect { .. }, Some(collected)) = (step, seen.collected) {
            self.require(Aspect::Collection, collected, "the loader is freed", || "something still holds it".into());
        }
        if sound {
            self.then(step, then, seen);
        }
    }

    fn then(&mut self, step: &Step, then: Then, seen: &Observation) -> Option<()> {
        match then {
            Then::Nothing => {}
            Then::Origin { source, package } => {
                self.origin(source, package, class_of(seen.loads.first()?)?, seen.origin.as_deref()?)
            }
            Then::Returns(due) => self.returned(due, seen.returned.as_ref()?),
            Then::Assignable(due) => {
                let observed = seen.assignable?;
                self.compare(Aspect::Cast, (observed != due).then_some(Symptom::Wrong), |_| {
                    (Expected::Assignable(due), Words::cast(observed))
                });
            }
            Then::Record { class, or_null } => match (class, seen.loads.first()?) {
                (_, Answer::Null) if or_null => self.hold(Aspect::Record),
                (Some(def), answer) => _ = self.class(Aspect::Record, 0, None, Ok(def), answer),
                (None, answer) => self.deviate(
                    Aspect::Record,
                    Symptom::Phantom,
                    Expected::Nothing,
                    self.words.answer(answer),
                    Some((0, answer)),
                ),
            },
            Then::Defines(due) => _ = self.class(Aspect::Definition, 0, None, due, seen.loads.first()?),
            Then::Copies(files) => {
                if let Step::Resource { name, .. } = step {
                    self.lookup(name, &files, seen.lookup.as_deref()?);
                }
            }
        }
        Some(())
    }

    fn class(&mut self, aspect: Aspect, position: usize, name: Option<&str>, due: Outcome, answer: &Answer) -> bool {
        let Some(symptom) = self.pairing.compare(&mut self.world, self.step, name, due, answer) else {
            self.hold(aspect);
            return true;
        };
        let expected = due.map_or_else(Expected::Throws, |def| Expected::Class(self.world.expected(def)));
        let another = if symptom == Symptom::WrongIdentity { "another class: " } else { "" };
        self.world.note_if(due == NOT_FOUND, Fact::Miss);
        self.deviate(
            aspect,
            symptom,
            expected,
            format!("{another}{}", self.words.answer(answer)),
            Some((position, answer)),
        );
        false
    }

    fn returned(&mut self, due: Return, answer: &Answer) {
        let words = self.words;
        match (due, answer) {
            (Return::Class(due), _) => _ = self.class(Aspect::Resolution, 0, None, due, answer),
            (Return::Count(due), Answer::Count(count)) => {
                let symptom = (*count != due).then_some(if *count > due { Symptom::TooHigh } else { Symptom::TooLow });
                self.compare(Aspect::Statics, symptom, |_| (Expected::Count(due), words.answer(answer)));
            }
            (Return::Count(due), _) => {
                self.deviate(Aspect::Resolution, Symptom::Threw, Expected::Count(due), words.answer(answer), None)
            }
            (Return::Void(due), _) => {
                let symptom = match answer {
                    Answer::Threw(thrown) => compare_thrown(due.err().unwrap_or_default(), thrown),
                    _ => due.is_err().then_some(Symptom::Accepted),
                };
                let observed = || if *answer == Answer::Null { "no error".into() } else { words.answer(answer) };
                self.compare(Aspect::Resolution, symptom, |_| {
                    (due.map_or_else(Expected::Throws, |()| Expected::Nothing), observed())
                });
            }
        }
    }

    fn origin(&mut self, source: usize, manifest_of: Option<usize>, class: &ClassInfo, origin: &Origin) {
        let target = self.world.target;
        if let Some(entry) = manifest_of.filter(|_| target.has(Capability::PackageAttributes)) {
            let (manifest, package) = (&self.world.layout.entries[entry].manifest, package(&class.name));
            let attributes = Manifest::PACKAGE_KEYS.map(|key| manifest.value(entry, key, Some(package)));
            let sealed = manifest.seals(package);
            let wrong = attributes != origin.attributes || sealed != origin.sealed;
            if wrong || *manifest != Manifest::default() {
                let detail =
                    |_: &Self| (Expected::Package { attributes: Box::new(attributes), sealed }, Words::package(origin));
                self.compare(Aspect::Package, wrong.then_some(Symptom::Wrong), detail);
            }
        }
        if target.has(Capability::CodeSource) {
            let location = &self.words.staged.locations[source];
            let due = percent_decode_str(&location.url).decode_utf8_lossy();
            let spellings =
                origin.code_source.iter().flat_map(|url| [url.into(), percent_decode_str(url).decode_utf8_lossy()]);
            let right = spellings.into_iter().any(|spelling| bare_location(&spelling) == bare_location(&due));
            self.compare(Aspect::CodeSource, (!right).then_some(Symptom::Wrong), |judge| {
                (Expected::CodeSource(source), judge.words.code_source(origin))
            });
        }
    }

    /// A method that goes wrong just as `getResource` does is not counted again.
    fn lookup(&mut self, name: &str, files: &[Option<FileId>], lookup: &Lookup) {
        let staged = self.words.staged;
        let digest = |file: Option<FileId>| file.map(|id| staged.digest(id)).or_else(|| application_resource(name));
        let all: Vec<_> = files.iter().filter_map(|&file| Some(Copy { file, digest: digest(file)? })).collect();
        let first = &all[..all.len().min(1)];
        let known = |digest| staged.file_with(digest).is_some() || application_resource(name) == Some(digest);
        let url_is_wrong = compare_copies(first, &lookup.url, known).is_some();
        let kind = |contents: &[Content]| {
            contents.first().map(|content| if let Content::Bytes(digest) = content { Some(*digest) } else { None })
        };
        for (aspect, due, observed) in [
            (Aspect::Url, first, &lookup.url),
            (Aspect::Stream, first, &lookup.stream),
            (Aspect::List, &all[..], &lookup.list),
        ] {
            if aspect == Aspect::Url || !url_is_wrong || kind(observed) != kind(&lookup.url) {
                let detail = |judge: &Self| (Expected::Copies(due.to_vec()), judge.words.contents(observed));
                self.compare(aspect, compare_copies(due, observed, known), detail);
            }
        }
    }

    fn require(&mut self, aspect: Aspect, holds: bool, expected: &'static str, observed: impl FnOnce() -> String) {
        self.compare(aspect, (!holds).then_some(Symptom::Wrong), |_| (Expected::That(expected), observed()));
    }

    fn compare(&mut self, aspect: Aspect, symptom: Option<Symptom>, detail: impl FnOnce(&Self) -> (Expected, String)) {
        match symptom {
            None => self.hold(aspect),
            Some(symptom) => {
                let (expected, observed) = detail(self);
                self.deviate(aspect, symptom, expected, observed, None);
            }
        }
    }

    fn hold(&mut self, aspect: Aspect) {
        self.cases.push(Case { step: self.step, aspect, facts: self.world.walk.facts, deviation: None });
    }

    /// `answer` is the one that was wrong, with its position among the step's requests.
    fn deviate(
        &mut self,
        aspect: Aspect,
        symptom: Symptom,
        expected: Expected,
        observed: String,
        answer: Option<(usize, &Answer)>,
    ) {
        let asks = self.words.scenario.steps.get(self.step).map(Step::asks).unwrap_or_default();
        let position = answer.map_or(0, |(position, _)| position);
        let deviation = Deviation {
            symptom,
            expected,
            observed,
            observed_definer: answer.and_then(|(_, answer)| class_of(answer)).map(|info| info.definer),
            position,
            ask: asks.into_iter().nth(position),
            touched: self.world.walk.touched.iter().map(|&(node, name)| (node, name.into())).collect(),
        };
        let facts = self.world.walk.facts | self.context;
        self.cases.push(Case { step: self.step, aspect, facts, deviation: Some(Box::new(deviation)) });
    }
}

/// A location without the marks that loaders may or may not put around it.
fn bare_location(url: &str) -> String {
    let url = url.replace('\\', "/");
    url.trim_start_matches("jar:").trim_start_matches("file:").trim_end_matches("!/").trim_matches('/').to_owned()
}
