//! A scenario's steps as Java statements. Loader 0 is the variable `l0`, and what step 1 gives is `step1`.

use std::path::Path;

use super::class_files::class_bytes;
use super::files::relative;
use super::subject::Subject;
use super::text::literal;
use crate::report::describe;
use crate::scenario::{Ask, Class, Name, Parent, Pause, Route, Scenario, Step, Way};
use crate::subject::protocol::Command;

pub const APPLICATION: &str = "ClassLoader.getSystemClassLoader()";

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

pub struct Script<'a> {
    scenario: &'a Scenario,
    subject: &'a Subject<'a>,
    /// The folder in which the commands' files were staged.
    root: &'a Path,
    built: Vec<bool>,
    closed: Vec<bool>,
    /// The calls of the step note whether they change the context loader.
    pub watches_context: bool,
    /// The step fails at `getResource`, so its other lookups are left out.
    pub ends_at_url: bool,
    /// The variables that hold what closing threw, since the step began.
    pub closings: Vec<String>,
    pub statements: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(scenario: &'a Scenario, subject: &'a Subject<'a>, root: &'a Path) -> Self {
        let (built, closed) = (vec![false; scenario.loaders.len()], vec![false; scenario.loaders.len()]);
        Self {
            scenario,
            subject,
            root,
            built,
            closed,
            watches_context: false,
            ends_at_url: false,
            closings: Vec::new(),
            statements: Vec::new(),
        }
    }

    fn say(&mut self, statement: String) {
        self.statements.push(statement);
    }

    /// `call` as a `Callable`.
    fn callable(&self, call: &str, interrupted: bool) -> String {
        let wrappers = [(interrupted, "interrupted"), (self.watches_context, "watchingContext")];
        wrappers
            .iter()
            .filter(|(applies, _)| *applies)
            .fold(format!("() -> {call}"), |inner, (_, name)| format!("() -> {name}({inner})"))
    }

    fn request(&self, Ask { loader, name, route, .. }: &Ask) -> String {
        let name = literal(name);
        match route {
            Route::Direct | Route::Reentrant => format!("l{loader}.loadClass({name})"),
            Route::Locked => format!("{{ synchronized (l{loader}) {{ return l{loader}.loadClass({name}); }} }}"),
            Route::Growing => {
                let add = self.add(*loader, "root.toUri().resolve(folder).toURL()");
                format!("loadWhileGrowing(l{loader}, {name}, folder -> {add})")
            }
            Route::Resolve => format!("loadAndResolve(l{loader}, {name})"),
            Route::Child => format!("new ClassLoader(l{loader}) {{ }}.loadClass({name})"),
            Route::ForName => format!("Class.forName({name}, false, l{loader})"),
            Route::Module => format!("forNameInModule(l{loader}, {name})"),
        }
    }

    fn add(&self, loader: usize, entry: &str) -> String {
        match self.scenario.loaders[loader].suite {
            true => format!("l{loader}.addURL({entry})"),
            false => self.subject.add(&format!("l{loader}"), entry),
        }
    }

    /// Opens a step with the loaders that it is the first to need.
    pub fn begin(&mut self, step: &Step) {
        self.closings.clear();
        step.loaders().into_iter().for_each(|loader| self.build(loader));
    }

    /// Whether a plain `URLClassLoader` will not do for this loader of the suite's.
    fn has_a_part_to_play(&self, index: usize) -> bool {
        let loader = &self.scenario.loaders[index];
        let pauses =
            |ask: &Ask| matches!(ask.pause, Some(Pause::Parent | Pause::Supertype | Pause::Read | Pause::Package));
        !loader.fails.is_empty()
            || !loader.redirects.is_empty()
            || self.scenario.steps.iter().any(|step| match step {
                Step::Race { threads } => threads.iter().any(pauses),
                Step::Load { loader, route: Route::Growing, .. } | Step::AddEntry { loader, .. } => *loader == index,
                _ => matches!(step, Step::Load { route: Route::Reentrant, .. }),
            })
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
            Parent::Application => APPLICATION.to_owned(),
            Parent::Null => "(ClassLoader) null".to_owned(),
            Parent::Loader(parent) => format!("l{parent}"),
        };
        let path = format!(
            "new URL[] {{{}}}",
            loader.path.iter().map(|entry| format!("e{entry}")).collect::<Vec<_>>().join(", ")
        );
        if !loader.suite {
            let siblings: Vec<_> = loader.siblings.iter().map(|sibling| format!("l{sibling}")).collect();
            self.statements.extend(self.subject.build(&format!("l{index}"), &path, &parent, &siblings));
        } else if self.has_a_part_to_play(index) {
            let fails = loader.fails.iter().map(|name| literal(name)).collect::<Vec<_>>().join(", ");
            self.say(format!("SuiteLoader l{index} = new SuiteLoader({path}, {parent}, Arrays.asList({fails}));"));
        } else {
            self.say(format!("URLClassLoader l{index} = new URLClassLoader({path}, {parent});"));
        }
        for redirect in &loader.redirects {
            self.build(redirect.to);
            self.say(format!("l{index}.redirects.put({}, l{});", literal(&redirect.name), redirect.to));
        }
    }

    /// The part of a step that asks for classes.
    pub fn load(&mut self, index: usize, step: &Step) {
        let number = index + 1;
        match step {
            Step::Race { threads } => {
                self.race(number, threads);
                return self.say(format!("Object[] step{number} = finish(race{number});"));
            }
            Step::Load { loader, monitor_held: true, .. } => {
                self.race(number, &step.asks());
                self.say(format!("List<ThreadInfo> blocked{number} = race{number}.runHolding(l{loader});"));
                return self.say(format!("Object step{number} = race{number}.results()[0];"));
            }
            Step::Load { loader, name, route: Route::Reentrant, .. } => {
                if let Some(parent) =
                    self.scenario.loaders[*loader].parent.index().filter(|&each| self.scenario.loaders[each].suite)
                {
                    self.say(format!("l{parent}.reentered = l{loader};\nl{parent}.reenteredName = {};", literal(name)));
                }
            }
            _ => {}
        }
        for (position, ask) in step.asks().iter().enumerate() {
            let (loader, name) = (ask.loader, literal(&ask.name));
            let call = match step {
                Step::FindLoaded { .. } => format!("findLoaded(l{loader}, {name})"),
                Step::Define { .. } => {
                    format!("define(l{loader}, {name}, {})", class_bytes(&Class::new(ask.name.clone())))
                }
                _ => self.request(ask),
            };
            let call = self.callable(&call, matches!(step, Step::Load { interrupted: true, .. }));
            self.say(format!("Object {} = attempt({call});", result(step, index, position)));
        }
    }

    fn race(&mut self, number: usize, threads: &[Ask]) {
        let is_in_a_map =
            |ask: &Ask| matches!(ask.pause, Some(Pause::Define | Pause::Package | Pause::Lock | Pause::Sibling));
        for loader in (0..self.built.len()).filter(|_| threads.iter().any(is_in_a_map)) {
            let with_locks = !self.scenario.loaders[loader].suite;
            self.statements.extend(self.built[loader].then(|| format!("PausePoints.add(l{loader}, {with_locks});")));
        }
        self.say(format!("Race race{number} = new Race(task -> worker(task));"));
        for ask in threads {
            let (pause, call) = (describe::keyword(&ask.pause), self.callable(&self.request(ask), false));
            self.say(format!(
                "race{number}.add(l{}, {}, \"{pause}\", () -> attempt({call}));",
                ask.loader,
                literal(&ask.name)
            ));
        }
    }

    /// The rest of a step.
    pub fn act(&mut self, index: usize, Command { step, moves, .. }: &Command) {
        let number = index + 1;
        match step {
            Step::Run { .. } => self.say(format!("Object returned{number} = attempt(() -> callRun(step{number}));")),
            Step::Resource { loader, name, interrupted } => self.look_up(number, *loader, name, *interrupted),
            Step::Use { loader, name, way } => {
                self.look_up(number, *loader, name, false);
                self.usage(index, *loader, name, *way);
            }
            Step::SetContext { loader } => {
                let context = loader.map_or("null".into(), |loader| format!("l{loader}"));
                self.say(format!("Thread.currentThread().setContextClassLoader({context});"));
            }
            Step::AddEntry { loader, entry } => self.say(self.add(*loader, &format!("e{entry}")) + ";"),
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
            | Step::Inspect { .. }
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
        let name = name.split(&*self.root.to_string_lossy()).map(literal).collect::<Vec<_>>().join(" + root + ");
        let methods = [("url", "getResource"), ("stream", "getResourceAsStream"), ("list", "getResources")];
        for (variable, method) in &methods[..if self.ends_at_url { 1 } else { 3 }] {
            let call = self.callable(&format!("l{loader}.{method}({name})"), interrupted);
            self.say(format!("Object {variable}{number} = read({call});"));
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
                return self.say(format!(
                    "Object used{number} = attempt(() -> list(l{loader}.getResources({})));",
                    literal(place)
                ));
            }
            _ => match way.respelling(name) {
                Some(other) => format!("l{loader}.getResources({})", literal(&other)),
                None => format!("by{way:?}({arguments})"),
            },
        };
        self.say(format!("Object used{number} = read(() -> {call});"));
    }

    fn close(&mut self, index: usize) {
        if !self.built[index] || std::mem::replace(&mut self.closed[index], true) {
            return;
        }
        if self.scenario.loaders[index].suite {
            return self.say(format!("l{index}.close();"));
        }
        self.closings.push(format!("closing{index}"));
        self.say(format!("Object closing{index} = {};", self.subject.close(&format!("l{index}"))));
    }

    /// Children first.
    pub fn close_all(&mut self) {
        (0..self.built.len()).rev().for_each(|index| self.close(index));
    }

    fn drop_with_dependants(&mut self, dropped: usize) {
        let loaders = &self.scenario.loaders;
        let mut holders = vec![dropped];
        while let Some(holder) = (0..loaders.len())
            .find(|index| !holders.contains(index) && loaders[*index].needs().any(|needed| holders.contains(&needed)))
        {
            holders.push(holder);
        }
        if self.scenario.steps.iter().any(|step| matches!(step, Step::SetContext { .. })) {
            self.say(format!("Thread.currentThread().setContextClassLoader({APPLICATION});"));
        }
        for loader in (0..loaders.len()).rev() {
            match holders.contains(&loader) {
                true => self.close(loader),
                false => self.statements.extend(self.built[loader].then(|| format!("KEPT.add(l{loader});"))),
            }
        }
        self.statements.extend(self.subject.factory().map(|_| "KEPT.add(factory);".to_owned()));
        self.say(format!("dropped = new WeakReference<>(l{dropped});"));
    }
}
