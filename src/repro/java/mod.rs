//! `Repro.java`: one finding as a program that needs only a JDK and the subject's classpath.

mod checks;
mod files;
mod launch;
mod library;
mod steps;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;
use std::time::Duration;

use checks::{APPLICATION_COPY, Checks};
use library::Support;
use steps::Script;
pub use text::comment;
use text::{literal, method};

use super::fault::Fault;
use crate::error::Result;
use crate::model::{Layout, application_resource, expectations};
use crate::report::printable;
use crate::rules::{Aspect, Expected};
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE, class_file};
use crate::scenario::{Code, Scenario, Step};
use crate::stage::{Stage, Staged};
use crate::subject::java::Jvm;
use crate::subject::protocol::Request;

/// The least time after which a reproducer calls a silence a hang.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
/// What is added where the fault is no hang, so that a slow machine is not taken for one.
const SPARE_TIME: Duration = Duration::from_secs(60);

/// The program's text. `timeout` is how long the check let a step go unanswered.
pub fn program(fault: &Fault<'_>, jvm: &Jvm, timeout: Duration) -> Result<String> {
    let mut stage = Stage::new()?;
    let staged = stage.stage(fault.scenario)?;
    let request = Request::new(fault.scenario, &staged);
    let mut members = vec![method("steps", "Throwable", &statements(fault, &request))];
    members.extend(trial(fault).map(|statements| method("trial", "Throwable", &[statements])));
    let mut writes = files::entries(fault.scenario, &staged)?;
    writes.extend(known_copies(fault, &staged, &Support::of(&members.concat())));
    members.push(method("files", "IOException", &writes));
    if uses_application_path(fault.scenario) {
        let mut writes = vec![comment(&format!("The empty class {APPLICATION_CLASS}, and a resource"))];
        writes.extend(files::tree(&stage.application.path.with_file_name(""), &stage.application.path)?);
        members.push(method("applicationFiles", "IOException", &writes));
    }
    let source = jvm.given.is_source().then(|| std::path::absolute(&jvm.given.loader).unwrap_or_default());
    let source = source.as_ref().map(|path| path.to_string_lossy());
    let is_ascii =
        fault.scenario.to_toml().is_ascii() && source.iter().all(|path| path.is_ascii()) && jvm.class.is_ascii();
    let mut constants = constants(fault, &jvm.class, source.as_deref(), timeout);
    constants.extend(launch::second_jvm(&Support::of(&members.join("\n")), fault.case.aspect, &jvm.given, is_ascii));
    let own = format!("{}\n\n{}", constants.join("\n"), members.join("\n\n"));
    let Support { imports, helpers, .. } = Support::of(&own);
    Ok(format!(
        "{}\n{imports}\n\n@SuppressWarnings({{\"deprecation\", \"unchecked\"}})\npublic class Repro {{\n{own}\n\n    \
         // The rest is helpers, which know nothing of this finding.\n\n{helpers}\n}}\n",
        heading(fault, jvm)
    ))
}

fn heading(fault: &Fault<'_>, jvm: &Jvm) -> String {
    let mut lines = fault.summary(&jvm.class);
    if jvm.given.is_source()
        && let Some(file) = Path::new(&jvm.given.loader).file_name()
    {
        lines.push(printable(&format!("It needs {} too: pass the two on together.", file.display())));
    }
    lines.extend(
        [
            "",
            "Run:  java -cp CLASSPATH Repro.java",
            "On Java 8:  javac Repro.java && java -cp CLASSPATH:. Repro",
            "Exits with 1 while the fault is there, 0 once it is fixed, and 2 if it could not check.",
        ]
        .map(String::from),
    );
    lines.iter().map(|line| comment(line).trim_end().to_owned() + "\n").collect()
}

fn constants(fault: &Fault<'_>, class: &str, source: Option<&str>, timeout: Duration) -> Vec<String> {
    let text = |name: &str, value: &str| format!("    static final String {name} = {};", literal(value));
    let spare = if fault.case.aspect == Aspect::Termination { Duration::ZERO } else { SPARE_TIME };
    let patience = timeout.max(LEAST_PATIENCE).saturating_add(spare).as_secs().min(i32::MAX as u64);
    let mut constants = vec![text("SUBJECT", class)];
    if let Some(path) = source {
        constants.push(format!(
            "    {}",
            comment("Compiled if the class is not on the classpath. It may also be in the working folder.")
        ));
        constants.push(text("SOURCE", path));
    }
    constants.push(text("EXPECTED", &format!("{:.2000}", printable(&fault.deviation.expected.words(fault.scenario)))));
    constants.push(format!("    static final int PATIENCE_SECONDS = {patience};"));
    constants
}

fn statements(fault: &Fault<'_>, request: &Request) -> Vec<String> {
    let Fault { scenario, case, deviation, target, .. } = *fault;
    let due = expectations(scenario, &Layout::new(&scenario.entries), target);
    let checks = Checks { scenario, index: case.step, aspect: case.aspect, deviation, due };
    let mut script = Script::new(scenario, &request.root);
    script.statements.extend(launch::release_guard(scenario, target.release));
    script.statements.push("files();".into());
    // Naming this flag makes the threads `Flushable`, which the initialisers of such classes need.
    if scenario.entries.iter().flat_map(|entry| &entry.classes).any(|class| class.code == Some(Code::Count)) {
        script.statements.push("initialised = false;".into());
    }
    // The JVM may be seen to die some steps after the one that killed it.
    let is_loss = matches!(case.aspect, Aspect::Termination | Aspect::Survival);
    for (index, command) in request.steps.iter().enumerate().filter(|(index, _)| is_loss || *index <= case.step) {
        let guilty = index == case.step;
        script.begin(index, &command.step);
        if guilty {
            script.statements.extend(checks.before());
        }
        script.load(index, command);
        if !(guilty && case.aspect == Aspect::Laziness) {
            script.act(index, command);
        }
    }
    if case.aspect == Aspect::Closing {
        script.close_all();
    }
    script.statements.extend(checks.after());
    let may_repeat = case.aspect != Aspect::Collection && (fault.comes_and_goes() || has_race(scenario));
    if is_loss || may_repeat {
        script.close_all();
    }
    script.statements
}

fn has_race(scenario: &Scenario) -> bool {
    scenario.steps.iter().any(|step| matches!(step, Step::Race { .. }))
}

/// What happens around the steps, if anything does.
fn trial(fault: &Fault<'_>) -> Option<String> {
    let run = match (fault.comes_and_goes(), has_race(fault.scenario)) {
        (true, _) => "repeat();",
        (false, true) => "steps();\nif (unforced) repeat();",
        (false, false) => "steps();",
    };
    match (fault.case.aspect, &fault.deviation.expected) {
        (Aspect::Collection, _) => Some("steps();\ncheck(isCollected(), \"something still holds it\");".into()),
        (Aspect::Class, Expected::That(_)) => {
            Some(format!("Object refusal = attempt(() -> {{ {run} return null; }});\ncheck(refusal == null, refusal);"))
        }
        _ => (run != "steps();").then(|| run.to_owned()),
    }
}

/// Lets the reproducer say which file a class or a resource came from.
fn known_copies(fault: &Fault<'_>, staged: &Staged, support: &Support) -> Vec<String> {
    let (scenario, mut copies) = (fault.scenario, Vec::new());
    let by_digest = (Aspect::RESOURCES | Aspect::Use).contains(fault.case.aspect);
    for id in files::all(scenario) {
        let label = files::label(scenario, id);
        if by_digest {
            copies.push(files::known_copy(&files::digest_key(staged.digest(id)), &label));
        } else if support.mentions("fileOf") && id.file < scenario.entries[id.entry].classes.len() {
            copies.push(files::known_copy(&id.mark(staged.salt), &label));
        }
    }
    if by_digest && let Some((_, name)) = scenario.steps.get(fault.case.step).and_then(Step::lookup) {
        copies.extend(
            application_resource(name).map(|digest| files::known_copy(&files::digest_key(digest), APPLICATION_COPY)),
        );
    }
    copies
}

fn uses_application_path(scenario: &Scenario) -> bool {
    let text = scenario.to_toml();
    [APPLICATION_CLASS, &class_file(APPLICATION_CLASS), APPLICATION_RESOURCE].iter().any(|name| text.contains(name))
}
