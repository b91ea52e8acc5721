//! Compares each aspect of one observation with what the model predicts, and makes a case of it.

use enumset::EnumSet;

use super::builtin::application_resource;
use super::copies::{compare_copies, could_be_short};
use super::describe::Describer;
use super::execute::Return;
use super::identity::{Pairing, compare_thrown};
use super::predict::Then;
use super::state::{Model, NOT_FOUND, Outcome};
use super::unjudged::Unjudged;
use crate::history::{Answer, Closing, Content, ErrorKind, Lookup, Observation, Thrown};
use crate::profile::Capability;
use crate::rules::{Aspect, Case, Copy, Deviation, Expected, Fact, Symptom};
use crate::scenario::Step;
use crate::stage::FileId;

pub struct Comparer<'a> {
    pub model: Model<'a>,
    pub describer: Describer<'a>,
    pub pairing: Pairing,
    /// Whatever in the scenario so far could cause a deviation, though the step does not meet it.
    pub context: EnumSet<Fact>,
    pub step: usize,
    pub cases: Vec<Case>,
}

impl Comparer<'_> {
    /// What holds of a call whatever its result.
    pub fn threads(&mut self, step: &Step, seen: &Observation) {
        let on_jvm = self.model.target.has(Capability::Jvm);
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
        if self.model.walk.facts.contains(Fact::Interrupted) {
            self.require(Aspect::InterruptFlag, !seen.interrupt_lost, "the thread is still interrupted", || {
                "the flag was cleared".into()
            });
        }
        match step {
            Step::Race { .. } if !self.model.walk.may_stall() => {
                self.require(Aspect::Deadlock, seen.stuck.is_empty(), "every thread ends", stuck)
            }
            // A parent or a redirect could lead to the monitor of some loader that is serial.
            Step::Load { loader, monitor_held: true, .. }
                if self.model.is_subject(*loader) && self.model.target.has(Capability::MeantParallel) =>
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

    pub fn closing(&mut self, closed: Option<&Closing>) {
        if self.model.target.has(Capability::Close)
            && let Some(closed) = closed
        {
            let describer = self.describer;
            self.require(Aspect::Closing, *closed == Closing::Returned, "`close` returns", || {
                describer.closing(closed)
            });
        }
    }

    pub fn outcomes(&mut self, step: &Step, loads: &[Outcome], then: Then, seen: &Observation) {
        if let Some(thrown) = &seen.refused {
            let (expected, observed) = (Expected::That("the loader takes its path"), self.describer.thrown(thrown));
            self.model.note(Fact::Own);
            return self.deviate(Aspect::Class, Symptom::Threw, expected, observed, None);
        }
        let mut sound = true;
        for (position, ((&due, answer), ask)) in loads.iter().zip(&seen.loads).zip(&step.asks()).enumerate() {
            sound &= self.class(Aspect::Class, position, Some(&ask.name), due, answer);
        }
        let lacks_a_supertype =
            loads == [Err(ErrorKind::NoClassDef.into())] && self.model.walk.facts.contains(Fact::MissingSupertype);
        // Of two reasons for that error, the VM may meet the other first.
        if sound
            && lacks_a_supertype
            && matches!(step, Step::Load { .. })
            && self.model.walk.facts.is_disjoint(Fact::Misnamed | Fact::Malformed)
            && self.model.target.has(Capability::JavaApi)
        {
            self.require(Aspect::Cause, !seen.without_cause, "a ClassNotFoundException among its causes", || {
                "none".into()
            });
        }
        let counts = |outcome: &Outcome| {
            outcome.is_ok_and(|def| self.model.defs[def].class.is_some_and(|class| class.code.is_some()))
        };
        if self.model.target.has(Capability::Jvm) && (seen.initialised || loads.iter().any(counts)) {
            self.require(Aspect::Laziness, !seen.initialised, "no initialiser runs", || "one ran".into());
        }
        if let (Step::Release, Some(open)) = (step, &seen.open) {
            let files = open.iter().map(|path| self.describer.local(path)).collect::<Vec<_>>().join(", ");
            self.require(Aspect::Descriptors, open.is_empty(), "no file stays open", || format!("still open: {files}"));
        }
        if let (Step::Collect { .. }, Some(collected)) = (step, seen.collected) {
            self.require(Aspect::Collection, collected, "the loader is freed", || "something still holds it".into());
        }
        if sound {
            self.then(step, then, seen);
        }
    }

    /// Where several answers will do, an exception that no caller expects is still none of them.
    pub fn no_stray_exception(&mut self, loads: &[Outcome], seen: &Observation) {
        let (unsure, describer) = (self.model.walk.unsure, self.describer);
        let mut judge = |aspect, fact: Fact, expected, stray: Option<&Thrown>| match stray {
            Some(thrown) => self.deviate(aspect, Symptom::Threw, expected, describer.thrown(thrown), None),
            None => self.cases.push(Case { step: self.step, aspect, facts: fact | Fact::Miss, deviation: None }),
        };
        if let Some(lookup) = seen.lookup.as_deref().filter(|_| unsure == Unjudged::OddResourceName) {
            let methods = [(Aspect::Url, &lookup.url), (Aspect::Stream, &lookup.stream), (Aspect::List, &lookup.list)];
            let threw = methods.iter().find_map(|(aspect, contents)| match contents.last() {
                Some(Content::Threw(thrown)) => Some((*aspect, thrown)),
                _ => None,
            });
            judge(
                threw.map_or(Aspect::Url, |(aspect, _)| aspect),
                Fact::OddName,
                Expected::NoException,
                threw.map(|(_, thrown)| thrown),
            );
        } else if let ([Ok(_)], [answer], true) = (loads, &seen.loads[..], unsure == Unjudged::MalformedManifest) {
            let is_expected =
                |thrown: &Thrown| matches!(thrown.kind(), Some(ErrorKind::NotFound | ErrorKind::NoClassDef));
            let stray =
                if let Answer::Threw(thrown) = answer { Some(thrown).filter(|each| !is_expected(each)) } else { None };
            judge(Aspect::Class, Fact::MalformedManifest, Expected::ClassOrMiss, stray);
        }
    }

    fn then(&mut self, step: &Step, then: Then, seen: &Observation) -> Option<()> {
        match then {
            Then::Nothing => {}
            Then::Origin { source, package, is_new } => self.origin(source, package, is_new, seen)?,
            Then::Returns(due) => self.returned(due, seen.returned.as_ref()?),
            Then::Assignable(due) => {
                let observed = seen.assignable?;
                self.compare(Aspect::Cast, (observed != due).then_some(Symptom::Wrong), |_| {
                    (Expected::Assignable(due), Describer::cast(observed))
                });
            }
            Then::Record { class, or_null } => match (class, seen.loads.first()?) {
                (_, Answer::Null) if or_null => self.hold(Aspect::Record),
                (Some(def), answer) => _ = self.class(Aspect::Record, 0, None, Ok(def), answer),
                (None, answer) => self.deviate(
                    Aspect::Record,
                    Symptom::Phantom,
                    Expected::Nothing,
                    self.describer.answer(answer),
                    Some((0, answer)),
                ),
            },
            Then::Defines(due) => _ = self.class(Aspect::Definition, 0, None, due, seen.loads.first()?),
            Then::Copies(files) => {
                if let Some((_, name)) = step.lookup() {
                    self.lookup(name, &files, seen.lookup.as_deref()?);
                }
            }
        }
        Some(())
    }

    fn class(&mut self, aspect: Aspect, position: usize, name: Option<&str>, due: Outcome, answer: &Answer) -> bool {
        let Some(symptom) = self.pairing.compare(&mut self.model, self.step, name, due, answer) else {
            self.hold(aspect);
            return true;
        };
        let expected = due.map_or_else(Expected::Throws, |def| Expected::Class(self.model.expected(def)));
        self.model.note_if(due == NOT_FOUND, Fact::Miss);
        self.deviate(aspect, symptom, expected, self.describer.wrong_answer(answer, symptom), Some((position, answer)));
        false
    }

    fn returned(&mut self, due: Return, answer: &Answer) {
        let describer = self.describer;
        match (due, answer) {
            (Return::Class(due), _) => _ = self.class(Aspect::Resolution, 0, None, due, answer),
            // Which count it is, is for the laws to say.
            (Return::Count(_), Answer::Count(_)) => {}
            (Return::Count(due), _) => {
                self.deviate(Aspect::Resolution, Symptom::Threw, Expected::Count(due), describer.answer(answer), None)
            }
            (Return::Void(due), _) => {
                let symptom = match answer {
                    Answer::Threw(thrown) => compare_thrown(due.err().unwrap_or_default(), thrown),
                    _ => due.is_err().then_some(Symptom::Accepted),
                };
                let observed = || if *answer == Answer::Null { "no error".into() } else { describer.answer(answer) };
                self.compare(Aspect::Resolution, symptom, |_| {
                    (due.map_or_else(Expected::Throws, |()| Expected::Nothing), observed())
                });
            }
        }
    }

    /// A list that goes wrong just as `getResource` does is not counted again. The stream is left to a law.
    fn lookup(&mut self, name: &str, files: &[Option<FileId>], lookup: &Lookup) {
        let staged = self.describer.staged;
        let digest = |file: Option<FileId>| file.map(|id| staged.digest(id)).or_else(|| application_resource(name));
        let all: Vec<_> = files.iter().filter_map(|&file| Some(Copy { file, digest: digest(file)? })).collect();
        let first = &all[..all.len().min(1)];
        let known = |digest| staged.file_with(digest).is_some() || application_resource(name) == Some(digest);
        let mut url_is_wrong = false;
        let kind = |contents: &[Content]| {
            contents.first().map(|content| if let Content::Bytes(digest) = content { Some(*digest) } else { None })
        };
        for (aspect, due, observed) in [(Aspect::Url, first, &lookup.url), (Aspect::List, &all[..], &lookup.list)] {
            if url_is_wrong && kind(observed) == kind(&lookup.url) {
                continue;
            }
            let symptom = compare_copies(due, observed, known);
            url_is_wrong |= aspect == Aspect::Url && symptom.is_some();
            if symptom == Some(Symptom::Misordered) && could_be_short(due, observed) {
                self.model.unsure(Unjudged::ListShortOrMisordered);
            } else {
                let detail = |comparer: &Self| {
                    (Expected::Copies(due.to_vec()), comparer.describer.contents(observed, Some(name)))
                };
                self.compare(aspect, symptom, detail);
            }
        }
    }

    pub fn require(&mut self, aspect: Aspect, holds: bool, expected: &'static str, observed: impl FnOnce() -> String) {
        self.compare(aspect, (!holds).then_some(Symptom::Wrong), |_| (Expected::That(expected), observed()));
    }

    pub fn compare(
        &mut self,
        aspect: Aspect,
        symptom: Option<Symptom>,
        detail: impl FnOnce(&Self) -> (Expected, String),
    ) {
        match symptom {
            None => self.hold(aspect),
            Some(symptom) => {
                let (expected, observed) = detail(self);
                self.deviate(aspect, symptom, expected, observed, None);
            }
        }
    }

    fn hold(&mut self, aspect: Aspect) {
        self.cases.push(Case { step: self.step, aspect, facts: self.model.walk.facts, deviation: None });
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
        let asks = self.describer.scenario.steps.get(self.step).map(Step::asks).unwrap_or_default();
        let position = answer.map_or(0, |(position, _)| position);
        let deviation = Deviation {
            symptom,
            expected,
            observed,
            observed_definer: answer.and_then(|(_, answer)| answer.class()).map(|info| info.definer),
            position,
            ask: asks.into_iter().nth(position),
            touched: self.model.walk.touched_names(),
            laws: Vec::new(),
            predicted: true,
        };
        let facts = self.model.walk.facts | self.context;
        self.cases.push(Case { step: self.step, aspect, facts, deviation: Some(Box::new(deviation)) });
    }
}
