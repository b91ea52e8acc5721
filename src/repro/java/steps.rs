//! A scenario's steps as Java statements. Loader 0 is the variable `l0`, and what step 1 gives is `step1`.

use std::path::Path;

use super::files::{relative, url};
use super::text::{bytes, comment, literal};
use crate::report::describe;
use crate::scenario::{Ask, Name, Parent, Pause, Route, Scenario, Step, Way};
use crate::subject::protocol::Command;

/// An expression for what request `position` of a step gave. After a `run` step's load comes what `run()` gave.
pub fn result(step: &Step, index: usize, position: usize) -> String {
    let number = index + 1;
    match (step, position) {
        (Step::Race { .. }, _) => format!("step{number}[{position}]"),
        (_, 0) => format!("step{number}"),
        (Step::Cast { .. }, _) => format!("target{number}"),
        _ => format!("returned{number}"),
    }
}

fn request(Ask { loader, name, route, .. }: &Ask) -> String {
    let name = literal(name);
    match route {
        Route::Direct | Route::Reentrant => format!("() -> l{loader}.loadClass({name})"),
        Route::Locked => format!("() -> {{ synchronized (l{loader}) {{ return l{loader}.loadClass({name}); }} }}"),
        Route::Growing => {
            format!("() -> loadWhileGrowing(l{loader}, {name}, folder -> addEntry(l{loader}, url(folder)))")
        }
        Route::Resolve => format!("() -> loadAndResolve(l{loader}, {name})"),
        Route::Child => format!("() -> new ClassLoader(l{loader}) {{ }}.loadClass({name})"),
        Route::ForName => format!("() -> Class.forName({name}, false, l{loader})"),
        Route::Module => format!("() -> forNameInModule(l{loader}, {name})"),
    }
}

/// The variable and the call of each of the three resource methods. `name` is an expression.
pub fn lookups(loader: usize, name: &str) -> [(&'static str, String); 3] {
    [
        ("url", format!("l{loader}.getResource({name})")),
        ("stream", format!("l{loader}.getResourceAsStream({name})")),
        ("list", format!("list(l{loader}.getResources({name}))")),
    ]
}

fn caller(interrupted: bool) -> &'static str {
    if interrupted { "interrupted" } else { "attempt" }
}

pub struct Script<'a> {
    scenario: &'a Scenario,
    /// The folder in which the commands' files were staged.
    root: &'a Path,
    built: Vec<bool>,
    closed: Vec<bool>,
    pub statements: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(scenario: &'a Scenario, root: &'a Path) -> Self {
        let none = vec![false; scenario.loaders.len()];
        Self { scenario, root, built: none.clone(), closed: none, statements: Vec::new() }
    }

    fn say(&mut self, statement: String) {
        self.statements.push(statement);
    }

    /// Opens a step: its heading, and the loaders that it is the first to need.
    pub fn begin(&mut self, index: usize, step: &Step) {
        self.say(format!("\n{}", comment(&format!("{}. {}", index + 1, describe::step(self.scenario, step)))));
        step.loaders().into_iter().for_each(|loader| self.build(loader));
    }

    fn build(&mut self, index: usize) {
        let loader = &self.scenario.loaders[index];
        if !self.built[index] {
            loader.parent.index().iter().chain(&loader.siblings).for_each(|&needed| self.build(needed));
        }
        // A redirect of the parent's may have built it meanwhile.
        if std::mem::replace(&mut self.built[index], true) {
            return;
        }
        let parent = match loader.parent {
            Parent::Application => "APPLICATION".to_owned(),
            Parent::Null => "null".to_owned(),
            Parent::Loader(parent) => format!("l{parent}"),
        };
        let path: String = loader.path.iter().map(|&entry| format!(", {}", url(self.scenario, entry))).collect();
        let siblings: Vec<_> = loader.siblings.iter().map(|sibling| format!("l{sibling}")).collect();
        let siblings = if siblings.is_empty() {
            String::new()
        } else {
            format!(", new ClassLoader[] {{{}}}", siblings.join(", "))
        };
        let (kind, maker) = match (loader.suite, siblings.is_empty()) {
            (true, _) => ("Plain", "new Plain"),
            (false, true) => ("ClassLoader", "subject"),
            (false, false) => ("ClassLoader", "importer"),
        };
        self.say(format!("{kind} l{index} = {maker}(\"L{index}\", {parent}{siblings}{path});"));
        // The driver's loader, too, leaves the JDK's names alone.
        let is_ours = |name: &str| !name.starts_with("java.");
        for name in loader.fails.iter().filter(|name| is_ours(name)) {
            self.say(format!("l{index}.fails.add({});", literal(name)));
        }
        for redirect in &loader.redirects {
            self.build(redirect.to);
            if is_ours(&redirect.name) {
                self.say(format!("l{index}.redirects.put({}, l{});", literal(&redirect.name), redirect.to));
            }
        }
    }

    /// The part of a step that asks for classes.
    pub fn load(&mut self, index: usize, Command { step, bytes: class_file, .. }: &Command) {
        if let Step::Race { threads } = step {
            return self.race(index, threads);
        }
        if let Step::Load { loader, route: Route::Reentrant, .. } = step
            && let Some(parent) =
                self.scenario.loaders[*loader].parent.index().filter(|&each| self.scenario.loaders[each].suite)
        {
            self.say(format!("l{parent}.asksOnce = l{loader};"));
        }
        for (position, ask) in step.asks().iter().enumerate() {
            let (loader, name) = (ask.loader, literal(&ask.name));
            let call = match step {
                Step::Load { monitor_held: true, .. } => format!("holdingMonitor(l{loader}, {})", request(ask)),
                Step::Load { interrupted, .. } => format!("{}({})", caller(*interrupted), request(ask)),
                Step::FindLoaded { .. } => format!("attempt(() -> findLoaded(l{loader}, {name}))"),
                Step::Define { .. } => {
                    let content = class_file.iter().flat_map(hex::decode).next().unwrap_or_default();
                    self.say(comment("The class is public and empty."));
                    format!("attempt(() -> define(l{loader}, {name}, {}))", bytes(&content))
                }
                _ => format!("attempt({})", request(ask)),
            };
            self.say(format!("Object {} = {call};", result(step, index, position)));
        }
    }

    fn race(&mut self, index: usize, threads: &[Ask]) {
        for (pause, arguments, method) in [
            (Pause::Define, r#""define", "package2certs""#, "defineClass"),
            (Pause::Package, r#""package", "packages""#, "definePackage"),
        ] {
            if threads.iter().any(|ask| ask.pause == Some(pause)) {
                self.say(comment(&format!(
                    "A thread can now be held as it enters {method}, so that the race is certain."
                )));
                self.say(format!("addPausePoint({arguments});"));
            }
        }
        for ask in threads.iter().filter(|ask| matches!(ask.pause, Some(Pause::Lock | Pause::Sibling))) {
            let is_own = ask.pause == Some(Pause::Lock);
            let is_held = |&each: &usize| {
                self.built[each] && !self.scenario.loaders[each].suite && (each == ask.loader) == is_own
            };
            let loaders: String = (0..self.built.len()).filter(is_held).map(|each| format!(", l{each}")).collect();
            if !loaders.is_empty() {
                self.say(format!(
                    "addPausePoint(\"{}\", \"parallelLockMap\"{loaders});",
                    describe::keyword(&ask.pause)
                ));
            }
        }
        let forced = threads.iter().any(|ask| ask.pause.is_some());
        let thread = |ask: &Ask| {
            if !forced {
                return request(ask);
            }
            let point = ask.pause.as_ref().map_or("never".to_owned(), describe::keyword);
            format!("new Racer(\"{point}\", {}, {})", literal(&ask.name), request(ask))
        };
        let threads: Vec<_> = threads.iter().map(|ask| format!("\n        {}", thread(ask))).collect();
        let helper = if forced { "forcedRace" } else { "race" };
        self.say(format!("Object[] step{} = {helper}({});", index + 1, threads.join(",")));
    }

    /// The rest of a step.
    pub fn act(&mut self, index: usize, Command { step, moves, .. }: &Command) {
        let number = index + 1;
        match step {
            Step::Inspect { .. } => self.say(format!("Object package{number} = packageOf(step{number});")),
            Step::Run { .. } => self.say(format!("Object returned{number} = attempt(() -> callRun(step{number}));")),
            Step::Resource { loader, name, interrupted } => self.look_up(number, *loader, name, *interrupted),
            Step::Use { loader, name, way } => {
                self.look_up(number, *loader, name, false);
                self.usage(index, *loader, name, *way);
            }
            Step::SetContext { loader } => {
                let context = loader.map_or("null".into(), |loader| format!("l{loader}"));
                self.say(format!("Thread.currentThread().setContextClassLoader(CONTEXT = {context});"));
            }
            Step::AddEntry { loader, entry } => {
                let helper = if self.scenario.loaders[*loader].suite { "addURL" } else { "addEntry" };
                self.say(format!("{helper}(l{loader}, {});", url(self.scenario, *entry)));
            }
            Step::Rewrite { .. } | Step::Delete { .. } => {
                for paths in moves {
                    let [from, to] = paths.each_ref().map(|path| literal(&relative(self.root, path)));
                    self.say(format!("move({from}, {to});"));
                }
            }
            Step::Dispose { loader } => self.close(*loader),
            Step::Release => self.close_all(),
            Step::Collect { loader } => self.drop_with_dependants(*loader),
            Step::Load { .. }
            | Step::Cast { .. }
            | Step::FindLoaded { .. }
            | Step::Define { .. }
            | Step::Race { .. } => {}
        }
    }

    fn look_up(&mut self, number: usize, loader: usize, name: &str, interrupted: bool) {
        if self.scenario.steps.contains(&Step::Release) {
            let alone = self.scenario.loaders[loader].needs().next().is_none();
            self.say(format!(
                "ownStreams = {};",
                if alone { format!("opensOwnStreams(l{loader})") } else { "false".into() }
            ));
        }
        let parts: Vec<_> = name.split(&*self.root.to_string_lossy()).map(literal).collect();
        for (variable, call) in lookups(loader, &parts.join(" + root + ")) {
            self.say(format!("List<String> {variable}{number} = read({}(() -> {call}));", caller(interrupted)));
        }
    }

    fn usage(&mut self, index: usize, loader: usize, name: &Name, way: Way) {
        let (number, arguments) = (index + 1, format!("l{loader}, {}", literal(name)));
        let hold = Step::Use { loader, name: name.clone(), way: Way::Hold };
        let held = self.scenario.steps[..index].iter().rposition(|step| *step == hold).map(|index| index + 1);
        let call = match (way, way.place(name), held) {
            (Way::Hold, ..) => return self.say(format!("Held held{number} = new Held({arguments});")),
            (Way::ResumeStream, _, Some(held)) => format!("held{held}.resumeStream()"),
            (Way::ResumeList, _, Some(held)) => format!("held{held}.resumeList()"),
            (Way::ResumeStream | Way::ResumeList, _, None) => return,
            (_, Some(place), _) => {
                let places = format!("list(l{loader}.getResources({}))", literal(place));
                return self.say(format!("Object used{number} = attempt(() -> {places});"));
            }
            _ => match way.respelling(name) {
                Some(other) => format!("list(l{loader}.getResources({}))", literal(&other)),
                None => format!("by{way:?}({arguments})"),
            },
        };
        self.say(format!("List<String> used{number} = read(attempt(() -> {call}));"));
    }

    fn close(&mut self, index: usize) {
        if self.built[index] && !std::mem::replace(&mut self.closed[index], true) {
            let suite = self.scenario.loaders[index].suite;
            self.say(if suite { format!("l{index}.close();") } else { format!("close(l{index});") });
        }
    }

    /// Children first.
    pub fn close_all(&mut self) {
        (0..self.built.len()).rev().for_each(|index| self.close(index));
    }

    /// `NAMES` keeps the other loaders alive once the method has returned, since one of them may be the leak.
    fn drop_with_dependants(&mut self, dropped: usize) {
        let loaders = &self.scenario.loaders;
        let mut holders = vec![dropped];
        while let Some(holder) = (0..loaders.len())
            .find(|index| !holders.contains(index) && loaders[*index].needs().any(|needed| holders.contains(&needed)))
        {
            holders.push(holder);
        }
        if self.scenario.steps.iter().any(|step| matches!(step, Step::SetContext { .. })) {
            self.say("Thread.currentThread().setContextClassLoader(CONTEXT = APPLICATION);".into());
        }
        holders.retain(|&holder| self.built[holder]);
        holders.sort_unstable();
        for &holder in holders.iter().rev() {
            self.close(holder);
            self.say(format!("NAMES.remove(l{holder});"));
        }
        self.say(format!("dropped = new WeakReference<>(l{dropped});"));
    }
}
