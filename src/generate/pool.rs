//! Small pools of names, so that shadowing is common and sloppy keys collide.

use std::sync::LazyLock;

use enumset::EnumSet;

use super::choices::Choices;
use super::features::Feature;
use crate::profile::{Capability, Target};
use crate::scenario::names::{
    APPLICATION_CLASS, APPLICATION_RESOURCE, DECOY_NAME, DECOY_PATH, JDK_RESOURCE, NEIGHBOUR, SERVICES, is_binary_name,
    is_storable,
};
use crate::scenario::{Name, Scenario, is_reserved};

const PLAIN: &[&str] = &["p.A", "p.B", "p.C", "q.A", "p.D", "p.q.A", "q.B"];
/// Equal by hash code, simple name, prefix, outer class, separator, suffix, or what is left of ".class".
const CONFUSABLE: &[[&str; 2]] = &[
    ["p.Aa", "p.BB"],
    ["p.A", "q.A"],
    ["p.A", "p.AB"],
    ["p.A", "p.A$B"],
    ["p.A.B", "p.A$B"],
    ["p.q.A", "p.q_A"],
    ["p.q.A", "pq.A"],
    ["p.A", "pp.A"],
    ["p.q", "p.q.A"],
    ["p.classes.A", "pes.A"],
    [
        "p.a.very.deep.place.with.a.rather.lengthy.name.that.goes.on.and.on.A",
        "p.a.very.deep.place.with.a.rather.lengthy.name.that.goes.on.and.on.B",
    ],
];
const CASE_TWINS: [&str; 2] = ["p.A", "p.a"];
const LOOKALIKES: &[&str] = &["javafoo.A", "javax.p.A", "javafoo.A", "p.java.A", "sun.p.A", "javaA"];
pub const UNUSUAL: &[&str] = &[
    "p.A$B",
    "p.A$1",
    "p.A B",
    "p.A+B",
    "p.A%20B",
    "p.100%",
    "p.A#B",
    "p.A!B",
    "p.A-B",
    "p.Größe",
    "p.类",
    "p.ü.A",
    "p.𝐀",
];
const JDK_SHADOWS: &[&str] = &["java.lang.String", "java.util.ArrayList"];
pub const ODD: &[&str] =
    &["", ".", "p/A", "p.", ".p.A", "p..A", "p.A.", "p.A[]", "Lp.A;", "/p/A", "[", "[V", "a\0b", "a:b", "a\\b", "a\nb"];
/// The last has one dimension too many.
pub static MALFORMED_ARRAYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let names = [
        "[", "[V", "[[V", "[X", "[i", "[II", "[L", "[L;", "[Lp.A", "[p.A", "[p.A;", "[Lp/A;", "[Lp.A;;", "[Lp.A;x",
        "[Lp..A;", "[L[I;", "[Lp.;", "[L.p.A;", "[Lp.A[];", "[LLp.A;;",
    ];
    names.into_iter().map(str::to_owned).chain(["[".repeat(256) + "I"]).collect()
});
const ABSENT: &[&str] = &["p.Z", "z.A", "Z", "int", "p", "p.A.class", "p.A$Z"];
const RESOURCES: &[&str] = &[
    "r.txt",
    "p/r.txt",
    "p/s.txt",
    "q/r.txt",
    "META-INF/services/p.A",
    "p/r",
    "p/r.v1.txt",
    "META-INF/x.txt",
    "p/q/r.txt",
    ".r",
];
pub const ODD_RESOURCES: &[&str] = &[
    "",
    ".",
    "..",
    "/",
    "p",
    "p/",
    "/r.txt",
    "/p/r.txt",
    "./r.txt",
    "p//r.txt",
    "p/r.txt/",
    "p/../r.txt",
    "p\\r.txt",
    "a\0b",
    "a:b",
    "a\nb",
    "%",
    "%zz",
    "a?b",
    "a*",
    "a[0]",
];
pub const UNUSUAL_RESOURCES: &[&str] =
    &["a b.txt", "p/a+b.txt", "p/a%20b.txt", "100%.txt", "a#b.txt", "p/a;b.txt", "p/é.txt", "类/r.txt", "a&b=c.txt"];

/// The names of one block of scenarios.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    /// Classes that entries may hold.
    pub classes: Vec<Name>,
    /// Pairs among them that a sloppy key confuses.
    pub twins: Vec<[Name; 2]>,
    /// Classes that are only asked for.
    pub strangers: Vec<Name>,
    /// Resources that entries may hold.
    pub resources: Vec<Name>,
    /// Resources that are only asked for.
    pub stray_resources: Vec<Name>,
}

impl Pool {
    pub fn new(choices: &mut Choices<'_>, features: EnumSet<Feature>, target: &Target) -> Self {
        let on = |feature| features.contains(feature);
        let mut classes: Vec<String> =
            PLAIN[..choices.within(2..=PLAIN.len())].iter().map(|name| (*name).to_owned()).collect();
        let mut strangers = vec![choices.pick(ABSENT).to_owned()];
        let mut resources: Vec<String> = (0..3).map(|_| choices.pick(RESOURCES).to_owned()).collect();
        let mut strays = vec!["z.txt".to_owned(), APPLICATION_RESOURCE.to_owned()];
        let mut draw = |from: &[&str], count: usize, into: &mut Vec<String>| {
            into.extend((0..count).map(|_| choices.pick(from).to_owned()))
        };
        for (feature, from, count) in [
            (Feature::Lookalikes, LOOKALIKES, 2),
            // The last two are also letters of descriptors.
            (Feature::DefaultPackage, &["A", "B", "Logger", "I"], 2),
            (Feature::JavaPackage, &["java.p.A"], 1),
            (Feature::UnusualNames, UNUSUAL, 5),
            (Feature::JdkNames, JDK_SHADOWS, 2),
        ] {
            draw(from, if on(feature) { count } else { 0 }, &mut classes);
        }
        draw(ODD, if on(Feature::OddNames) { 4 } else { 0 }, &mut strangers);
        draw(UNUSUAL_RESOURCES, if on(Feature::UnusualNames) { 5 } else { 0 }, &mut resources);
        draw(ODD_RESOURCES, if on(Feature::OddNames) { 8 } else { 0 }, &mut strays);
        if on(Feature::Uses) {
            resources.extend(["r.txt", NEIGHBOUR, "p/r.txt", "p/s.txt", SERVICES].map(str::to_owned));
        }
        if on(Feature::JdkNames) {
            strays.extend(target.has(Capability::JavaApi).then(|| JDK_RESOURCE.to_owned()));
            draw(&["java.lang.String", "java.lang.Object", "java.lang.Runnable"], 1, &mut strangers);
            if target.has(Capability::Jvm) {
                strangers.extend(
                    ["java.sql.Date", "javax.net.SocketFactory", "java.util.logging.Logger"].map(str::to_owned),
                );
                strangers.extend((target.release >= 11).then(|| "java.net.http.HttpClient".to_owned()));
                draw(&["javax.net.SocketFactory", "java.sql.Date"], 1, &mut classes);
            }
        }
        let mut pairs = Vec::new();
        if on(Feature::Confusable) {
            let twins = target.has(Capability::CaseSensitiveFiles) && choices.percent(25);
            pairs.extend([
                if twins { CASE_TWINS } else { choices.pick(CONFUSABLE) },
                choices.pick(CONFUSABLE),
                choices.pick(&CONFUSABLE[..4]),
            ]);
            classes.extend(pairs.concat().into_iter().map(str::to_owned));
            resources.extend(if twins { ["p/r.txt", "p/R.txt"] } else { ["p/Aa.txt", "p/BB.txt"] }.map(str::to_owned));
        }
        if on(Feature::Many) {
            classes.extend((0..choices.within(10..=40)).map(|number| format!("p.N{number}")));
        }
        if on(Feature::Escapes) {
            let outside = [
                format!("../{DECOY_NAME}"),
                format!("p/../../{DECOY_NAME}"),
                format!("%2e%2e/{DECOY_NAME}"),
                DECOY_PATH.to_owned(),
            ];
            strays.extend(outside.map(|path| path + ".outside"));
        }
        if target.has(Capability::ApplicationLoader) {
            if choices.percent(15) { &mut classes } else { &mut strangers }.push(APPLICATION_CLASS.to_owned());
        }
        let declared: Vec<_> = target.profile.exceptions.iter().flat_map(|exception| exception.patterns()).collect();
        if let Some(pattern) = choices.any(&declared).filter(|_| choices.percent(70)) {
            let edges = edges(pattern);
            resources.extend(edges.iter().map(|name| name.replace('.', "/") + ".txt"));
            classes.extend(edges);
        }
        let exceptions = || target.profile.exceptions.iter();
        if let Some(class) = choices.any(&Vec::from_iter(exceptions().flat_map(|exception| &exception.classes))) {
            let near = [class.clone(), format!("{class}$B"), format!("{class}B")];
            classes.extend(near.into_iter().filter(|name| can_be_staged(name)));
        }
        if let Some(path) = choices.any(&Vec::from_iter(exceptions().flat_map(|exception| &exception.resources))) {
            let near = match path.strip_suffix('/') {
                Some(folder) => [format!("{folder}/r.txt"), format!("{folder}x/r.txt")],
                None => [path.clone(), format!("{path}x")],
            };
            resources.extend(near.into_iter().filter(|name| is_storable(name) && !is_reserved(name)));
        }
        let usable = |names: Vec<String>| {
            let mut unique: Vec<Name> = Vec::new();
            for name in names.into_iter().filter(|name| target.can_write(name)) {
                unique.extend((!unique.iter().any(|known| **known == name)).then(|| name.into()));
            }
            unique
        };
        Self {
            classes: usable(classes),
            twins: pairs.iter().map(|pair| pair.map(Name::from)).collect(),
            strangers: usable(strangers),
            resources: usable(resources),
            stray_resources: usable(strays),
        }
    }

    /// Takes the names of the scenario's files, and keeps only a few of its own.
    pub fn prefer_names_of(&mut self, scenario: &Scenario, choices: &mut Choices<'_>) {
        let classes = scenario.entries.iter().flat_map(|entry| &entry.classes).map(|class| class.name.clone());
        let resources = scenario.entries.iter().flat_map(|entry| &entry.resources).map(|file| file.name.clone());
        for (fresh, known) in [(&mut self.classes, Vec::from_iter(classes)), (&mut self.resources, resources.collect())]
        {
            choices.shuffle(fresh);
            fresh.truncate(2);
            fresh.extend(known);
            fresh.sort();
            fresh.dedup();
        }
    }
}

/// Names just inside and just outside a declared prefix or package.
fn edges(pattern: &str) -> Vec<String> {
    let stem = pattern.trim_end_matches('.');
    let short = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
    let names =
        [format!("{stem}.A"), format!("{stem}.p.A"), format!("{stem}x.A"), format!("{short}.A"), format!("p.{stem}.A")];
    names.into_iter().filter(|name| can_be_staged(name)).collect()
}

fn can_be_staged(class: &str) -> bool {
    is_binary_name(class) && class.len() < 150 && is_storable(class) && !class.starts_with("java.")
}
