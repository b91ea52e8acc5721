//! What fuzz targets call: one entry for a subject, and one for each parser of the suite's.

use std::path::Path;
use std::sync::OnceLock;

use parking_lot::Mutex;

pub use crate::reference::fuzz::{class_file, jar, manifest};

use crate::model::{Layout, situations};
use crate::profile::{Profile, Target};
use crate::run::{Check, Guided};
use crate::scenario::{Scenario, Step};
use crate::subject::protocol::parse_reply;

/// Defines a `cargo fuzz` target for an [`Adapter`](crate::Adapter); it takes what [`conformance!`](crate::conformance) does.
///
/// The crate must depend on `libfuzzer-sys`. A finding is shrunk, saved and printed, and then aborts.
#[macro_export]
macro_rules! fuzz_target {
    ($adapter:expr $(,)?) => {
        $crate::fuzz_target!($adapter, |check| check);
    };
    ($adapter:expr, $adjust:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            let adjust: fn($crate::Check) -> $crate::Check = $adjust;
            $crate::fuzz::subject(bytes, || adjust($crate::Check::new($crate::subject!($adapter))));
        });
    };
}

/// Panics with the report if `bytes` lead to a finding. `check` is called once for the process.
pub fn subject(bytes: &[u8], check: impl FnOnce() -> Check) {
    static GUIDED: OnceLock<Mutex<Guided>> = OnceLock::new();
    let guided = GUIDED.get_or_init(|| Mutex::new(Guided::new(check()).unwrap_or_else(|error| panic!("{error}"))));
    match guided.lock().run(bytes) {
        Ok(None) => {}
        Ok(Some(report)) => panic!("\n{report}"),
        Err(error) => panic!("{error}"),
    }
}

/// A scenario that is accepted must survive a round trip, and the model.
pub fn scenario(bytes: &[u8]) {
    if let Ok(scenario) = Scenario::from_toml(Path::new("fuzz"), &String::from_utf8_lossy(bytes)) {
        assert_eq!(Scenario::from_toml(Path::new("again"), &scenario.to_toml()).ok().as_ref(), Some(&scenario));
        situations(&scenario, &Layout::new(&scenario.entries), &Target::new(Profile::child_first()));
    }
}

/// A profile that is accepted must survive a round trip, and the generator. Baselines come along.
pub fn profile(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = crate::run::baseline::parse(Path::new("fuzz"), &text);
    if let Ok(profile) = Profile::from_toml(Path::new("fuzz"), &text) {
        assert_eq!(Profile::from_toml(Path::new("again"), &profile.to_toml()).ok().as_ref(), Some(&profile));
        let target = Target::new(profile);
        let scenario =
            crate::generate::Generator::new(&target, 0).roll(&mut crate::generate::Dice::seeded(&[bytes.len() as u64]));
        assert!(scenario.is_valid(), "{:?}", scenario.validate());
        situations(&scenario, &Layout::new(&scenario.entries), &target);
    }
}

/// Replies that are accepted must survive the model, whatever they say.
pub fn reply(bytes: &[u8]) {
    use std::sync::{Arc, LazyLock};

    use crate::stage::{Stage, Staged};

    static STAGED: LazyLock<(Scenario, Arc<Staged>)> = LazyLock::new(|| {
        let scenario = Scenario::from_toml(Path::new("built-in"), EVERY_REPLY).expect("it is valid");
        // Only the digests are needed, so the files may go at once.
        let staged =
            Stage::new().and_then(|mut stage| stage.stage(&scenario)).expect("the temporary folder can be written");
        (scenario, staged)
    });
    let (scenario, staged) = &*STAGED;
    let parse = |(line, step): (&[u8], &Step)| parse_reply(line, Some(step)).ok();
    let observations = bytes.split(|byte| *byte == b'\n').zip(&scenario.steps).map_while(parse).collect();
    let history = crate::history::History { observations, ..<_>::default() };
    crate::model::cases(
        scenario,
        &Layout::new(&scenario.entries),
        staged,
        &Target::new(Profile::parent_first()),
        &history,
    );
}

const EVERY_REPLY: &str = r#"
version = 1
loader = [{ path = [0] }, { parent = 0, path = [0] }]
entry = [{ class = [{ name = "p.A", extends = "p.B", code = "count" }, { name = "p.B" }], resource = [{ name = "r" }] }]
step = [
    { op = "load", loader = 1, name = "p.A" },
    { op = "resource", loader = 1, name = "r" },
    { op = "inspect", loader = 0, name = "p.B" },
    { op = "run", loader = 0, name = "p.A" },
    { op = "race", threads = [{ loader = 0, name = "p.A" }, { loader = 1, name = "[Lp.A;", route = "for-name" }] },
    { op = "release" },
]
"#;

/// Valid inputs for the parsers' targets, each with its target's name.
pub fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    use crate::profile::{Capability, NullParent, Source};
    use crate::stage::{Contents, jar};

    let profile = Profile::child_first().resources([Source::Parent]).null_parent(NullParent::System);
    let profile = profile.packages(["a.b"], [Source::Jdk, Source::Siblings]).without(Capability::Sealing);
    let mut seeds = vec![("profile", profile.to_toml().into_bytes()), ("reply", EVERY_ANSWER.trim().into())];
    let generator = crate::generate::Generator::new(&Target::new(profile), 0);
    for number in 0..60 {
        let mut scenario = generator.roll(&mut crate::generate::Dice::seeded(&[number]));
        scenario.steps.truncate(4);
        let scenario = crate::shrink::without_unused(&scenario);
        seeds.push(("scenario", scenario.to_toml().into_bytes()));
        for (index, entry) in scenario.entries.iter().enumerate() {
            let files = Contents::new(&scenario.entries, index, 0, 1).into_present();
            seeds.push(("jar", jar(entry, &files)));
            let target = |path: &str| if path.ends_with(".MF") { "manifest" } else { "class_file" };
            seeds.extend(files.into_iter().take(2).map(|(path, bytes)| (target(&path), bytes)));
        }
    }
    seeds.retain(|(_, bytes)| bytes.len() < 8192);
    seeds
}

const EVERY_ANSWER: &str = r#"
{"loads":[{"class":{"id":0,"name":"p.A","definer":{"loader":0},"mark":"mark_00000001_0_0_0","supers":[{"id":1,"name":"p.B","definer":{"other":0}}]}}]}
{"lookup":{"url":[{"bytes":[1,2]}],"stream":[{"threw":{"class":"E"}}],"list":[{"unreadable":{"class":"E","message":"m"}}]}}
{"loads":[{"class":{"id":1,"name":"p.B","definer":{"loader":0}}}],"origin":{"sealed":true,"code-source":"file:/a"}}
{"loads":[{"class":{"id":0,"name":"p.A","definer":{"loader":0}}}],"returned":{"count":1},"initialised":true}
{"loads":["null",{"threw":{"class":"java.lang.LinkageError"}}],"events":[[0,"paused"]]}
{"open":["a"]}
"#;
