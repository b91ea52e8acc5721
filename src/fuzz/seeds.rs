//! What the parsers' targets start from.

use crate::generate::{Choices, Generator};
use crate::profile::{Capability, NullParent, Profile, Source, Target};
use crate::shrink::without_unused;
use crate::stage::{Contents, jar};

/// Valid inputs for the parsers' targets, each with its target's name.
pub fn seeds() -> Vec<(&'static str, Vec<u8>)> {
    let profile = Profile::child_first().resources([Source::Parent]).null_parent(NullParent::System);
    let profile = profile.packages(["a.b"], [Source::Jdk, Source::Siblings]).without(Capability::Sealing);
    let mut seeds = vec![("profile", profile.to_toml().into_bytes()), ("reply", EVERY_ANSWER.trim().into())];
    let generator = Generator::new(&Target::new(profile), 0);
    for number in 0..60 {
        let mut scenario = generator.roll(&mut Choices::seeded(&[number]));
        scenario.steps.truncate(4);
        let scenario = without_unused(&scenario);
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
