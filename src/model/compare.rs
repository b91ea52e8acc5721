//! Compares each aspect of one observation with what the model predicts, and makes a case of it.

use enumset::EnumSet;
use percent_encoding::percent_decode_str;

use super::builtin::application_resource;
use super::case::{Aspect, Case, Deviation, Fact, Symptom};
use super::copies::{compare_copies, could_be_short};
use super::execute::Return;
use super::expected::{Copy, Expected};
use super::identity::{Pairing, compare_thrown};
use super::predict::Then;
use super::words::Words;
use super::world::{NOT_FOUND, Outcome, World};
use crate::history::{Answer, ClassInfo, Closing, Content, Lookup, Observation, Origin};
use crate::profile::Capability;
use crate::scenario::names::package;
use crate::scenario::{Manifest, Step};
use crate::stage::FileId;

pub fn class_of(answer: &Answer) -> Option<&ClassInfo> {
    if let Answer::Class(info) = answer { Some(info) } else { None }
}

pub struct Comparer<'a> {
    pub world: World<'a>,
    pub words: Words<'a>,
    pub pairing: Pairing,
    /// Whatever in the scenario so far could cause a deviation, though the step does not meet it.
    pub context: EnumSet<Fact>,
    pub step: usize,
    pub cases: Vec<Case>,
}

impl Comparer<'_> {
    /// What holds of a call whatever its result.
    pub fn threads(&mut self, step: &Step, seen: &Observation) {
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

    pub fn closing(&mut self, closed: Option<&Closing>) {
        if let Some(closed) = closed.filter(|_| self.world.target.has(Capability::Close)) {
            let words = self.words;
            self.require(Aspect::Closing, *closed == Closing::Returned, "`close` returns", || words.closing(closed));
        }
    }

    pub fn outcomes(&mut self, step: &Step, loads: &[Outcome], then: Then, seen: &Observation) {
        if let Some(thrown) = &seen.refused {
            let (expected, observed) = (Expected::That("the loader takes its path"), self.words.thrown(thrown));
            return self.deviate(Aspect::Class, Symptom::Threw, expected, observed, None);
        }
        let mut sound = true;
        for (position, ((&due, answer), ask)) in loads.iter().zip(&seen.loads).zip(&step.asks()).enumerate() {
            sound &= self.class(Aspect::Class, position, Some(&ask.name), due, answer);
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
            self.compare(Aspect::CodeSource, (!right).then_some(Symptom::Wrong), |comparer| {
                (Expected::CodeSource(source), comparer.words.code_source(origin))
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
        let mut url_is_wrong = false;
        let kind = |contents: &[Content]| {
            contents.first().map(|content| if let Content::Bytes(digest) = content { Some(*digest) } else { None })
        };
        for (aspect, due, observed) in [
            (Aspect::Url, first, &lookup.url),
            (Aspect::Stream, first, &lookup.stream),
            (Aspect::List, &all[..], &lookup.list),
        ] {
            if url_is_wrong && kind(observed) == kind(&lookup.url) {
                continue;
            }
            let symptom = compare_copies(due, observed, known);
            url_is_wrong |= aspect == Aspect::Url && symptom.is_some();
            let has_two_readings = symptom == Some(Symptom::Misordered) && could_be_short(due, observed);
            if !has_two_readings {
                let detail =
                    |comparer: &Self| (Expected::Copies(due.to_vec()), comparer.words.contents(observed, Some(name)));
                self.compare(aspect, symptom, detail);
            }
        }
    }

    pub fn require(&mut self, aspect: Aspect, holds: bool, expected: &'static str, observed: impl FnOnce() -> String) {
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
