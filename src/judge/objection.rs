//! Turns a law's verdict on a call into a case, in the terms that the model uses for its own.

use enumset::EnumSet;

use crate::history::{Answer, Content, Definer, ErrorKind};
use crate::model::{Describer, compare_thrown};
use crate::rules::{
    Aspect, Call, Case, Copy, Deviation, Due, Earlier, Expected, ExpectedClass, Fact, Method, Rule, Symptom, Trace,
};
use crate::stage::FileId;

/// A call that violates a law.
pub struct Objection<'a> {
    pub call: Call<'a>,
    /// The call that it is compared with.
    pub cited: Option<Call<'a>>,
    due: Due,
}

impl<'a> Objection<'a> {
    pub fn new(trace: &'a Trace<'a>, call: Call<'a>, due: Due) -> Self {
        let cited = match due {
            Due::SameAs(other) | Due::SubtypeOf(other) => trace.call(other),
            _ => None,
        };
        Self { call, cited, due }
    }

    pub fn aspect(&self) -> Aspect {
        match self.call.method() {
            Method::Load(_) => Aspect::Class,
            Method::FindLoaded => Aspect::Record,
            Method::Define => Aspect::Definition,
            Method::Run if matches!(self.call.answer(), Some(Answer::Count(_))) => Aspect::Statics,
            Method::Run => Aspect::Resolution,
            Method::Resource => Aspect::Url,
            Method::ResourceAsStream => Aspect::Stream,
            Method::Resources => Aspect::List,
            Method::Use(_) => Aspect::Use,
        }
    }

    /// The case has no `touched`, which takes the model.
    pub fn case(&self, rule: &'static Rule, describer: Describer<'_>, facts: EnumSet<Fact>) -> Case {
        let call = self.call;
        let symptom = match call.answer() {
            Some(answer) => self.class_symptom(answer),
            None => self.resource_symptom(describer),
        };
        let deviation = Deviation {
            symptom,
            expected: self.expected(describer),
            observed: self.observed(describer, symptom),
            observed_definer: call.class().map(|class| class.definer),
            position: call.position(),
            ask: call.scenario().steps[call.step()].asks().into_iter().nth(call.position()),
            touched: Vec::new(),
            laws: vec![rule],
            predicted: false,
        };
        Case { step: call.step(), aspect: self.aspect(), facts, deviation: Some(Box::new(deviation)) }
    }

    fn class_symptom(&self, answer: &Answer) -> Symptom {
        let (due_class, due_error) = match self.due {
            Due::That(_) | Due::InModule(_) | Due::Bytes(_) | Due::Listed(_) | Due::NotListed(_) => {
                return Symptom::Wrong;
            }
            Due::RightName => return Symptom::WrongName,
            Due::NotDefinedBy(_) => return Symptom::WrongDefiner,
            Due::SubtypeOf(_) => return Symptom::WrongSupertype,
            Due::Count(due) if matches!(answer, Answer::Count(count) if *count > due) => return Symptom::TooHigh,
            Due::Count(_) => return Symptom::TooLow,
            Due::BootstrapClass => (None, None),
            Due::Throws(kind) => (None, Some(kind)),
            Due::SameAs(_) => match self.cited.and_then(|cited| cited.class()) {
                Some(class) => (Some(class), None),
                None => (None, self.cited.and_then(|cited| cited.error()).or(Some(ErrorKind::NotFound))),
            },
        };
        match (answer, due_error) {
            (Answer::Null | Answer::Count(_), _) => Symptom::Null,
            (Answer::Threw(thrown), _) => {
                compare_thrown(due_error.into_iter().collect(), thrown).unwrap_or(Symptom::Wrong)
            }
            (Answer::Class(_), Some(ErrorKind::NotFound)) => Symptom::Phantom,
            (Answer::Class(_), Some(_)) => Symptom::Accepted,
            // The loaders that a subject keeps inside all count as the subject.
            (Answer::Class(class), None) => match (due_class.map(|due| due.definer), class.definer) {
                (Some(Definer::Other(_)), Definer::Other(_)) => Symptom::WrongIdentity,
                (Some(due), observed) if due == observed => Symptom::WrongIdentity,
                _ => Symptom::WrongDefiner,
            },
        }
    }

    fn resource_symptom(&self, describer: Describer<'_>) -> Symptom {
        let Some(contents) = self.call.contents() else {
            return match self.due {
                Due::Listed(_) => Symptom::Absent,
                Due::NotListed(_) => Symptom::Phantom,
                _ => Symptom::Wrong,
            };
        };
        if contents.iter().any(|content| matches!(content, Content::Unreadable(_))) {
            return Symptom::Unreadable;
        }
        match contents.first() {
            None => Symptom::Absent,
            Some(Content::Bytes(_)) if self.call.method() == Method::Resources => Symptom::Misordered,
            Some(Content::Bytes(_)) if self.call.lookup().is_some_and(|lookup| lookup.url.is_empty()) => {
                Symptom::Phantom
            }
            Some(Content::Bytes(digest)) if describer.knows(*digest) => Symptom::WrongCopy,
            Some(Content::Bytes(_) | Content::Unreadable(_)) => Symptom::Unreadable,
            Some(Content::Threw(_)) => Symptom::Threw,
        }
    }

    fn expected(&self, describer: Describer<'_>) -> Expected {
        let earlier = self.cited.map(|cited| Earlier {
            step: cited.step(),
            position: cited.position() + usize::from(cited.method() == Method::Run),
            class: cited.class().map(|class| ExpectedClass {
                file: class.mark.as_deref().and_then(|mark| FileId::from_mark(mark, describer.staged.salt)),
                ..ExpectedClass::new(class.name.clone(), class.definer)
            }),
        });
        match (self.due, earlier) {
            (Due::That(words), _) => Expected::That(words),
            (Due::SameAs(_), Some(earlier)) => Expected::SameAs(earlier),
            (Due::SubtypeOf(_), Some(earlier)) => Expected::SubtypeOf(earlier),
            (Due::SameAs(_) | Due::SubtypeOf(_), None) => Expected::That("what a call of another history gave"),
            (Due::RightName, _) => Expected::Named(self.call.name().into()),
            (Due::BootstrapClass, _) => {
                Expected::Class(ExpectedClass::new(self.call.name().into(), Definer::Bootstrap))
            }
            (Due::NotDefinedBy(definer), _) => Expected::NotDefinedBy(definer),
            (Due::InModule(entry), _) => Expected::InModule(entry),
            (Due::Throws(kind), _) => Expected::Throws(kind.into()),
            (Due::Count(count), _) => Expected::Count(count),
            (Due::Bytes(digest), _) => {
                Expected::Copies(vec![Copy { file: describer.staged.file_with(digest), digest }])
            }
            (Due::Listed(copy) | Due::NotListed(copy), _) => {
                self.listed(copy).unwrap_or(Expected::That("a URL beside a copy that the lookup does not have"))
            }
        }
    }

    fn listed(&self, copy: usize) -> Option<Expected> {
        let (call, listed) = (self.call, matches!(self.due, Due::Listed(_)));
        let (place, entry) = (call.way()?.place(call.name())?.into(), call.entry_of(call.lookup()?.list.get(copy)?)?);
        Some(Expected::Listed { place, copy, entry, listed })
    }

    fn observed(&self, describer: Describer<'_>, symptom: Symptom) -> String {
        let call = self.call;
        if let (Due::InModule(_), Some(class)) = (self.due, call.class()) {
            return class
                .module
                .as_ref()
                .map_or("one in an unnamed module".into(), |name| format!("one in the module {name}"));
        }
        if let Some(answer) = call.answer() {
            return describer.wrong_answer(answer, symptom);
        }
        let words = |contents: &[Content]| describer.contents(contents, Some(call.name()));
        if let (Method::Use(_), Some(used), Some(lookup)) = (call.method(), call.used(), call.lookup()) {
            return describer.used_beside(used, &lookup.list, call.name());
        }
        let observed = words(call.contents().unwrap_or_default());
        match call.lookup() {
            Some(lookup) if call.method() != Method::Resource => {
                format!("{observed}, while getResource gives {}", words(&lookup.url))
            }
            _ => observed,
        }
    }
}
