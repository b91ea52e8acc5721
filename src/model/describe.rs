//! Expectations and observations in words. Nothing here depends on the run, so reports repeat.

use std::fmt::Write as _;

use crate::history::{
    Answer, ClassInfo, Closing, Content, Definer, Digest, Observation, Origin, PackageLookup, Thrown, Used,
};
use crate::rules::{Aspect, Copy, Earlier, Expected, ExpectedClass, Symptom};
use crate::scenario::{Manifest, Scenario};
use crate::stage::{APPLICATION_SALT, FileId, Staged};

pub fn definer(definer: Definer) -> String {
    match definer {
        Definer::Bootstrap => "the bootstrap loader".into(),
        Definer::Platform => "the platform loader".into(),
        Definer::Application => "the application loader".into(),
        Definer::Loader(index) => format!("L{index}"),
        Definer::Other(_) => "a loader outside the scenario".into(),
    }
}

fn file(scenario: &Scenario, id: FileId) -> String {
    let Some(entry) = scenario.entries.get(id.entry) else { return "an unknown file".into() };
    let mut text = entry.relative_path(id.entry);
    let resource = id.file.checked_sub(entry.classes.len()).and_then(|index| entry.resources.get(index));
    if let Some(release) =
        entry.classes.get(id.file).and_then(|class| class.release).or(resource.and_then(|file| file.release))
    {
        let _ = write!(text, " (for Java {release})");
    }
    if id.generation > 0 {
        let _ = write!(text, " (rewrite {})", id.generation);
    }
    text
}

fn class(name: &str, by: Definer, from: Option<String>, supers: &[String]) -> String {
    let mut text = format!("{name} defined by {}", definer(by));
    if let Some(from) = from {
        let _ = write!(text, " from {from}");
    }
    if !supers.is_empty() {
        let _ = write!(text, ", {} [{}]", if name.starts_with('[') { "of" } else { "extending" }, supers.join("; "));
    }
    text
}

fn expected_class(scenario: &Scenario, due: &ExpectedClass) -> String {
    let supers: Vec<_> = due.supers.iter().map(|each| expected_class(scenario, each)).collect();
    class(&due.name, due.definer, due.file.map(|id| file(scenario, id)), &supers)
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { "nothing".into() } else { items.join(", then ") }
}

fn package(attributes: &[Option<String>; 6], sealed: bool) -> String {
    let named = Manifest::PACKAGE_KEYS.iter().zip(attributes);
    let values: Vec<_> = named.filter_map(|(key, value)| Some(format!("{key} {:?}", value.as_ref()?))).collect();
    let values = if values.is_empty() { "no attributes".into() } else { values.join(", ") };
    format!("{} package with {values}", if sealed { "a sealed" } else { "an unsealed" })
}

fn signers<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect();
    if names.is_empty() { "no signer".into() } else { format!("the signer {}", names.join(" and ")) }
}

fn cast(assignable: bool) -> String {
    format!("the cast {}", if assignable { "succeeds" } else { "fails" })
}

impl Expected {
    pub fn words(&self, scenario: &Scenario) -> String {
        match self {
            Self::Class(due) => match due.first_seen {
                Some(step) => format!("the class of step {}: {}", step + 1, expected_class(scenario, due)),
                None => expected_class(scenario, due),
            },
            Self::Throws(kinds) => kinds.iter().map(|kind| simple(kind.java_name())).collect::<Vec<_>>().join(" or "),
            Self::Nothing => "no class and no error".into(),
            Self::Count(count) => format!("the count {count}"),
            Self::Assignable(assignable) => cast(*assignable),
            Self::Package { attributes, sealed } => package(attributes, *sealed),
            Self::CodeSource(entry) => format!("the code source {}", scenario.entries[*entry].relative_path(*entry)),
            Self::SignedBy(names) => signers(names.iter().map(String::as_str)),
            Self::Listed { place, entry, listed, .. } => {
                let article = if *listed { "a" } else { "no" };
                format!("{article} URL for {place:?} in {}", scenario.entries[*entry].relative_path(*entry))
            }
            Self::Copies(copies) => list(copies.iter().map(|Copy { file: id, .. }| match id {
                Some(id) => format!("the copy in {}", file(scenario, *id)),
                None => "the copy on the application path".into(),
            })),
            Self::SameAs(Earlier { step, class: Some(due), .. }) => {
                format!("the class of step {}: {}", step + 1, expected_class(scenario, due))
            }
            Self::SameAs(Earlier { step, class: None, .. }) => format!("no class, as in step {}", step + 1),
            Self::SubtypeOf(earlier) => format!("a subtype of {}", Self::SameAs(earlier.clone()).words(scenario)),
            Self::Named(name) => format!("a class called {name}, or none"),
            Self::InModule(entry) => format!("a class in the module {}", crate::scenario::names::module_name(*entry)),
            Self::NotDefinedBy(by) => format!("no class defined by {}", definer(*by)),
            Self::NoException => "any answer, and no exception".into(),
            Self::ClassOrMiss => "the class or ClassNotFoundException".into(),
            Self::KnownPackage { is_new: true } => "null before, then the class's package, listed".into(),
            Self::KnownPackage { is_new: false } => "the class's package, listed".into(),
            Self::That(text) => (*text).into(),
        }
    }
}

fn simple(class: &str) -> &str {
    class.strip_prefix("java.lang.").unwrap_or(class)
}

/// Puts what a subject reported into words.
#[derive(Clone, Copy, Debug)]
pub struct Describer<'a> {
    pub scenario: &'a Scenario,
    pub staged: &'a Staged,
}

impl Describer<'_> {
    /// `text` without the temporary folder, whose name changes from run to run.
    pub fn local(self, text: &str) -> String {
        text.replace(&format!("{}{}", self.staged.root.display(), std::path::MAIN_SEPARATOR), "")
    }

    pub fn thrown(self, thrown: &Thrown) -> String {
        match thrown.message.lines().next() {
            Some(message) => {
                // HotSpot names loaders by their identity hashes, which differ from run to run.
                let is_hash = |word: &&str| {
                    word.strip_prefix('@').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_hexdigit()))
                };
                let message = message.split(' ').filter(|word| !is_hash(word)).collect::<Vec<_>>().join(" ");
                format!("{}: {:.200}", simple(&thrown.class), self.local(&message))
            }
            None => simple(&thrown.class).into(),
        }
    }

    pub fn closing(self, closed: &Closing) -> String {
        match closed {
            Closing::Returned => "no error".into(),
            Closing::Threw(thrown) => self.thrown(thrown),
        }
    }

    pub fn answer(self, answer: &Answer) -> String {
        match answer {
            Answer::Class(info) => self.class(info),
            Answer::Null => "null".into(),
            Answer::Count(count) => format!("the count {count}"),
            Answer::Threw(thrown) => self.thrown(thrown),
        }
    }

    /// Two classes may read alike, so a wrong identity is spelled out.
    pub fn wrong_answer(self, answer: &Answer, symptom: Symptom) -> String {
        let another = if symptom == Symptom::WrongIdentity { "another class: " } else { "" };
        format!("{another}{}", self.answer(answer))
    }

    /// Whether these are the bytes of one of the suite's files.
    pub fn knows(self, digest: Digest) -> bool {
        self.staged.file_with(digest).is_some() || super::builtin::application_digests().contains(&digest)
    }

    fn class(self, info: &ClassInfo) -> String {
        let from =
            info.mark.as_deref().filter(|mark| FileId::from_mark(mark, APPLICATION_SALT).is_none()).and_then(|mark| {
                match FileId::from_mark(mark, self.staged.salt) {
                    Some(id) => Some(file(self.scenario, id)),
                    None => mark.starts_with("mark_").then(|| "a file of an earlier scenario".into()),
                }
            });
        let ours = info.supers.iter().filter(|each| !matches!(each.definer, Definer::Bootstrap | Definer::Platform));
        class(&info.name, info.definer, from, &ours.map(|each| self.class(each)).collect::<Vec<_>>())
    }

    /// A file that is no copy of the one `asked` for is named.
    pub fn contents(self, contents: &[Content], asked: Option<&str>) -> String {
        list(contents.iter().map(|content| match content {
            Content::Bytes(Digest(0, _)) => "an empty file".into(),
            Content::Bytes(digest) => match self.staged.file_with(*digest) {
                Some(id) => {
                    let name = self.scenario.entries[id.entry].file_names().nth(id.file).map(|(name, _)| name);
                    let other = name.filter(|name| asked.is_some_and(|asked| asked != name));
                    format!("{} in {}", other.as_deref().unwrap_or("the copy"), file(self.scenario, id))
                }
                None if super::builtin::application_digests().contains(digest) => {
                    "the copy on the application path".into()
                }
                None => format!("{} bytes that no classpath file has", digest.0),
            },
            Content::Unreadable(thrown) => format!("one that cannot be read ({})", self.thrown(thrown)),
            Content::Threw(thrown) => self.thrown(thrown),
        }))
    }

    /// The files outside the scenario differ from machine to machine, and are left out. So is the host in a URL of the
    /// loader's own making.
    fn used(self, used: &Used, asked: Option<&str>) -> String {
        let root = self.staged.root.file_name().unwrap_or_default().to_string_lossy();
        let urls = |urls: &[String]| {
            list(urls.iter().filter_map(|url| match url.rsplit_once(&format!("/{root}/")) {
                Some((_, within)) => Some(within.to_owned()),
                None => {
                    let (scheme, rest) = url.split_once("://").filter(|(scheme, _)| !scheme.ends_with("file"))?;
                    Some(format!("{scheme}://.../{}", rest.split_once('/')?.1))
                }
            }))
        };
        match used {
            Used::Contents(contents) => self.contents(contents, asked),
            Used::Lengths(lengths) => list(lengths.iter().map(|length| format!("the length {length}"))),
            Used::Places { first, all, .. } if first.is_empty() => format!("null, and a list of {}", urls(all)),
            Used::Places { all, .. } => format!("a list of {}", urls(all)),
        }
    }

    /// What a way gave, and what the plain `list` has that it is measured by.
    pub fn used_beside(self, used: &Used, list: &[Content], asked: &str) -> String {
        let words = self.used(used, Some(asked));
        match (used, list.first()) {
            (Used::Contents(_), _) => format!("{words}, while getResources gives {}", self.contents(list, Some(asked))),
            (Used::Lengths(_), Some(Content::Bytes(first))) => {
                format!("{words}, while the first has {} bytes", first.0)
            }
            _ => words,
        }
    }

    pub fn signers([of_class, of_source]: &[Vec<String>; 2]) -> String {
        let words = |names: &[String]| signers(names.iter().map(String::as_str));
        match of_class == of_source {
            true => words(of_class),
            false => format!("{}, and in its code source {}", words(of_class), words(of_source)),
        }
    }

    pub fn package_lookup(lookup: PackageLookup) -> String {
        let before = if lookup.known_before { "something" } else { "null" };
        let after = if lookup.found { "the class's package" } else { "not the class's package" };
        format!("{before} before, then {after}, {}", if lookup.listed { "listed" } else { "unlisted" })
    }

    pub fn package(origin: &Origin) -> String {
        package(&origin.attributes, origin.sealed)
    }

    pub fn code_source(self, origin: &Origin) -> String {
        origin
            .code_source
            .as_ref()
            .map_or("no code source".into(), |url| format!("the code source {}", self.local(url)))
    }

    /// One aspect of an observation; `position` says which of the step's requests.
    pub fn aspect(self, aspect: Aspect, position: usize, seen: &Observation) -> Option<String> {
        let either = |wrong: bool, good: &str, bad: &str| if wrong { bad } else { good }.to_owned();
        Some(match aspect {
            _ if seen.unsupported => return None,
            Aspect::Property => return None,
            Aspect::Class | Aspect::Record | Aspect::Definition => {
                seen.loads.get(position).map_or("no error".into(), |answer| self.answer(answer))
            }
            Aspect::Resolution | Aspect::Statics => self.answer(seen.returned.as_ref()?),
            Aspect::Cast => format!("that {}", cast(seen.assignable?)),
            Aspect::Package => Self::package(seen.origin.as_ref()?),
            Aspect::CodeSource => self.code_source(seen.origin.as_ref()?),
            Aspect::Signers => Self::signers(seen.signers.as_ref()?),
            Aspect::PackageLookup => Self::package_lookup(seen.package?),
            Aspect::Use => self.used(seen.used.as_ref()?, None),
            Aspect::Url => self.contents(&seen.lookup.as_ref()?.url, None),
            Aspect::Stream => self.contents(&seen.lookup.as_ref()?.stream, None),
            Aspect::List => self.contents(&seen.lookup.as_ref()?.list, None),
            Aspect::Cause => either(seen.without_cause, "an error with that cause", "an error without it"),
            Aspect::Laziness => either(seen.initialised, "the class uninitialised", "the class initialised"),
            Aspect::Closing => self.closing(seen.closed.as_ref()?),
            Aspect::Descriptors => format!("{} open files", seen.open.as_ref()?.len()),
            Aspect::Collection => either(!seen.collected?, "a loader that is freed", "a loader that is held"),
            Aspect::ContextLoader => {
                either(seen.context_changed, "the context loader as it was", "a changed context loader")
            }
            Aspect::InterruptFlag => {
                either(seen.interrupt_lost, "a thread that is still interrupted", "a cleared flag")
            }
            Aspect::Deadlock | Aspect::Monitor | Aspect::Termination | Aspect::Survival => {
                either(!seen.stuck.is_empty(), "an answer to every call", "a stuck thread")
            }
        })
    }

    pub fn cast(assignable: bool) -> String {
        cast(assignable)
    }
}
