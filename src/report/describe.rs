//! The parts of a scenario in words, for every form of report.

use std::fmt::Write as _;

use crate::history::Moment;
use crate::scenario::names::{NEIGHBOUR, module_name};
use crate::scenario::{
    Ask, Class, Code, Entry, EntryKind, Link, Module, Name, Parent, Pause, Route, Scenario, Step, Way,
};

/// `text` with everything escaped that a terminal would act on, or that reorders what it shows.
pub fn printable(text: &str) -> String {
    let hostile = |c: char| {
        c.is_control() && c != '\n'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars().map(|c| if hostile(c) { c.escape_unicode().to_string() } else { c.to_string() }).collect()
}

/// The word that a unit variant has in files.
pub fn keyword(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| Some(value.as_str()?.replace('-', " "))).unwrap_or_default()
}

fn join<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
}

fn entry_name(scenario: &Scenario, index: usize) -> String {
    let entry = &scenario.entries[index];
    entry.relative_path(index) + if entry.kind == EntryKind::Jar { "" } else { "/" }
}

/// The loader graph, one line for each loader, children under their parents.
pub fn loader_tree(scenario: &Scenario) -> Vec<String> {
    let mut lines = Vec::new();
    for (root, label) in [(Parent::Application, "application loader"), (Parent::Null, "no parent")] {
        if scenario.loaders.iter().any(|loader| loader.parent == root) {
            lines.push(label.to_owned());
            branches(scenario, root, "", &mut lines);
        }
    }
    lines
}

fn branches(scenario: &Scenario, parent: Parent, indent: &str, lines: &mut Vec<String>) {
    let mut children = (0..scenario.loaders.len()).filter(|&index| scenario.loaders[index].parent == parent).peekable();
    while let Some(index) = children.next() {
        let (joint, below) = if children.peek().is_some() { ("|- ", "|  ") } else { ("`- ", "   ") };
        lines.push(format!("{indent}{joint}L{index}  {}", loader(scenario, index)));
        branches(scenario, Parent::Loader(index), &format!("{indent}{below}"), lines);
    }
}

/// A loader's entries.
pub fn path(scenario: &Scenario, index: usize) -> String {
    join(scenario.loaders[index].path.iter().map(|&entry| entry_name(scenario, entry)))
}

/// Whose loader it is, and what it has.
pub fn loader(scenario: &Scenario, index: usize) -> String {
    let loader = &scenario.loaders[index];
    let path = path(scenario, index);
    let mut text = format!("{}  [{path}]", if loader.suite { "the suite's" } else { "subject" });
    loader.siblings.iter().for_each(|sibling| _ = write!(text, ", imports from L{sibling}"));
    loader.redirects.iter().for_each(|redirect| _ = write!(text, ", gets {} from L{}", redirect.name, redirect.to));
    loader.fails.iter().for_each(|name| _ = write!(text, ", throws for {name:?}"));
    text
}

/// One line for each entry.
pub fn files(scenario: &Scenario) -> Vec<String> {
    let line = |(index, entry): (usize, &Entry)| {
        let resources = entry.resources.iter().map(|file| {
            noted(
                &file.name,
                size_and_release(file.padding, file.release).into_iter().chain([when(file.empty, "empty")]),
            )
        });
        let content = join(entry.classes.iter().map(class).chain(resources));
        format!(
            "{}  {}",
            noted(&entry_name(scenario, index), entry_notes(scenario, entry)),
            if content.is_empty() { "holds nothing" } else { &content }
        )
    };
    scenario.entries.iter().enumerate().map(line).collect()
}

fn noted(name: &str, notes: impl IntoIterator<Item = Option<String>>) -> String {
    let notes = join(notes.into_iter().flatten());
    if notes.is_empty() { name.to_owned() } else { format!("{name} ({notes})") }
}

fn when(holds: bool, note: &str) -> Option<String> {
    holds.then(|| note.to_owned())
}

fn entry_notes(scenario: &Scenario, entry: &Entry) -> Vec<Option<String>> {
    if entry.real.is_some() {
        return vec![Some("yours, whole".into()), entry.signer.map(|_| "signed".into())];
    }
    let manifest = &entry.manifest;
    let class_path = join(manifest.class_path.iter().map(|&listed| entry_name(scenario, listed)));
    vec![
        when(entry.kind == EntryKind::Http, "over HTTP"),
        entry.damage.map(|damage| keyword(&damage)),
        when(entry.stored, "stored"),
        when(entry.zip64, "zip64"),
        when(entry.crowded, "65,535 empty files more"),
        when(entry.prefixed, "after a launch script"),
        when(entry.no_directories, "no directory entries"),
        when(entry.comments, "comments and extra fields"),
        when(entry.duplicates, "each file twice"),
        entry.signer.map(|signer| format!("signed by {}", signer.name())),
        when(entry.link == Some(Link::Entry), "a symbolic link"),
        when(entry.link == Some(Link::Files), "of symbolic links"),
        manifest.form.map(|form| format!("manifest: {}", keyword(&form))),
        when(entry.decoy, "with a file beside it"),
        when(!class_path.is_empty(), &format!("Class-Path: {class_path}")),
        when(manifest.multi_release, "multi-release"),
        when(manifest.attributes, "package attributes"),
        when(manifest.sealed, "sealed"),
        manifest.section.as_ref().map(|package| format!("a section for {package}")),
        manifest.section_sealed.map(|sealed| format!("Sealed: {sealed} there")),
        when(manifest.wrapped, "wrapped lines"),
        entry.module.as_ref().map(module),
    ]
}

fn module(Module { requires, exports, opens }: &Module) -> String {
    let requires: Vec<Name> = requires.iter().map(|&entry| module_name(entry).into()).collect();
    let clauses = [("requires", &requires), ("exports", exports), ("opens", opens)];
    let clauses = clauses.iter().filter(|(_, names)| !names.is_empty());
    clauses.fold("a module".to_owned(), |text, (word, names)| format!("{text}; {word} {}", names.join(" and ")))
}

fn size_and_release(padding: u32, release: Option<u16>) -> [Option<String>; 2] {
    [when(padding > 0, &format!("{} KB", padding / 1000)), release.map(|release| format!("for Java {release}"))]
}

/// A class as its declaration would read, with what is special about its file.
pub fn class(class: &Class) -> String {
    let modifiers =
        [(class.package_private, "package-private "), (class.is_final, "final "), (class.interface, "interface ")];
    let mut text: String =
        modifiers.iter().filter(|(set, _)| *set).map(|(_, word)| *word).chain([&*class.name]).collect();
    for (word, names) in
        [("extends", class.extends.as_slice()), ("implements", &class.implements), ("permits", &class.permits)]
    {
        if !names.is_empty() {
            let _ = write!(text, " {word} {}", names.join(" and "));
        }
    }
    let code = class.code.as_ref().map(|code| match code {
        Code::Count => "run() counts its calls".into(),
        Code::Fail => "its initialiser throws".into(),
        Code::Refer(name) => format!("run() returns {name}.class"),
        Code::Call(name) => format!("run() calls the package-private {name}.hidden()"),
        Code::Pass { to, of } => format!("run() calls {to}.take({of})"),
        Code::Offer(of) => format!("has hidden() and take({of})"),
    });
    let notes = [
        class.defect.map(|defect| keyword(&defect)),
        class.damage.map(|damage| keyword(&damage)),
        class.version.map(|major| format!("version {major}")),
        when(class.late, "only once rewritten"),
        code,
    ];
    noted(&text, notes.into_iter().chain(size_and_release(class.padding, class.release)))
}

fn request(loader: usize, name: &str, route: Route) -> String {
    match route {
        Route::Direct => format!("L{loader}.loadClass({name:?})"),
        Route::Resolve => format!("L{loader}.loadClass({name:?}, true)"),
        Route::Child => format!("loadClass({name:?}) on an empty child of L{loader}"),
        Route::ForName => format!("Class.forName({name:?}, false, L{loader})"),
        Route::Module => format!("Class.forName(L{loader}.getUnnamedModule(), {name:?})"),
        Route::Growing => format!("L{loader}.loadClass({name:?}), while another thread adds to its path"),
        Route::Locked => format!("L{loader}.loadClass({name:?}), synchronized on L{loader}"),
        Route::Reentrant => format!("L{loader}.loadClass({name:?}), which its parent calls again"),
    }
}

/// What follows the three lookups of `name`.
fn usage(way: Way, name: &str) -> String {
    match way {
        Way::Text => "open new URL(url.toString()) for each",
        Way::Uri => "open url.toURI().toURL() for each",
        Way::File => "open the file or jar that each URL names",
        Way::Relative => return format!("open new URL(url, {NEIGHBOUR:?})"),
        Way::JarConnection => "read each through getJarFile and getJarEntry",
        Way::Length => "getContentLengthLong of each",
        Way::Date => "getLastModified of each, then read it",
        Way::Available => "available() of a new stream",
        Way::Pieces => "read two streams in pieces",
        Way::UrlPieces => "read each URL in pieces",
        Way::NextOnly => "list with nextElement alone",
        Way::AskTwice => "list with hasMoreElements twice for each",
        Way::Resources => "resources()",
        Way::Services => "ServiceLoader",
        Way::Module => "getUnnamedModule().getResourceAsStream",
        Way::Hold => "start on a stream and a list, and keep them",
        Way::ResumeStream => "finish the stream that was kept",
        Way::ResumeList => "finish the list that was kept",
        Way::Detour | Way::AsFolder | Way::OpenFolder => {
            return format!("getResources({:?})", way.respelling(name).unwrap_or_default());
        }
        Way::Folder | Way::BareFolder | Way::Root | Way::Manifest => {
            return format!("getResource({:?}) and getResources", way.place(name).unwrap_or_default());
        }
    }
    .to_owned()
}

/// One thread's request.
pub fn ask(ask: &Ask) -> String {
    request(ask.loader, &ask.name, ask.route)
}

/// A step, as close to Java as is readable.
pub fn step(scenario: &Scenario, step: &Step) -> String {
    let load = |loader: &usize, name: &str| request(*loader, name, Route::Direct);
    match step {
        Step::Load { loader, name, route, interrupted, monitor_held } => {
            let monitor = when(*monitor_held, &format!("while another thread holds the monitor of L{loader}"));
            noted(&request(*loader, name, *route), [when(*interrupted, "on an interrupted thread"), monitor])
        }
        Step::Inspect { loader, name } => format!("{}, then its package and code source", load(loader, name)),
        Step::Run { loader, name } => format!("{}, then its run()", load(loader, name)),
        Step::Cast { loader, name, to_loader, to_name } => {
            format!("cast from {} to {}", load(loader, name), load(to_loader, to_name))
        }
        Step::FindLoaded { loader, name } => format!("L{loader}.findLoadedClass({name:?})"),
        Step::Define { loader, name } => format!("L{loader}.defineClass({name:?}, ...)"),
        Step::Resource { loader, name, interrupted } => noted(
            &format!("L{loader}.getResource({name:?}), getResourceAsStream, getResources"),
            [when(*interrupted, "on an interrupted thread")],
        ),
        Step::Use { loader, name, way } => format!("L{loader}.getResources({name:?}), then {}", usage(*way, name)),
        Step::SetContext { loader } => {
            format!("setContextClassLoader({})", loader.map_or("null".into(), |loader| format!("L{loader}")))
        }
        Step::AddEntry { loader, entry } => format!("L{loader}.addURL({})", entry_name(scenario, *entry)),
        Step::Rewrite { entry } => format!("replace {} by a new version", entry_name(scenario, *entry)),
        Step::Delete { entry } => format!("delete {}", entry_name(scenario, *entry)),
        Step::Dispose { loader } => format!("L{loader}.close()"),
        Step::Release => "close every loader, and list the open files".into(),
        Step::Collect { loader } => format!("close and drop L{loader}, and collect garbage"),
        Step::Race { threads } => format!("race: {}", threads.iter().map(ask).collect::<Vec<_>>().join(" | ")),
    }
}

/// What a racing thread did.
pub fn moment(thread: &Ask, moment: Moment) -> String {
    match (moment, thread.pause) {
        (Moment::Called, _) => ask(thread),
        (Moment::Paused, Some(Pause::Package)) => "pauses before it defines the package".into(),
        (Moment::Paused, Some(Pause::Parent)) => "pauses in the parent".into(),
        (Moment::Paused, Some(Pause::Supertype)) => "pauses while it loads a supertype".into(),
        (Moment::Paused, Some(Pause::Lock)) => "pauses before it gets the name's lock".into(),
        (Moment::Paused, Some(Pause::Sibling)) => "pauses as it asks another loader".into(),
        (Moment::Paused, Some(Pause::Read)) => "pauses as it looks for the class file".into(),
        (Moment::Paused, _) => "pauses before it defines the class".into(),
        (Moment::Blocked, _) => "waits for a lock".into(),
        (Moment::Resumed, _) => "goes on".into(),
        (Moment::Returned, _) => "returns".into(),
    }
}
