//! The targets for the formats that the suite itself reads.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::generate::{Choices, Generator};
use crate::history::History;
use crate::judge::Judge;
use crate::model::{Layout, situations};
use crate::profile::{Profile, Target};
use crate::scenario::{Scenario, Step};
use crate::stage::{Stage, Staged};
use crate::subject::protocol::parse_reply;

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
    let _ = crate::run::baseline::parse(Path::new("fuzz"), &text, crate::RULES);
    if let Ok(profile) = Profile::from_toml(Path::new("fuzz"), &text) {
        assert_eq!(Profile::from_toml(Path::new("again"), &profile.to_toml()).ok().as_ref(), Some(&profile));
        let target = Target::new(profile);
        let scenario = Generator::new(&target, 0).roll(&mut Choices::seeded(&[bytes.len() as u64]));
        assert!(scenario.is_valid(), "{:?}", scenario.validate());
        situations(&scenario, &Layout::new(&scenario.entries), &target);
    }
}

/// Replies that are accepted must survive the model, whatever they say.
pub fn reply(bytes: &[u8]) {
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
    let history = History { observations, ..<_>::default() };
    Judge::new(&Target::new(Profile::parent_first())).cases(scenario, staged, &history);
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
