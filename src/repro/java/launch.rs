//! What a scenario asks of the JVM that runs its reproducer.

use std::path::Path;

use super::library::Support;
use super::text::{comment, literal};
use crate::rules::Aspect;
use crate::scenario::{Route, Scenario, Step, Way};
use crate::subject::java::{JavaLoader, UserOptions, is_agent};

const OLDEST_RELEASE: u16 = 8;
const FIRST_WITH_MODULES: u16 = 9;
/// A class file's major version, less its release.
const VERSION_OFFSET: u16 = 44;

/// The members that make the reproducer start a second JVM, if a plain `java` will not do.
/// `is_ascii` tells whether every file name is.
pub fn second_jvm(support: &Support, aspect: Aspect, subject: &JavaLoader, is_ascii: bool) -> Option<String> {
    const OPENS: &[&str] =
        &["--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.net=ALL-UNNAMED"];
    let protected = ["loadAndResolve", "findLoaded", "define", "addURL", "PausePoints", "lookUpPackage"];
    // An agent or a file of the user's is of no use on another machine.
    let given = subject.jvm_options.iter().map(|option| option.to_string_lossy());
    let given: Vec<_> = given.filter(|option| !is_agent(option) && !names_a_file(option)).collect();
    let needs: [(bool, &str, &[&str]); 7] = [
        (protected.iter().any(|name| support.mentions(name)), "reach protected members", OPENS),
        (support.mentions("PausePoints"), "pause threads", &["--enable-final-field-mutation=ALL-UNNAMED"]),
        (support.mentions("applicationFiles"), "put files on the application path", &[]),
        (
            aspect == Aspect::Survival,
            "see it die",
            &[
                "-Xmx768m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+SuppressFatalErrorMessage",
            ],
        ),
        (aspect == Aspect::Collection, "clear soft references", &["-XX:SoftRefLRUPolicyMSPerMB=0"]),
        (!is_ascii, "name files outside ASCII", &[]),
        (!given.is_empty(), "have the options that the check had", &[]),
    ];
    let (reasons, options): (Vec<_>, Vec<_>) =
        needs.into_iter().filter(|(needed, ..)| *needed).map(|(_, reason, options)| (reason, options)).unzip();
    let theirs = UserOptions::given(&subject.jvm_options);
    let ours = options.concat().into_iter().filter(|ours| theirs.leave_room_for(ours));
    let options = ["-XX:+IgnoreUnrecognizedVMOptions"].into_iter().chain(ours).map(Into::into).chain(given);
    let options: Vec<_> = options.map(|option| literal(&option)).collect();
    let locale = if is_ascii { "" } else { "\n    static final String LOCALE = \"C.UTF-8\";" };
    (!reasons.is_empty()).then(|| {
        format!(
            "    {}\n    static final String[] OPTIONS = {{\n        {}}};{locale}",
            comment(&format!("The steps run in a second JVM, to {}.", reasons.join(" and to "))),
            options.join(",\n        ")
        )
    })
}

fn names_a_file(option: &str) -> bool {
    option.starts_with('@') || option.split(['=', ':', ';']).any(|part| Path::new(part).is_absolute())
}

/// Refuses the Java releases on which something else is due than on `release`.
pub fn release_guard(scenario: &Scenario, release: u16) -> Option<String> {
    let classes = || scenario.entries.iter().flat_map(|entry| &entry.classes);
    let resources = scenario.entries.iter().flat_map(|entry| &entry.resources);
    let mut asks = scenario.steps.iter().flat_map(Step::asks);
    let needs_modules = asks.any(|ask| ask.route == Route::Module)
        || scenario.entries.iter().any(|entry| entry.module.is_some())
        || scenario.steps.iter().any(|step| matches!(step, Step::Use { way: Way::Module | Way::Resources, .. }));
    let turning_points: Vec<_> = classes()
        .map(|class| class.major_version() - VERSION_OFFSET)
        .chain(classes().filter_map(|class| class.release))
        .chain(resources.filter_map(|file| file.release))
        .chain(needs_modules.then_some(FIRST_WITH_MODULES))
        .filter(|&point| point > OLDEST_RELEASE)
        .collect();
    let oldest = turning_points.iter().copied().filter(|&point| point <= release).max().unwrap_or(OLDEST_RELEASE);
    let newest = turning_points.iter().filter(|&&point| point > release).min();
    let newest = newest.map_or("Integer.MAX_VALUE".to_owned(), |point| (point - 1).to_string());
    (!turning_points.is_empty()).then(|| format!("requireJava({oldest}, {newest});"))
}
