//! The `loadercheck` command: turns arguments into calls, and reports into output and exit codes.

mod arguments;
mod bench;
mod init;
mod output;
mod progress;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};

use arguments::{Arguments, Budget, Command, JarArguments, Outputs, Policy, RunArguments, SubjectArguments};
use output::{print, publish};

use crate::campaign::{merge_corpus, record_as_reported};
use crate::error::{Error, Result};
use crate::input::read_text;
use crate::profile::{Profile, Source};
use crate::reference::Order;
use crate::report::{Report, catalogue, printable};
use crate::run::{Check, DEFAULT_CASES, Store};
use crate::scenario::Scenario;
use crate::subject::Subject;
use crate::subject::java::{Build, JavaLoader};

const COULD_NOT_CHECK: u8 = 2;
const INTERRUPTED: i32 = 130;
const DEFAULT_CAMPAIGN: Duration = Duration::from_secs(600);

/// Runs the command.
pub fn main() -> ExitCode {
    // Java users type this by habit, and clap has no long options with one dash.
    let as_long = |word: OsString| if word == "-cp" || word == "-classpath" { "--classpath".into() } else { word };
    let arguments = Arguments::parse_from(std::env::args_os().map(as_long));
    // Without the handler, the subjects still end; only their files stay.
    let _ = ctrlc::set_handler(|| {
        output::hold_exit();
        crate::subject::child::kill_all();
        crate::scratch::remove_all_and_exit(INTERRUPTED);
    });
    let result = execute(arguments.command).and_then(output::delivered);
    output::hold_exit();
    ExitCode::from(result.unwrap_or_else(|error| {
        output::complain(&printable(&error.to_string()));
        COULD_NOT_CHECK
    }))
}

fn execute(command: Command) -> Result<u8> {
    match command {
        Command::Check { run, budget, jars, exhaustive, jacoco } => {
            let check = budgeted(on_jars(check(&run, jacoco)?, &jars)?, &budget).out(out(&run));
            let total = (exhaustive.is_none() && budget.time.is_none())
                .then(|| budget.cases.unwrap_or(DEFAULT_CASES) / check.shard.of);
            let report = progress::showing(&check, progress::Style::Bar(total), || {
                exhaustive.map_or_else(|| check.run(), |bound| check.exhaust(bound))
            })?;
            publish(&report, &run.outputs)
        }
        Command::Replay { scenarios, once, debug, jars, run } => replay(&scenarios, once, debug, &jars, run),
        Command::Fuzz { corpus, jacoco, run, budget } => {
            let mut check = budgeted(check(&run, jacoco)?.seed(fastrand::u32(..).into()), &budget);
            check.time = check.time.or(check.cases.is_none().then_some(DEFAULT_CAMPAIGN));
            check.out.clone_from(&run.out);
            let report = progress::showing(&check, progress::Style::Campaign, || check.campaign(&corpus))?;
            let code = publish(&report, &run.outputs)?;
            record_as_reported(&report).map(|()| code)
        }
        Command::Init { subject, profile, force } => init::init(
            subject.java_loader.as_deref(),
            self::subject(&subject, None, Order::ParentFirst)?,
            &profile,
            force,
        ),
        Command::Merge { inputs, corpus, outputs } => merge(&inputs, corpus.as_deref(), &outputs),
        Command::Bench { subject: SubjectArguments { exec: Some(_), .. }, .. } => Err(Error::Usage(
            "bench cannot time --exec, since the pipe would cost more than the loads: give a --java-loader, \
             or for a loader in Rust, call loadercheck::bench::register"
                .into(),
        )),
        Command::Bench { jars, time, subject } => {
            bench::bench(java_loader(&subject, None)?.as_ref(), subject.name.as_deref(), &jars, time)
        }
        Command::Rules { markdown } => Ok(print(&if markdown { catalogue::markdown() } else { catalogue::list() })),
        Command::Explain { rule } => Ok(print(&match catalogue::explain_unjudged(&rule) {
            Some(reason) => reason,
            None => catalogue::explain(crate::rules::find(&rule).map_err(Error::Usage)?),
        })),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "loadercheck", &mut script);
            Ok(print(&String::from_utf8_lossy(&script)))
        }
    }
}

fn out(run: &RunArguments) -> PathBuf {
    run.out.clone().unwrap_or_else(|| "loadercheck-out".into())
}

fn replay(paths: &[PathBuf], once: bool, debug: Option<u16>, jars: &JarArguments, mut run: RunArguments) -> Result<u8> {
    let mut scenarios: Vec<_> = paths.iter().map(|path| Scenario::read(path)).collect::<Result<_, _>>()?;
    let agent = |port| format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:{port}").into();
    run.subject.jvm_option.extend(debug.map(agent));
    if !once && !run.subject.jvm_option.iter().any(|option| option.to_string_lossy().contains("jdwp")) {
        return publish(&on_jars(check(&run, None)?, jars)?.out(out(&run)).replay(scenarios)?, &run.outputs);
    }
    let (Some(scenario), [path]) = (scenarios.pop(), paths) else {
        return Err(Error::Usage("a single run takes a single scenario: name one".into()));
    };
    let saved = Store::profile_beside(path);
    if run.profile.is_none() && run.policy.is_none() && saved.exists() {
        run.profile = Some(saved);
    }
    let check = on_jars(check(&run, None)?, jars)?;
    debug.iter().for_each(|port| eprintln!("The JVM waits for a debugger on 127.0.0.1:{port}."));
    publish(&check.replay_once(scenario)?, &run.outputs)
}

/// `@FILE` stands for the classpath in that file, which may have an entry on each line.
fn classpath(given: &OsString) -> Result<OsString> {
    let Some(file) = given.to_str().and_then(|given| given.strip_prefix('@')) else { return Ok(given.clone()) };
    let text = read_text(Path::new(file))?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    Ok(lines.collect::<Vec<_>>().join(if cfg!(windows) { ";" } else { ":" }).into())
}

fn on_jars(mut check: Check, arguments: &JarArguments) -> Result<Check> {
    for (flag, given, path) in [
        ("--jars", &arguments.jars, &mut check.jars),
        ("--parent-jars", &arguments.parent_jars, &mut check.parent_jars),
    ] {
        if let Some(given) = given {
            path.extend(std::env::split_paths(&classpath(given)?));
            check.profile_arguments.extend([flag.to_owned(), given.to_string_lossy().into_owned()]);
        }
    }
    Ok(check)
}

fn java_loader(arguments: &SubjectArguments, jacoco: Option<PathBuf>) -> Result<Option<JavaLoader>> {
    let Some(loader) = arguments.java_loader.clone() else { return Ok(None) };
    let classpath = arguments.classpath.as_ref().map(classpath).transpose()?;
    Ok(Some(JavaLoader {
        loader,
        classpath,
        java: arguments.java.clone(),
        jvm_options: arguments.jvm_option.clone(),
        jacoco,
    }))
}

/// The reference loader takes the order that is declared for it.
fn subject(arguments: &SubjectArguments, jacoco: Option<PathBuf>, order: Order) -> Result<Subject> {
    let subject = match (java_loader(arguments, jacoco)?, &arguments.exec) {
        (Some(loader), _) => {
            let (is_junit, options, attaches) = (arguments.in_junit, arguments.build_option.clone(), arguments.attach);
            Subject::java_in(&loader, &Build { is_junit, options, attaches })?
        }
        (None, Some(command)) => Subject::exec(command),
        (None, None) => Subject::reference(order),
    };
    Ok(arguments.name.iter().fold(subject, Subject::named))
}

fn check(run: &RunArguments, jacoco: Option<PathBuf>) -> Result<Check> {
    let mut profile = run.profile.as_deref().map(Profile::read).transpose()?;
    let mut profile_arguments: Vec<_> =
        run.profile.iter().flat_map(|path| ["--profile".to_owned(), path.to_string_lossy().into_owned()]).collect();
    if let Some(policy) = run.policy {
        let (word, named) = match policy {
            Policy::ParentFirst => ("parent-first", Profile::parent_first()),
            Policy::ChildFirst => ("child-first", Profile::child_first()),
        };
        profile.get_or_insert_default().order = named.order;
        profile_arguments.extend(["--policy".to_owned(), word.to_owned()]);
    }
    if run.subject.java_loader.is_none() && run.subject.exec.is_none() {
        profile.get_or_insert_default();
    }
    let child_first = profile.as_ref().is_some_and(|profile| profile.order.first() == Some(&Source::Own));
    let mut check =
        Check::new(subject(&run.subject, jacoco, if child_first { Order::ChildFirst } else { Order::ParentFirst })?);
    (check.profile, check.profile_arguments, check.baseline) = (profile, profile_arguments, run.baseline.clone());
    check.timeout = run.timeout.unwrap_or(check.timeout);
    Ok(check.only(&run.only).strict(run.strict).fail_fast(run.fail_fast).write_baseline(run.write_baseline))
}

fn budgeted(mut check: Check, budget: &Budget) -> Check {
    (check.cases, check.time) = (budget.cases, budget.time);
    check.seed = budget.seed.unwrap_or(check.seed);
    check.jobs = budget.jobs.map_or(check.jobs, usize::from);
    check.shard = budget.shard.unwrap_or(check.shard);
    check
}

fn merge(inputs: &[PathBuf], corpus: Option<&Path>, outputs: &Outputs) -> Result<u8> {
    let (folders, files): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| input.is_dir());
    let reports = files.iter().map(|path| Report::read(path)).collect::<Result<Vec<_>, _>>()?;
    if let Some(report) = folders.iter().find_map(|folder| report_under(folder, &files)) {
        let advice = "name each report itself, and of folders, only corpora";
        return Err(Error::Usage(format!("{} would be left out of the merge: {advice}", report.display())));
    }
    if reports.is_empty()
        && [&outputs.json, &outputs.html, &outputs.junit, &outputs.markdown].iter().any(|path| path.is_some())
    {
        return Err(Error::Usage("there is no report to write: name the JSON reports that are to be merged".into()));
    }
    for folder in folders {
        let into = corpus.ok_or_else(|| {
            Error::Usage(format!("{} is a folder: to join corpora, say into which with --corpus", folder.display()))
        })?;
        print(&format!("{}: {} new file(s)\n", printable(&folder.to_string_lossy()), merge_corpus(folder, into)?));
    }
    Report::merge(reports).map_or(Ok(0), |report| publish(&report, outputs))
}

/// A report in `folder` or below it that is not among those `named`.
fn report_under(folder: &Path, named: &[&PathBuf]) -> Option<PathBuf> {
    let is_named = |path: &Path| named.iter().any(|each| each.canonicalize().ok() == path.canonicalize().ok());
    crate::files::listing(folder).ok()?.into_iter().find_map(|path| match path.is_dir() && !path.is_symlink() {
        true => report_under(&path, named),
        false => (path.extension()? == "json" && !is_named(&path) && Report::read(&path).is_ok()).then_some(path),
    })
}
