//! The one assertion of a reproducer: what the guilty step should have given, as far as it did not.

use super::files::Files;
use super::steps::{APPLICATION, result};
use super::text::literal;
use crate::history::{Definer, ErrorKind};
use crate::rules::{Aspect, Copy, Deviation, Earlier, Expected, ExpectedClass, Symptom};
use crate::scenario::names::{module_name, package};
use crate::scenario::{Entry, Step, Way};

pub struct Checks<'a> {
    pub files: &'a Files<'a>,
    /// The guilty step's position.
    pub index: usize,
    pub aspect: Aspect,
    pub deviation: &'a Deviation,
    /// What each request of each step should give.
    pub due: Vec<Vec<Expected>>,
}

/// Two expressions: what should be true, and what to show if it is not.
pub struct Assertion {
    pub holds: String,
    pub observed: String,
}

fn asserting(holds: impl Into<String>, observed: impl Into<String>) -> Option<Assertion> {
    Some(Assertion { holds: holds.into(), observed: observed.into() })
}

/// A class that is due, with the expression for the one that came.
type Named<'a> = (String, &'a ExpectedClass);

fn with_supertypes<'a>(expression: String, class: &'a ExpectedClass, all: &mut Vec<Named<'a>>) {
    all.push((expression.clone(), class));
    for each in &class.supers {
        with_supertypes(format!("supertype({expression}, {})", literal(&each.name)), each, all);
    }
}

/// The condition that the class `value` is one of `definer`'s own. No variable names a loader inside the subject.
fn defined_by(value: &str, definer: Definer) -> Option<String> {
    match definer {
        Definer::Loader(node) => Some(format!("definer({value}) == l{node}")),
        Definer::Application => Some(format!("definer({value}) == {APPLICATION}")),
        Definer::Bootstrap | Definer::Platform => Some(format!("isFromJdk({value})")),
        Definer::Other(_) => None,
    }
}

fn not(condition: &str) -> String {
    if condition.contains(" == ") { condition.replace(" == ", " != ") } else { format!("!{condition}") }
}

impl Checks<'_> {
    fn step(&self) -> &Step {
        &self.files.scenario.steps[self.index]
    }

    /// What must be done just before the guilty step.
    pub fn before(&self) -> Option<String> {
        match self.aspect {
            Aspect::Laziness if self.index > 0 => Some("initialised = false;".into()),
            Aspect::InterruptFlag if self.index > 0 => Some("interruptLost = false;".into()),
            Aspect::ContextLoader => {
                Some(format!("Thread.currentThread().setContextClassLoader(new ClassLoader({APPLICATION}) {{ }});"))
            }
            Aspect::PackageLookup => {
                let ask = self.deviation.ask.as_ref()?;
                Some(format!("Object before = lookUpPackage(l{}, {});", ask.loader, literal(package(&ask.name))))
            }
            _ => None,
        }
    }

    /// `closings` hold what closing threw. `None` if the fault shows around the steps: they do not end, the JVM
    /// dies, or the loader is not built or not freed.
    pub fn assertion(&self, closings: &[String]) -> Option<Assertion> {
        let number = self.index + 1;
        let [step, url, stream, list] = ["step", "url", "stream", "list"].map(|name| format!("{name}{number}"));
        let looked_up = match self.aspect {
            Aspect::Url => &url,
            Aspect::Stream => &stream,
            _ => &list,
        };
        match (self.aspect, &self.deviation.expected) {
            (Aspect::Cause, _) => asserting(format!("isCausedByMiss({step})"), step),
            (Aspect::Use, _) | (_, Expected::Listed { .. }) => self.usage(),
            (_, Expected::NoException) => asserting(format!("!({looked_up} instanceof Throwable)"), looked_up),
            (_, Expected::Copies(copies)) => {
                asserting(self.are_copies(looked_up, copies, self.aspect == Aspect::List), looked_up)
            }
            (_, Expected::SignedBy(names)) if self.files.scenario.is_real() => {
                asserting(format!("signersOf({step}).size() == {}", 2 * names.len()), format!("signersOf({step})"))
            }
            (_, Expected::SignedBy(names)) => {
                let due: String = names.iter().map(|name| format!("CN={name}, CN={name}")).collect();
                asserting(format!("signersOf({step}).toString().equals(\"[{due}]\")"), format!("signersOf({step})"))
            }
            (_, Expected::KnownPackage { is_new }) => asserting(
                format!("{}knowsPackage({step})", if *is_new { "before == null && " } else { "" }),
                format!("before + \" before; found and listed afterwards: \" + knowsPackage({step})"),
            ),
            (_, Expected::Assignable(due)) => {
                let castable = format!("((Class<?>) target{number}).isAssignableFrom((Class<?>) {step})");
                asserting(if *due { castable } else { not(&castable) }, format!("\"isAssignableFrom gives {}\"", !due))
            }
            (_, Expected::Package { attributes, sealed }) => {
                let values = attributes.each_ref().map(|value| value.as_deref().map_or("null".into(), literal));
                let observed = format!("attempt(() -> packageOf({step}))");
                asserting(format!("Arrays.asList({}, {sealed}).equals({observed})", values.join(", ")), observed)
            }
            (_, Expected::CodeSource(entry)) => {
                asserting(format!("isLocation(codeSourceOf({step}), e{entry})"), format!("codeSourceOf({step})"))
            }
            (Aspect::Url | Aspect::List, Expected::That(_)) if self.deviation.symptom == Symptom::Absent => {
                asserting(format!("{url} != null && !all({list}).isEmpty()"), "\"nothing\"")
            }
            (Aspect::Stream, Expected::That(_)) => asserting(format!("Objects.equals({stream}, {url})"), stream),
            (Aspect::List, Expected::That(_)) if self.deviation.symptom != Symptom::Unreadable => {
                asserting(format!("all({list}).indexOf({url}) <= 0"), list)
            }
            (Aspect::Url | Aspect::List, Expected::That(_)) => {
                asserting(format!("areReadable({looked_up})"), looked_up)
            }
            (Aspect::Laziness, _) => asserting("!initialised", "\"one ran\""),
            (Aspect::InterruptFlag, _) => asserting("!interruptLost", "\"the flag was cleared\""),
            (Aspect::ContextLoader, _) => asserting("!contextChanged", "\"it was changed\""),
            (Aspect::Closing, _) => {
                let holds: Vec<_> = closings.iter().map(|closing| format!("{closing} == null")).collect();
                asserting(holds.join(" && "), format!("Arrays.asList({})", closings.join(", ")))
            }
            (Aspect::Descriptors, _) => asserting("openFiles().isEmpty()", "openFiles()"),
            (Aspect::Monitor, _) => asserting(format!("blocked{number}.isEmpty()"), format!("blocked{number}")),
            (_, Expected::That(_)) => None,
            _ => self.of_classes(),
        }
    }

    fn are_copies(&self, value: &str, copies: &[Copy], is_list: bool) -> String {
        let name = self.step().lookup().map_or("", |(_, name)| name);
        let texts: Vec<_> = copies.iter().map(|copy| self.files.text(copy.file, name)).collect();
        let is_reached_twice = (1..texts.len()).any(|end| texts[..end].contains(&texts[end]));
        match (&texts[..], is_list) {
            ([], false) => format!("{value} == null"),
            ([text, ..], false) => format!("{text}.equals({value})"),
            _ if is_reached_twice => format!("areCopies({value}, {})", texts.join(", ")),
            _ => format!("Arrays.asList({}).equals({value})", texts.join(", ")),
        }
    }

    /// What a way gave, against the step's own plain lookups.
    fn usage(&self) -> Option<Assertion> {
        let Step::Use { loader, name, way } = self.step() else { return None };
        let [used, stream, list] = ["used", "stream", "list"].map(|variable| format!("{variable}{}", self.index + 1));
        let holds = match (&self.deviation.expected, way) {
            (Expected::Listed { place, copy, listed, .. }, _) => {
                let is_listed = format!("isListed(l{loader}, {}, {}, {copy})", literal(place), literal(name));
                if *listed { is_listed } else { format!("!{is_listed}") }
            }
            (Expected::Copies(copies), Way::Detour) => {
                format!("all({used}).contains({})", self.files.text(copies.first()?.file, name))
            }
            (_, Way::OpenFolder) => format!("areReadable({used})"),
            (_, Way::AsFolder) => format!("Collections.disjoint(all({used}), all({list}))"),
            (Expected::Copies(copies), _) => self.are_copies(&used, &copies[..1], true),
            _ if way.place(name).is_some() => format!("!({used} instanceof Throwable)"),
            (_, Way::Length) => format!("lengths({list}).equals({used})"),
            (_, Way::Available) => format!("lengths({stream}).equals({used})"),
            (_, Way::Pieces | Way::ResumeStream) => format!("all({used}).isEmpty() || {used}.equals(all({stream}))"),
            (_, Way::Services) => format!("new HashSet<>(all({used})).equals(new HashSet<>(all({list})))"),
            _ => format!("{list}.equals({used})"),
        };
        asserting(holds, used)
    }

    fn result_of(&self, earlier: &Earlier) -> String {
        result(&self.files.scenario.steps[earlier.step], earlier.step, earlier.position)
    }

    fn of_classes(&self) -> Option<Assertion> {
        let position =
            if matches!(self.aspect, Aspect::Resolution | Aspect::Statics) { 1 } else { self.deviation.position };
        let value = result(self.step(), self.index, position);
        let is_predicted = matches!(self.deviation.expected, Expected::Class(_) | Expected::Throws(_));
        if matches!(self.step(), Step::Race { .. }) && is_predicted {
            return asserting(self.of_race(), format!("Arrays.asList(step{})", self.index + 1));
        }
        let observed = match (self.deviation.symptom, &self.deviation.expected) {
            (_, Expected::InModule(_)) => format!("moduleOf({value})"),
            (Symptom::WrongDefiner | Symptom::Redefined, _) => format!("\"defined by \" + definer({value})"),
            (Symptom::WrongCopy | Symptom::WrongIdentity | Symptom::WrongSupertype, _) => {
                format!("\"another \" + {value}")
            }
            _ => value.clone(),
        };
        asserting(self.answer(&value, position, &self.deviation.expected), observed)
    }

    /// Any thread may be the one to lose, so all are checked.
    fn of_race(&self) -> String {
        let (due, all) = (&self.due[self.index], format!("Stream.of(step{})", self.index + 1));
        let is_refusal = |due: &Expected| matches!(due, Expected::Throws(kinds) if kinds.contains(ErrorKind::Security));
        // Whichever thread comes first keeps the other out of the package.
        if self.files.scenario.entries.iter().any(Entry::guards_packages)
            && due.iter().any(is_refusal)
            && due.iter().any(|due| matches!(due, Expected::Class(_)))
        {
            return format!(
                "{all}.anyMatch(Class.class::isInstance) && {all}.anyMatch(SecurityException.class::isInstance)"
            );
        }
        let answer = |(position, due)| self.answer(&result(self.step(), self.index, position), position, due);
        let bracketed =
            |condition: String| if condition.contains(" || ") { format!("({condition})") } else { condition };
        due.iter().enumerate().map(answer).map(bracketed).collect::<Vec<_>>().join(" && ")
    }

    fn answer(&self, value: &str, position: usize, due: &Expected) -> String {
        let is_class = format!("{value} instanceof Class");
        match due {
            // A loader need not record a class that it only passed on.
            Expected::Class(class) if self.aspect == Aspect::Record && self.deviation.symptom != Symptom::Null => {
                format!("{value} == null || {}", self.class(value, position, class))
            }
            Expected::Class(class) => self.class(value, position, class),
            Expected::Throws(kinds) => {
                let names = kinds.iter().map(|kind| kind.java_name().trim_start_matches("java.lang."));
                let has_subclasses =
                    !kinds.is_disjoint(ErrorKind::Linkage | ErrorKind::Incompatible | ErrorKind::Format);
                match has_subclasses && self.deviation.symptom == Symptom::WrongError {
                    true => {
                        format!("threw({value}{})", names.map(|name| format!(", {name}.class")).collect::<String>())
                    }
                    false => names.map(|name| format!("{value} instanceof {name}")).collect::<Vec<_>>().join(" || "),
                }
            }
            Expected::ClassOrMiss => format!(
                "{is_class} || {value} instanceof ClassNotFoundException || {value} instanceof NoClassDefFoundError"
            ),
            Expected::Count(count) => format!("Integer.valueOf({count}).equals({value})"),
            Expected::SameAs(earlier) if earlier.class.is_some() => {
                format!("{value} == {0} || !({is_class} || {0} instanceof Class)", self.result_of(earlier))
            }
            Expected::SameAs(earlier) => format!("{is_class} == {} instanceof Class", self.result_of(earlier)),
            Expected::SubtypeOf(earlier) => {
                let name = literal(earlier.class.as_ref().map_or("", |class| &class.name));
                format!("!({is_class}) || supertype({value}, {name}) == {}", self.result_of(earlier))
            }
            Expected::Named(name) => format!("!({is_class}) || isClass({value}, {})", literal(name)),
            Expected::InModule(entry) => {
                format!("moduleOf({value}).toString().equals(\"module {}\")", module_name(*entry))
            }
            Expected::NotDefinedBy(definer) => defined_by(value, *definer).map_or_else(
                || {
                    let apart =
                        self.classes_before(position).into_iter().map(|(other, _)| format!("{value} != {other}"));
                    apart.reduce(|one, other| format!("{one} && {other}")).unwrap_or_else(|| format!("!({is_class})"))
                },
                |condition| not(&condition),
            ),
            _ => format!("{value} == null"),
        }
    }

    /// Only what the symptom calls into question.
    fn class(&self, value: &str, position: usize, due: &ExpectedClass) -> String {
        let (is_class, earlier) = (format!("{value} instanceof Class"), self.classes_before(position));
        let is_subjects =
            |definer| matches!(definer, Definer::Loader(node) if !self.files.scenario.loaders[node].suite);
        let is_same = |one: &ExpectedClass, other: &ExpectedClass| {
            (&one.name, one.definer, one.file) == (&other.name, other.definer, other.file)
        };
        let copy = |value: &str, class: &ExpectedClass| {
            let mark = class.file.and_then(|id| self.files.mark(id))?;
            Some(format!("isCopy({value}, {}.class)", mark.replace('$', ".")))
        };
        let identity = |value: &str, class: &ExpectedClass| -> Vec<String> {
            let namesakes = earlier.iter().filter(|(_, other)| other.name == class.name);
            namesakes
                .map(|(other, known)| format!("{value} {} {other}", if is_same(known, class) { "==" } else { "!=" }))
                .collect()
        };
        let observed = self.deviation.observed_definer;
        let conditions = match self.deviation.symptom {
            Symptom::Absent | Symptom::Threw | Symptom::Null | Symptom::Hidden | Symptom::WrongError => Vec::new(),
            Symptom::WrongName => vec![format!("isClass({value}, {})", literal(&due.name))],
            Symptom::WrongCopy => Vec::from_iter(copy(value, due)),
            Symptom::WrongIdentity => identity(value, due),
            // The subject may leave the defining to a loader that it keeps inside, so only the wrong one is ruled out.
            Symptom::WrongDefiner | Symptom::Redefined if is_subjects(due.definer) => {
                let wrong = observed.filter(|&other| other != due.definer).and_then(|other| defined_by(value, other));
                let others = earlier.iter().filter(|(_, other)| other.definer != due.definer && wrong.is_none());
                let apart = others.map(|(other, _)| format!("definer({value}) != definer({other})"));
                std::iter::once(is_class.clone()).chain(wrong.as_deref().map(not)).chain(apart).collect()
            }
            Symptom::WrongDefiner | Symptom::Redefined => Vec::from_iter(defined_by(value, due.definer)),
            _ => {
                let (mut classes, mut conditions) = (Vec::new(), Vec::new());
                with_supertypes(value.to_owned(), due, &mut classes);
                for (value, class) in classes {
                    let is_nameable = !is_subjects(class.definer) || !matches!(observed, Some(Definer::Other(_)));
                    conditions.extend(defined_by(&value, class.definer).filter(|_| is_nameable));
                    conditions.extend(copy(&value, class).into_iter().chain(identity(&value, class)));
                }
                conditions
            }
        };
        if conditions.is_empty() { is_class } else { conditions.join(" && ") }
    }

    /// The classes that are due before request `position` of the guilty step.
    fn classes_before(&self, position: usize) -> Vec<Named<'_>> {
        let mut classes = Vec::new();
        for (index, (step, dues)) in self.files.scenario.steps.iter().zip(&self.due).enumerate() {
            for (at, due) in dues.iter().enumerate().filter(|(at, _)| (index, *at) < (self.index, position)) {
                if let Expected::Class(class) = due {
                    with_supertypes(result(step, index, at), class, &mut classes);
                }
            }
        }
        classes
    }
}
