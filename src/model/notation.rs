//! Short written histories, for tests that need no subject. Statements are separated by `|` or by lines.
//!
//! | Statement | Meaning |
//! |---|---|
//! | `L1 = <L0 e0 e1` | A loader, its parent (or `<null`) and path. Also `suite`, a sibling `+L0`, a redirect `p.A>L2`, a failure `!p.A`. |
//! | `e0 = jar p.A(extends=p.B,final) @r.txt` | An entry: its form, its classes and its resources, with the keys of a scenario file. |
//! | `profile = self parent -sealing java=8` | The order, the capabilities that are lacking (or with `+`, declared), and the release. |
//! | `L1 load p.A -> L0/e0 => note` | A step, what it gave, and a note for the test. |
//!
//! Without a word on them, there is one loader `L0` over `e0`, and each entry is a folder that holds `p.A`.
//!
//! An answer is `null`, a count, the name of an [`ErrorKind`], `NPE`, or a class: `L0/e0` is the class of the name that
//! was asked for, defined by `L0` from `e0`. The definer may also be `boot`, `platform`, `app` or an inner loader `X0`.
//! `p.B=L0/e0` has another name, `L0/e0'` is a second class that looks the same, `e0~1` is the entry after a rewrite,
//! `e0#1` is its second file, and `<` leads to a supertype. A resource step gives `url, stream, list`, or only the list.
//! After a `;` comes what a step such as `L0 use r text` got: copies, lengths, or `at` and places such as `e0:p/`.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Layout;
use super::builtin::application_resource;
use crate::history::{
    Answer, ClassInfo, Closing, Content, Definer, Digest, ErrorKind, Event, History, Lookup, Loss, Moment, Observation,
    Origin, PackageLookup, Stuck, Thrown, Used,
};
use crate::profile::{Exception, Profile, Source, Target};
use crate::scenario::names::{folder, package};
use crate::scenario::{Ask, Class, Entry, EntryKind, Loader, Manifest, Parent, Pause, Redirect, Route, Scenario, Step};
use crate::stage::{FileId, Stage, Staged};

/// A scenario with its history.
pub struct Written {
    pub scenario: Scenario,
    pub staged: Arc<Staged>,
    pub target: Target,
    pub history: History,
    /// What stands after `=>` in each step.
    pub notes: Vec<String>,
}

impl Written {
    pub fn new(text: &str) -> Self {
        let (mut loaders, mut entries) = (vec![Loader::new(Parent::Application, [0])], Vec::new());
        let (mut target, mut steps, mut results, mut notes) = (Target::new(Profile::default()), vec![], vec![], vec![]);
        for statement in text.split(['|', '\n']).map(str::trim).filter(|statement| !statement.is_empty()) {
            match statement.split_whitespace().collect::<Vec<_>>()[..] {
                ["profile", "=", ref words @ ..] => target = profile(words),
                [id, "=", ref words @ ..] if id.starts_with('L') => put(&mut loaders, index(id), loader(words)),
                [id, "=", ref words @ ..] => entries.push((index(id), entry(words))),
                _ => {
                    let (rest, note) = statement.split_once("=>").unwrap_or((statement, ""));
                    let (call, result) = rest.split_once("->").unwrap_or((rest, ""));
                    steps.push(step(call));
                    results.push(result.trim());
                    notes.push(note.trim().to_owned());
                }
            }
        }
        let used = loaders.iter().flat_map(|loader| loader.path.clone()).chain(entries.iter().map(|(at, _)| *at));
        let added = steps.clone().into_iter().filter_map(|mut step| step.entry_mut().copied());
        let mut all = vec![entry(&["p.A"]); used.chain(added).max().unwrap_or(0) + 1];
        entries.into_iter().for_each(|(at, entry)| all[at] = entry);
        let scenario = Scenario::new(loaders, all, steps);
        assert!(scenario.is_valid(), "{:?}", scenario.validate());
        let staged = Stage::new().unwrap().stage(&scenario).unwrap();
        let mut reader = Reader { scenario: &scenario, staged: &staged, classes: Vec::new() };
        let mut history = History::default();
        for (step, result) in scenario.steps.iter().zip(results) {
            match result {
                "hang" => history.loss = Some(Loss::Hang),
                "crash" => history.loss = Some(Loss::Crash("it aborted".into())),
                _ => history.observations.push(reader.observation(step, result)),
            }
        }
        Self { scenario, staged, target, history, notes }
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::new(&self.scenario.entries)
    }
}

fn put<T: Default>(list: &mut Vec<T>, at: usize, item: T) {
    list.resize_with(list.len().max(at + 1), T::default);
    list[at] = item;
}

/// `L1` and `e1` give 1.
fn index(id: &str) -> usize {
    id[1..].parse().unwrap_or_else(|_| panic!("{id:?} is no loader or entry"))
}

fn parse<T: DeserializeOwned>(value: impl Into<Value>) -> T {
    serde_json::from_value(value.into()).unwrap()
}

fn profile(words: &[&str]) -> Target {
    let (mut profile, mut order, mut release) = (Profile::default(), Vec::<Source>::new(), 17);
    for &word in words {
        match word.split_once('=') {
            Some(("java", number)) => release = number.parse().unwrap(),
            Some(("null", meaning)) => profile = profile.null_parent(parse(meaning)),
            Some((prefix, source)) => {
                let (prefixes, order) = (vec![prefix.into()], Some(vec![parse(source)]));
                profile = profile.except(Exception { prefixes, order, ..Exception::default() });
            }
            None if word.starts_with('-') => profile = profile.without(parse(&word[1..])),
            None if word.starts_with('+') => profile = profile.with(parse(&word[1..])),
            None => order.push(parse(word)),
        }
    }
    if !order.is_empty() {
        profile.order = order;
    }
    Target { release, ..Target::new(profile) }
}

fn loader(words: &[&str]) -> Loader {
    let mut loader = Loader::default();
    for &word in words {
        match (word.split_at(1), word.split_once('>')) {
            (_, Some((name, to))) => loader.redirects.push(Redirect { name: name.into(), to: index(to) }),
            (("<", "null"), _) => loader.parent = Parent::Null,
            (("<", parent), _) => loader.parent = Parent::Loader(index(parent)),
            (("+", sibling), _) => loader.siblings.push(index(sibling)),
            (("!", name), _) => loader.fails.push(name.into()),
            _ if word == "suite" => loader.suite = true,
            _ => loader.path.push(index(word)),
        }
    }
    loader
}

fn entry(words: &[&str]) -> Entry {
    let mut entry = json!({ "manifest": {}, "class": [], "resource": [] });
    for &word in words {
        match word.split_once('=').filter(|(key, _)| !key.contains('(')).unwrap_or((word, "")) {
            ("jar" | "http", _) => entry["kind"] = word.into(),
            ("missing" | "junk", _) => entry["damage"] = word.into(),
            (
                "stored" | "zip64" | "crowded" | "prefixed" | "no-directories" | "decoy" | "comments" | "duplicates",
                _,
            ) => entry[word] = true.into(),
            ("sealed" | "attributes" | "multi-release", _) => entry["manifest"][word] = true.into(),
            ("class-path", listed) => entry["manifest"]["class-path"] = listed.split(',').map(index).collect(),
            (key @ ("file-name" | "signer" | "link"), value) => entry[key] = value.into(),
            ("module", _) => entry["module"] = json!({}),
            ("requires", listed) => entry["module"]["requires"] = listed.split(',').map(index).collect(),
            (key @ ("exports" | "opens"), listed) => entry["module"][key] = listed.split(',').collect(),
            ("form", form) => entry["manifest"]["form"] = form.into(),
            _ if word.starts_with('@') => entry["resource"].as_array_mut().unwrap().push(file(&word[1..])),
            _ => entry["class"].as_array_mut().unwrap().push(file(word)),
        }
    }
    parse(entry)
}

fn file(word: &str) -> Value {
    let (name, options) = word.trim_end_matches(')').split_once('(').unwrap_or((word, ""));
    let mut file = Map::from_iter([("name".to_owned(), name.into())]);
    for option in options.split_terminator(',') {
        let (key, value) = match option.split_once('=') {
            None if option == "count" || option == "fail" => ("code", option.into()),
            None => (option, true.into()),
            Some(("pass", pair)) => {
                ("code", pair.split_once('+').map(|(to, of)| json!({ "pass": { "to": to, "of": of } })).into())
            }
            Some((key @ ("refer" | "call" | "offer"), name)) => ("code", json!({ key: name })),
            Some((key @ ("implements" | "permits"), names)) => (key, names.split('+').collect()),
            Some((key, value)) => (key, value.parse::<u32>().map_or(value.into(), Value::from)),
        };
        file.insert(key.into(), value);
    }
    file.into()
}

fn route(word: &str) -> Route {
    if word == "load" { Route::Direct } else { parse(word) }
}

fn step(text: &str) -> Step {
    let words: Vec<_> = text.split_whitespace().collect();
    let (interrupted, monitor_held) = (words.contains(&"interrupted"), words.contains(&"monitor-held"));
    match words[..] {
        ["release"] => Step::Release,
        ["rewrite", entry] => Step::Rewrite { entry: index(entry) },
        ["delete", entry] => Step::Delete { entry: index(entry) },
        ["race", ..] => {
            let thread = |text: &str| {
                let words: Vec<_> = text.split_whitespace().collect();
                let pause = words.contains(&"pause").then_some(Pause::Define);
                Ask { route: route(words[1]), pause, ..Ask::new(index(words[0]), words[2]) }
            };
            Step::Race { threads: text.trim_start_matches("race").split(',').map(thread).collect() }
        }
        ["context", loader] => Step::SetContext { loader: Some(index(loader)) },
        [loader, "use", name, way] => Step::Use { loader: index(loader), name: name.into(), way: parse(way) },
        [loader, "close"] => Step::Dispose { loader: index(loader) },
        [loader, "collect"] => Step::Collect { loader: index(loader) },
        [loader, "add", entry] => Step::AddEntry { loader: index(loader), entry: index(entry) },
        [loader, "resource", name, ..] => Step::Resource { loader: index(loader), name: name.into(), interrupted },
        [loader, "cast", name, to, to_name] => {
            Step::Cast { loader: index(loader), name: name.into(), to_loader: index(to), to_name: to_name.into() }
        }
        [loader, op @ ("inspect" | "run" | "find-loaded" | "define"), name] => {
            parse(json!({ "op": op, "loader": index(loader), "name": name }))
        }
        [loader, how, name, ..] => {
            Step::Load { loader: index(loader), name: name.into(), route: route(how), interrupted, monitor_held }
        }
        _ => panic!("{text:?} is no step"),
    }
}

fn thrown(class: &'static str) -> Thrown {
    Thrown { class: class.into(), message: String::new() }
}

/// Reads what the steps gave.
struct Reader<'a> {
    scenario: &'a Scenario,
    staged: &'a Staged,
    /// A class's position here is its id.
    classes: Vec<String>,
}

impl Reader<'_> {
    fn observation(&mut self, step: &Step, text: &str) -> Observation {
        let mut seen = Observation::default();
        let mut parts = text.split('+').map(str::trim);
        let results = parts.next().unwrap_or_default();
        for flag in parts {
            match flag {
                "initialised" => seen.initialised = true,
                "context-changed" => seen.context_changed = true,
                "interrupt-lost" => seen.interrupt_lost = true,
                "closed" => seen.closed = Some(Closing::Returned),
                "close-threw" => seen.closed = Some(Closing::Threw(thrown("java.io.IOException").into())),
                "without-cause" => seen.without_cause = true,
                "One" | "Other" => seen.signers = Some(Box::new([vec![flag.into()], vec![flag.into()]])),
                "half-signed" => seen.signers = Some(Box::new([vec!["One".into()], vec![]])),
                "unsigned" => seen.signers = Some(<_>::default()),
                "package" | "known-before" | "not-found" | "unlisted" => {
                    let (found, listed) = (flag != "not-found", flag != "unlisted");
                    seen.package = Some(PackageLookup { known_before: flag == "known-before", found, listed });
                }
                "paused" => seen.events.push(Event(0, Moment::Paused)),
                "stuck" => {
                    seen.stuck.push(Stuck { thread: "T1".into(), lock: "L0".into(), owner: "T2".into(), stack: vec![] })
                }
                _ => panic!("{flag:?} is no flag"),
            }
        }
        let (results, used) = results.split_once(';').filter(|_| step.lookup().is_some()).unwrap_or((results, ""));
        let (results, asks): (Vec<_>, _) = (results.split(',').map(str::trim).collect(), step.asks());
        match (step, results[0]) {
            (_, "unsupported") => seen.unsupported = true,
            (_, "refused") => seen.refused = Some(thrown("java.lang.IllegalArgumentException")),
            (Step::Resource { name, .. }, _) => seen.lookup = Some(Box::new(self.lookup(name, &results))),
            (Step::Use { name, .. }, _) => {
                seen.lookup = Some(Box::new(self.lookup(name, &results)));
                seen.used =
                    (!used.is_empty()).then(|| Box::new(self.used(name, results[results.len() - 1], used.trim())));
            }
            (Step::Release, open) => {
                let path = |entry| self.staged.locations[index(entry)].path.to_string_lossy().into_owned();
                seen.open = Some(open.split_whitespace().map(path).collect());
            }
            (Step::Collect { .. }, result) => seen.collected = Some(result == "freed"),
            _ => seen.loads = asks.iter().zip(&results).map(|(ask, text)| self.answer(&ask.name, text)).collect(),
        }
        match (step, results.get(asks.len())) {
            (Step::Run { name, .. }, Some(text)) => seen.returned = Some(self.answer(name, text)),
            (Step::Cast { .. }, Some(text)) => seen.assignable = Some(*text == "yes"),
            (Step::Inspect { name, .. }, Some(text)) => {
                let origin = self.origin(name, text);
                seen.beside_source = origin.code_source.as_ref().map(|url| format!("{}x", folder(url)));
                seen.origin = Some(Box::new(origin));
            }
            _ => {}
        }
        seen
    }

    fn answer(&mut self, name: &str, text: &str) -> Answer {
        let error = enumset::EnumSet::<ErrorKind>::all().iter().find(|kind| format!("{kind:?}") == text);
        match (text, error, text.parse()) {
            (_, Some(kind), _) => Answer::Threw(thrown(kind.java_name())),
            (_, _, Ok(count)) => Answer::Count(count),
            ("NPE", ..) => Answer::Threw(thrown("java.lang.NullPointerException")),
            ("null", ..) => Answer::Null,
            _ => Answer::Class(self.class(name, text)),
        }
    }

    fn class(&mut self, name: &str, text: &str) -> ClassInfo {
        let (own, supertype) = text.split_once('<').map_or((text, None), |(own, rest)| (own, Some(rest)));
        let (name, own) = own.split_once('=').unwrap_or((name, own));
        let plain = own.trim_end_matches('\'');
        let (by, from) = plain.split_once('/').map_or((plain, None), |(by, from)| (by, Some(from)));
        let definer = match by {
            "boot" => Definer::Bootstrap,
            "platform" => Definer::Platform,
            "app" => Definer::Application,
            _ if by.starts_with('X') => Definer::Other(index(by) as u32),
            _ => Definer::Loader(index(by)),
        };
        let key = format!("{name} {own}");
        if !self.classes.contains(&key) {
            self.classes.push(key.clone());
        }
        let is_it = |class: &Class| *class.name == *name;
        let file = from.map(|from| self.file(from, |entry| entry.classes.iter().position(is_it)));
        ClassInfo {
            module: None,
            id: self.classes.iter().position(|known| *known == key).unwrap() as u32,
            name: name.into(),
            definer,
            mark: file.map(|file| file.mark(self.staged.salt).into()),
            supers: supertype.map(|text| self.class(name, text)).into_iter().collect(),
        }
    }

    fn file(&self, text: &str, find: impl Fn(&Entry) -> Option<usize>) -> FileId {
        let (text, file) = text.split_once('#').map_or((text, None), |(text, file)| (text, file.parse().ok()));
        let (entry, generation) = text.split_once('~').unwrap_or((text, "0"));
        let file = file.or(find(&self.scenario.entries[index(entry)])).unwrap_or(0);
        FileId { entry: index(entry), generation: generation.parse().unwrap(), file }
    }

    fn lookup(&self, name: &str, results: &[&str]) -> Lookup {
        let content = |word: &str| match word {
            "none" => None,
            "NPE" => Some(Content::Threw(thrown("java.lang.NullPointerException"))),
            "unreadable" => Some(Content::Unreadable(thrown("java.io.IOException"))),
            "junk" => Some(Content::Bytes(Digest::of(b"junk"))),
            "app" => application_resource(name).map(Content::Bytes),
            _ => {
                let file = self.file(word, |entry| entry.file_names().position(|(each, _)| each == name));
                Some(Content::Bytes(self.staged.digest(file)))
            }
        };
        let contents = |text: &str| text.split_whitespace().filter_map(content).collect::<Vec<_>>();
        let list = contents(results[results.len() - 1]);
        let single =
            |at: usize| if results.len() > 1 { contents(results[at]) } else { list[..list.len().min(1)].into() };
        Lookup { url: single(0), stream: single(1), list }
    }

    fn used(&self, name: &str, list: &str, text: &str) -> Used {
        let url = |entry: &str, path: &str| match (
            self.scenario.entries[index(entry)].kind,
            &self.staged.locations[index(entry)].url,
        ) {
            (EntryKind::Jar, url) if path != "itself" => format!("jar:{url}!/{path}"),
            (_, url) => format!("{url}{}", path.trim_start_matches("itself")),
        };
        if let Some(places) = text.strip_prefix("at") {
            let all: Vec<_> = places
                .split_whitespace()
                .filter_map(|place| place.split_once(':'))
                .map(|(entry, path)| url(entry, path))
                .collect();
            let first = all.iter().take(usize::from(!places.contains("null"))).cloned().collect();
            return Used::Places { files: list.split_whitespace().map(|entry| url(entry, name)).collect(), first, all };
        }
        let lengths: Result<_, _> = text.split_whitespace().map(str::parse).collect();
        lengths.map_or_else(|_| Used::Contents(self.lookup(name, &[text]).list), Used::Lengths)
    }

    /// The code source (an entry, in a spelling such as `jar:e0!/`, or `none`), then the entry whose manifest the package has.
    fn origin(&self, name: &str, text: &str) -> Origin {
        let (source, manifest_of) = text.split_once(' ').expect("a code source and a manifest");
        let bare = source.trim_start_matches("jar:").trim_end_matches("!/");
        let code_source = (source != "none").then(|| source.replace(bare, &self.staged.locations[index(bare)].url));
        let (entry, package) = (index(manifest_of), package(name));
        let manifest = &self.scenario.entries[entry].manifest;
        let attributes = Manifest::PACKAGE_KEYS.map(|key| manifest.value(entry, key, Some(package)));
        Origin { attributes, sealed: manifest.seals(package), code_source }
    }
}
