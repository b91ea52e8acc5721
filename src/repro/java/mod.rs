//! One finding as Java source that needs only a JDK and the subject's classpath: a program, or a JUnit test.

mod checks;
mod class_files;
mod files;
mod launch;
mod library;
mod steps;
mod subject;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

use checks::{Assertion, Checks};
use files::Files;
use library::Support;
use steps::Script;
use subject::Subject;
pub use text::comment;
use text::{callable, literal, method};

use super::fault::Fault;
use crate::error::Result;
use crate::model::{Layout, expectations};
use crate::report::printable;
use crate::rules::{Aspect, Expected, Symptom};
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE, class_file, package};
use crate::scenario::{Code, Scenario, Step};
use crate::stage::{Stage, Staged};
use crate::subject::java::Jvm;
use crate::subject::protocol::{Access, Request};

/// The least time after which a reproducer calls a silence a hang.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
/// What is added where the fault is no hang, so that a slow machine is not taken for one.
const SPARE_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Program,
    Test,
}

/// The text of `Repro.java` and of `ReproTest.java`. `timeout` is how long the check let a step go unanswered.
pub fn sources(fault: &Fault<'_>, jvm: &Jvm, timeout: Duration) -> Result<[String; 2]> {
    let mut stage = Stage::new()?;
    stage.jars.clone_from(&fault.target.jars);
    let staged = stage.stage(fault.scenario)?;
    Ok([Form::Program, Form::Test].map(|form| source(fault, jvm, &staged, timeout, form)))
}

fn source(fault: &Fault<'_>, jvm: &Jvm, staged: &Staged, timeout: Duration, form: Form) -> String {
    let (construction, scenario) = (&jvm.construction.get().cloned().unwrap_or_default(), fault.scenario);
    // A test lies in the subject's package. The source launcher would put a program in another loader.
    let joins_package = form == Form::Test && construction.access == Access::Package;
    let subject =
        Subject { class: &jvm.class, construction, is_direct: joins_package || construction.access == Access::Public };
    let mut members = vec![method("steps", &without_unused_variables(statements(fault, &subject, staged, timeout)))];
    // One builder of class files is enough to read.
    if members[0].contains("classFile(") {
        members[0] = members[0].replace("emptyClass(\"", "classFile(52, 0x0021, \"");
    }
    members.extend(uses_application_path(scenario).then(|| method("applicationFiles", &files::application())));

    let is_ascii = scenario.to_toml().is_ascii() && jvm.class.is_ascii();
    let second_jvm =
        launch::second_jvm(&Support::of(&members.join("\n"), &[]), fault.case.aspect, &jvm.given, is_ascii);
    let test = format!(
        "    @Test\n    void {}(@TempDir Path folder) throws Exception {{\n        root = folder.toRealPath();\n        {}();\n    }}",
        fault.rule.id.replace(['/', '-'], "_"),
        if second_jvm.is_some() { "inSecondJvm" } else { "steps" }
    );
    let shows_a_list = matches!(fault.case.aspect, Aspect::List | Aspect::Use | Aspect::Closing) || has_race(scenario);
    let reopens = scenario.changes_files()
        || scenario.steps.iter().any(|step| matches!(step, Step::Dispose { .. } | Step::Release));
    let also = [
        (form == Form::Program || second_jvm.is_some(), "main"),
        (second_jvm.is_some(), "inSecondJvm"),
        (true, "Path"),
        (shows_a_list, "lists"),
        (members[0].contains(".getResources(") || members[0].contains("used"), "enumerations"),
        (reopens && scenario.steps.iter().any(|step| step.lookup().is_some()), "connect"),
        (scenario.entries.iter().any(|entry| entry.file_name.is_some()) || scenario.changes_files(), "subfolders"),
        (counts_calls(scenario), "initialised"),
        (members[0].contains(".invoke("), "invoke"),
    ];
    let own = (form == Form::Test)
        .then_some(test)
        .into_iter()
        .chain(members)
        .chain(second_jvm)
        .collect::<Vec<_>>()
        .join("\n\n");
    let also: Vec<_> = also.into_iter().filter_map(|(applies, name)| applies.then_some(name)).collect();
    let Support { imports, helpers, .. } = Support::of(&own, &also);
    let start = match form {
        Form::Program => format!("{imports}\npublic class Repro"),
        Form::Test => {
            let package = Some(package(&jvm.class)).filter(|package| joins_package && !package.is_empty());
            let package =
                package.map(|name| format!("package {};\n\n", literal(name).trim_matches('"'))).unwrap_or_default();
            format!(
                "{package}{imports}import org.junit.jupiter.api.Test;\nimport org.junit.jupiter.api.io.TempDir;\n\nclass ReproTest"
            )
        }
    };
    format!("{}{start} {{\n    static Path root;\n{own}\n\n{helpers}\n}}\n", heading(fault, form))
}

fn heading(Fault { rule, scenario, .. }: &Fault<'_>, form: Form) -> String {
    let run = "Run: java -cp CLASSPATH Repro.java. It exits with 1 while the fault is there, and with 2 if it could not check.";
    let jars = "It uses real jars. The system property `jars` names their folder.";
    let claim = format!("loadercheck's {} ({}): {}", rule.id, rule.level, rule.statement);
    let lines = [Some(&*claim), (form == Form::Program).then_some(run), scenario.is_real().then_some(jars)];
    lines.into_iter().flatten().map(|line| comment(line) + "\n").collect()
}

fn statements(fault: &Fault<'_>, subject: &Subject<'_>, staged: &Staged, timeout: Duration) -> Vec<String> {
    let Fault { scenario, case, deviation, target, .. } = *fault;
    let marks_copies = matches!(deviation.symptom, Symptom::WrongCopy | Symptom::WrongSupertype)
        && Aspect::CLASSES.contains(case.aspect)
        || scenario.steps.get(case.step).and_then(Step::lookup).is_some_and(|(_, name)| name.ends_with(".class"))
        || scenario.steps.iter().any(|step| matches!(step, Step::Rewrite { .. }));
    let (files, request) = (&Files { scenario, staged, marks_copies }, Request::new(scenario, staged));
    let due = expectations(scenario, &Layout::new(&scenario.entries), target);
    let checks = Checks { files, index: case.step, aspect: case.aspect, deviation, due };
    let mut script = Script::new(scenario, subject, &request.root);
    script.statements = files.statements();
    // The JVM may be seen to die some steps after the one that killed it.
    let is_loss = matches!(case.aspect, Aspect::Termination | Aspect::Survival);
    for (index, command) in request.steps.iter().enumerate().filter(|(index, _)| is_loss || *index <= case.step) {
        let guilty = index == case.step;
        script.begin(&command.step);
        script.watches_context = guilty && case.aspect == Aspect::ContextLoader;
        script.ends_at_url = guilty
            && case.aspect == Aspect::Url
            && matches!(deviation.expected, Expected::Copies(_) | Expected::NoException)
            && matches!(command.step, Step::Resource { .. });
        script.statements.extend(checks.before().filter(|_| guilty));
        script.load(index, &command.step);
        if !(guilty && case.aspect == Aspect::Laziness) {
            script.act(index, command);
        }
    }
    if case.aspect == Aspect::Closing && case.step >= request.steps.len() {
        script.closings.clear();
        script.close_all();
    }
    let expected = literal(&format!("{:.300}", printable(&deviation.expected.words(scenario))));
    let check = |Assertion { holds, observed }| format!("check({holds}, {expected}, {observed});");
    script.statements.extend(checks.assertion(&script.closings).map(check));
    let repeats = fault.comes_and_goes() && case.aspect != Aspect::Collection;
    if is_loss || repeats {
        script.close_all();
    }

    let mut body = script.statements;
    if repeats {
        body = vec![format!("repeat({});", callable(&body))];
    }
    if case.aspect == Aspect::Collection {
        let freed = format!("boolean freed = isCollected({});", callable(&body));
        body = vec![freed, check(Assertion { holds: "freed".into(), observed: literal("something still holds it") })];
    } else if matches!((case.aspect, &deviation.expected), (Aspect::Class, Expected::That(_))) {
        let refusal = format!("Object refusal = attempt({});", callable(&body));
        body = vec![refusal, check(Assertion { holds: "refusal == null".into(), observed: "refusal".into() })];
    }
    if case.aspect == Aspect::Termination || counts_calls(scenario) {
        let spare = if case.aspect == Aspect::Termination { Duration::ZERO } else { SPARE_TIME };
        let seconds = timeout.max(LEAST_PATIENCE).saturating_add(spare).as_secs().min(i32::MAX as u64);
        body = vec![format!("within({seconds}, {});", callable(&body))];
    }
    launch::release_guard(scenario, target.release).into_iter().chain(subject.factory()).chain(body).collect()
}

/// A step whose result is not looked at again is only a call.
fn without_unused_variables(statements: Vec<String>) -> Vec<String> {
    let text = statements.join("\n");
    let names: Vec<_> = library::names(&text).collect();
    let plain = |line: &str| {
        let declaration = line.trim_start().strip_prefix("Object ").and_then(|rest| rest.split_once(" = "));
        let unused = declaration
            .filter(|(name, call)| call.ends_with(");") && names.iter().filter(|each| each == name).count() == 1);
        unused.map_or_else(|| line.to_owned(), |(name, _)| line.replacen(&format!("Object {name} = "), "", 1))
    };
    text.lines().map(plain).collect()
}

/// Such a class's initialiser needs a thread that is `Flushable`.
fn counts_calls(scenario: &Scenario) -> bool {
    scenario.entries.iter().flat_map(|entry| &entry.classes).any(|class| class.code == Some(Code::Count))
}

fn has_race(scenario: &Scenario) -> bool {
    scenario.steps.iter().any(|step| matches!(step, Step::Race { .. }))
}

fn uses_application_path(scenario: &Scenario) -> bool {
    let text = scenario.to_toml();
    [APPLICATION_CLASS, &class_file(APPLICATION_CLASS), APPLICATION_RESOURCE].iter().any(|name| text.contains(name))
}
