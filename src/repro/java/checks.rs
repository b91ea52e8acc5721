//! The statements that compare the guilty step with what is expected.

use super::files::{label, url};
use super::steps::{lookups, result};
use super::text::{comment, literal};
use crate::history::{Definer, ErrorKind};
use crate::rules::{Aspect, Copy, Deviation, Earlier, Expected, ExpectedClass, Symptom};
use crate::scenario::names::{module_name, package};
use crate::scenario::{Entry, Scenario, Step, Way};

/// What the reproducer calls the suite's copy of a resource on the application path.
pub const APPLICATION_COPY: &str = "the application path";

pub struct Checks<'a> {
    pub scenario: &'a Scenario,
    /// The guilty step's position.
    pub index: usize,
    pub aspect: Aspect,
    pub deviation: &'a Deviation,
    /// What each request of each step should give.
    pub due: Vec<Vec<Expected>>,
}

/// A class that is due, with the expression for the one that came.
type Named<'a> = (String, &'a ExpectedClass);

fn with_supertypes<'a>(expression: String, class: &'a ExpectedClass, all: &mut Vec<Named<'a>>) {
    all.push((expression.clone(), class));
    for each in &class.supers {
        with_supertypes(format!("supertype({expression}, {})", literal(&each.name)), each, all);
    }
}

/// The condition that the class `value` is one of `definer`'s own.
fn defined_by(value: &str, definer: Definer) -> String {
    match definer {
        Definer::Loader(node) => format!("definer({value}) == l{node}"),
        Definer::Application => format!("definer({value}) == APPLICATION"),
        Definer::Bootstrap | Definer::Platform => format!("isFromJdk({value})"),
        Definer::Other(_) => format!("!NAMES.containsKey(definer({value})) && !isFromJdk({value})"),
    }
}

impl Checks<'_> {
    /// Forgets what earlier steps did to the flag that is checked.
    pub fn before(&self) -> Option<String> {
        let reset = match self.aspect {
            Aspect::Laziness => "initialised = false;",
            Aspect::InterruptFlag => "interruptLost = false;",
            Aspect::ContextLoader => "Thread.currentThread().setContextClassLoader(CONTEXT);\ncontextChanged = false;",
            Aspect::PackageLookup => {
                let ask = self.deviation.ask.as_ref()?;
                return Some(format!(
                    "Object before = lookUpPackage(l{}, {});",
                    ask.loader,
                    literal(package(&ask.name))
                ));
            }
            _ => return None,
        };
        Some(reset.to_owned())
    }

    pub fn after(&self) -> Vec<String> {
        let number = self.index + 1;
        let lookup = |variable: &str, copies: &[Copy]| {
            let labels =
                copies.iter().map(|copy| copy.file.map_or(APPLICATION_COPY.into(), |id| label(self.scenario, id)));
            let due = labels.map(|label| format!(", {}", literal(&label))).collect::<String>();
            format!("check(areCopies({variable}{number}{due}), {variable}{number});")
        };
        let check = match (self.aspect, &self.deviation.expected) {
            (Aspect::Cause, _) => format!("check(isCausedByMiss(step{number}), step{number});"),
            (Aspect::Use, _) => self.usage().unwrap_or_default(),
            (_, Expected::Listed { .. }) => unreachable!("only a use lists places"),
            (aspect, Expected::NoException) => {
                let (loader, name) = self.scenario.steps[self.index].lookup().expect("only a lookup may give anything");
                let method = [Aspect::Url, Aspect::Stream].iter().position(|each| *each == aspect).unwrap_or(2);
                let (_, call) = &lookups(loader, &literal(name))[method];
                format!("Object again = attempt(() -> {call});\ncheck(!(again instanceof Throwable), again);")
            }
            (_, Expected::ClassOrMiss) => {
                let (value, allowed) = (self.guilty(), "ClassNotFoundException.class, NoClassDefFoundError.class");
                format!("check({value} instanceof Class || threw({value}, {allowed}), {value});")
            }
            (_, Expected::SignedBy(signer)) => {
                let due = signer.map(|signer| format!("CN={0}, CN={0}", signer.name())).unwrap_or_default();
                format!("check(signersOf(step{number}).equals(\"[{due}]\"), signersOf(step{number}));")
            }
            (_, Expected::KnownPackage { is_new }) => {
                let before = if *is_new { "check(before == null, \"before the class: \" + before);\n" } else { "" };
                format!("{before}check(knowsPackage(step{number}), \"the package is not found, or not listed\");")
            }
            (Aspect::Url, Expected::Copies(copies)) => lookup("url", copies),
            (Aspect::Stream, Expected::Copies(copies)) => lookup("stream", copies),
            (_, Expected::Copies(copies)) => lookup("list", copies),
            (_, Expected::Assignable(due)) => format!(
                "Object castable = isCastable(step{number}, target{number});\n\
                 check(castable.equals({due}), \"isAssignableFrom gives \" + castable);"
            ),
            (_, Expected::Package { attributes, sealed }) => {
                let values = attributes.each_ref().map(|value| value.as_deref().map_or("null".into(), literal));
                let due = format!("Arrays.asList({}, {sealed})", values.join(",\n        "));
                format!("check(package{number}.equals({due}), package{number});")
            }
            (_, Expected::CodeSource(entry)) => format!(
                "check(isLocation(codeSourceOf(step{number}), {}), codeSourceOf(step{number}));",
                url(self.scenario, *entry)
            ),
            (_, Expected::Class(_) | Expected::Throws(_) | Expected::Nothing | Expected::Count(_)) => {
                return self.answers();
            }
            (_, Expected::SameAs(earlier)) => {
                let (value, earlier) = (self.guilty(), self.result_of(earlier));
                let neither = format!("!({value} instanceof Class || {earlier} instanceof Class)");
                format!("check({value} == {earlier} || {neither}, show({value}) + \", and not \" + show({earlier}));")
            }
            (_, Expected::SubtypeOf(earlier)) => {
                let name = literal(earlier.class.as_ref().map_or("", |class| &class.name));
                let supertype = format!("supertype({}, {name})", self.guilty());
                format!("check({supertype} == {}, \"a subtype of \" + show({supertype}));", self.result_of(earlier))
            }
            (_, Expected::Named(name)) => {
                let value = self.guilty();
                format!("check(!({value} instanceof Class) || isClass({value}, {}), show({value}));", literal(name))
            }
            (_, Expected::InModule(entry)) => {
                let module = format!("moduleOf({})", self.guilty());
                format!("check({module}.toString().equals(\"module {}\"), {module});", module_name(*entry))
            }
            (_, Expected::NotDefinedBy(definer)) => {
                let value = self.guilty();
                format!("check(!({value} instanceof Class && {}), show({value}));", defined_by(&value, *definer))
            }
            (Aspect::Url | Aspect::List, Expected::That(_)) if self.deviation.symptom == Symptom::Absent => {
                format!("check(!url{number}.isEmpty() && !list{number}.isEmpty(), \"nothing\");")
            }
            (Aspect::Url, Expected::That(_)) => format!("check(areReadable(url{number}), url{number});"),
            (Aspect::Stream, Expected::That(_)) => {
                format!("check(stream{number}.equals(url{number}), stream{number} + \", and not \" + url{number});")
            }
            (Aspect::List, Expected::That(_)) if self.deviation.symptom == Symptom::Unreadable => {
                format!("check(areReadable(list{number}), list{number});")
            }
            (Aspect::List, Expected::That(_)) => {
                format!("check(Collections.indexOfSubList(list{number}, url{number}) <= 0, list{number});")
            }
            (aspect, Expected::That(_)) => match aspect {
                Aspect::Laziness => r#"check(!initialised, "an initialiser ran");"#,
                Aspect::InterruptFlag => r#"check(!interruptLost, "the flag was cleared");"#,
                Aspect::ContextLoader => {
                    "contextChanged |= Thread.currentThread().getContextClassLoader() != CONTEXT;\n\
                     check(!contextChanged, \"it was changed\");"
                }
                Aspect::Closing => "check(closeFailure == null, closeFailure);",
                Aspect::Descriptors => r#"check(openFiles().isEmpty(), "still open: " + openFiles());"#,
                Aspect::Monitor => "check(neededMonitor == null, neededMonitor);",
                // The rest show around the steps: they end, with the JVM alive and the loader built or freed.
                _ => return Vec::new(),
            }
            .to_owned(),
        };
        vec![check]
    }

    /// What a way gave, against the step's own plain lookups.
    fn usage(&self) -> Option<String> {
        let Step::Use { loader, name, way } = &self.scenario.steps[self.index] else { return None };
        let ([_, (_, stream), (_, list)], number) = (lookups(*loader, &literal(name)), self.index + 1);
        let used = format!("used{number}");
        let condition = match (&self.deviation.expected, way) {
            (Expected::Listed { place, copy, listed, .. }, _) => {
                format!(
                    "{}isListed(l{loader}, {}, {}, {copy})",
                    if *listed { "" } else { "!" },
                    literal(place),
                    literal(name)
                )
            }
            (Expected::Copies(copies), Way::Detour) => {
                format!("{used}.contains({})", literal(&label(self.scenario, copies.first()?.file?)))
            }
            (_, Way::OpenFolder) => format!("areReadable({used})"),
            (_, Way::AsFolder) => format!("{used}.stream().noneMatch(copy -> copy.contains(\".jar/\"))"),
            (Expected::Copies(copies), _) => {
                format!("areCopies({used}, {})", literal(&label(self.scenario, copies.first()?.file?)))
            }
            _ if way.place(name).is_some() => format!("!({used} instanceof Throwable)"),
            (_, Way::Length) => format!("{used}.equals(lengths({list}))"),
            (_, Way::Available) => format!("{used}.equals(lengths({stream}))"),
            (_, Way::Pieces | Way::ResumeStream) => format!("{used}.isEmpty() || {used}.equals(stream{number})"),
            (_, Way::Services) => format!("new HashSet<>({used}).equals(new HashSet<>(list{number}))"),
            _ => format!("{used}.equals(list{number})"),
        };
        Some(format!("check({condition}, {used});"))
    }

    /// Where the wrong answer is among the results of the guilty step.
    fn position(&self) -> usize {
        match self.aspect {
            Aspect::Resolution | Aspect::Statics => 1,
            _ => self.deviation.position,
        }
    }

    /// The expression for the wrong answer.
    fn guilty(&self) -> String {
        result(&self.scenario.steps[self.index], self.index, self.position())
    }

    fn result_of(&self, earlier: &Earlier) -> String {
        result(&self.scenario.steps[earlier.step], earlier.step, earlier.position)
    }

    /// Any thread of a race may be the one to lose it, so all are checked.
    fn answers(&self) -> Vec<String> {
        let step = &self.scenario.steps[self.index];
        let is_refusal = |due: &Expected| matches!(due, Expected::Throws(kinds) if kinds.contains(ErrorKind::Security));
        let (due, all) = (&self.due[self.index], format!("Stream.of(step{})", self.index + 1));
        let is_class = |due: &Expected| matches!(due, Expected::Class(_));
        if matches!(step, Step::Race { .. })
            && self.scenario.entries.iter().any(Entry::guards_packages)
            && due.iter().any(is_refusal)
            && due.iter().any(is_class)
        {
            let shown = format!("Arrays.toString({all}.map(each -> show(each)).toArray())");
            let some = |condition: &str| format!("check({all}.anyMatch(each -> {condition}), {shown});");
            let remark = comment("Whichever thread comes first keeps the other out of the package.");
            vec![remark, some("each instanceof Class"), some("each instanceof SecurityException")]
        } else if matches!(step, Step::Race { .. }) {
            due.iter().enumerate().flat_map(|(position, due)| self.answer(position, due)).collect()
        } else {
            self.answer(self.position(), &self.deviation.expected)
        }
    }

    fn answer(&self, position: usize, due: &Expected) -> Vec<String> {
        let value = result(&self.scenario.steps[self.index], self.index, position);
        let condition = match due {
            Expected::Class(class) => {
                let checks = self.class(value.clone(), position, class);
                // A loader need not record a class that it only passed on.
                if self.aspect == Aspect::Record && self.deviation.symptom != Symptom::Null {
                    return vec![format!("if ({value} != null) {{\n    {}\n}}", checks.join("\n    "))];
                }
                return checks;
            }
            Expected::Throws(kinds) => {
                let simple = kinds.iter().map(|kind| kind.java_name().trim_start_matches("java.lang."));
                format!("threw({value}{})", simple.map(|name| format!(", {name}.class")).collect::<String>())
            }
            Expected::Count(count) => format!("Integer.valueOf({count}).equals({value})"),
            _ => format!("{value} == null"),
        };
        vec![format!("check({condition}, show({value}));")]
    }

    fn class(&self, value: String, position: usize, class: &ExpectedClass) -> Vec<String> {
        let (earlier, mut classes, mut checks) = (self.classes_before(position), Vec::new(), Vec::new());
        with_supertypes(value, class, &mut classes);
        for (value, class) in classes {
            let mut conditions = vec![format!("isClass({value}, {})", literal(&class.name))];
            conditions.push(match class.definer {
                Definer::Loader(node) if !self.scenario.loaders[node].suite => format!("isDefinedBy({value}, l{node})"),
                definer => defined_by(&value, definer),
            });
            let file = class.file.map(|id| literal(&label(self.scenario, id)));
            conditions.extend(file.map(|file| format!("fileOf({value}).equals({file})")));
            checks.push(format!("check({}, show({value}));", conditions.join(" && ")));
            let is_same = |(_, other): &&Named<'_>| {
                (&other.name, other.definer, other.file) == (&class.name, class.definer, class.file)
            };
            let same = earlier.iter().find(is_same);
            checks.extend(
                same.map(|(first, _)| format!("check({value} == {first}, \"another class: \" + show({value}));")),
            );
            // Two loaders may each keep a loader inside, but not the same one.
            if matches!(self.deviation.observed_definer, Some(Definer::Other(_))) {
                let is_ours = |class: &ExpectedClass| matches!(class.definer, Definer::Loader(_));
                let apart =
                    |(_, other): &&Named<'_>| is_ours(class) && is_ours(other) && other.definer != class.definer;
                let check =
                    |(other, _): &Named<'_>| format!("check(definer({value}) != definer({other}), show({value}));");
                checks.extend(earlier.iter().filter(apart).map(check));
            }
        }
        checks
    }

    /// The classes that are due before request `position` of the guilty step.
    fn classes_before(&self, position: usize) -> Vec<Named<'_>> {
        let mut classes = Vec::new();
        for (index, (step, dues)) in self.scenario.steps.iter().zip(&self.due).enumerate() {
            for (at, due) in dues.iter().enumerate().filter(|(at, _)| (index, *at) < (self.index, position)) {
                if let Expected::Class(class) = due {
                    with_supertypes(result(step, index, at), class, &mut classes);
                }
            }
        }
        classes
    }
}
