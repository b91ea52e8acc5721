//! The files that people edit: as they really save them, and as a stranger might write them.

use std::path::Path;

use loadercheck::scenario::Scenario;
use loadercheck::{Capability, NullParent, Profile, Source};
use rstest::rstest;

const SCENARIO: &str = include_str!("../../fixtures/textbook/application-path.toml");

fn scenario(text: &str) -> Result<Scenario, String> {
    Scenario::from_toml(Path::new("s.toml"), text).map_err(|error| error.to_string())
}

fn profile(text: &str) -> Result<Profile, String> {
    Profile::from_toml(Path::new("p.toml"), text).map_err(|error| error.to_string())
}

#[rstest]
#[case::crlf(SCENARIO.replace('\n', "\r\n"))]
#[case::byte_order_mark(format!("\u{feff}{SCENARIO}"))]
#[case::blank_lines_and_comments(SCENARIO.replace('\n', "\n\n  # note\n"))]
#[case::key_order(SCENARIO.replace("op = \"load\"\n", "") + "op = \"load\"")]
fn a_scenario_reads_the_same_however_it_was_saved(#[case] text: String) {
    assert_eq!(scenario(&text), Ok(scenario(SCENARIO).unwrap()));
}

#[rstest]
#[case::newer("version = 1", "version = 2", "s.toml:2: scenario version 2")]
#[case::misspelt_key("path = [0]", "paht = [0]", "s.toml:5: unknown field `paht`")]
#[case::misspelt_op("\"load\"", "\"laod\"", "did you mean `load`?")]
#[case::no_such_entry("path = [0]", "path = [3]", "s.toml:4: there is no entry 3")]
#[case::no_such_loader("loader = 0", "loader = 1", "s.toml:10: there is no loader 1")]
#[case::own_parent("path = [0]", "parent = 0", "must come before it")]
#[case::class_outside("{ name = \"app.OnPath\" }", "{ name = \"../A\" }", "not a binary class name")]
#[case::resource_outside(
    "class = [{ name = \"app.OnPath\" }]",
    "resource = [{ name = \"../r\" }]",
    "cannot be the name of a file"
)]
#[case::absolute_resource(
    "class = [{ name = \"app.OnPath\" }]",
    "resource = [{ name = \"/r\" }]",
    "cannot be the name of a file"
)]
#[case::entry_outside("[[entry]]", "[[entry]]\nfile-name = \"..\"", "cannot be the name of a file")]
#[case::too_much_padding("\"app.OnPath\" }", "\"p.A\", padding = 4000000000 }", "limit of 128 MiB")]
#[case::twice("\"app.OnPath\" }", "\"p.A\" }, { name = \"p.A\" }", "p/A.class is there twice")]
fn a_bad_scenario_is_refused_with_its_line_and_cause(#[case] from: &str, #[case] to: &str, #[case] expected: &str) {
    let error = scenario(&SCENARIO.replace(from, to)).unwrap_err();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn deep_nesting_and_large_files_are_refused() {
    assert!(scenario(&format!("version = 1\nstep = {}", "[".repeat(100_000))).is_err());
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    assert!(Scenario::read(file.path()).unwrap_err().cause.contains("limit of 4 MiB"));
}

#[test]
fn a_profile_says_what_the_builder_says() {
    let text = "\u{feff}null-parent = 'system'\r\norder = 'child-first'\r\n[[except]]\r\npackages = ['org.x']\r\norder = ['parent']\r\n[capabilities]\r\nsealing = false\r\nhttp = true";
    let built = Profile::child_first()
        .null_parent(NullParent::System)
        .packages(["org.x"], [Source::Parent])
        .without(Capability::Sealing)
        .with(Capability::Http);
    assert_eq!(profile(text).as_ref(), Ok(&built));
    assert_eq!(profile(&built.to_toml()), Ok(built));
}

#[rstest]
#[case("prefixes", "org.x.A", true)]
#[case("prefixes", "org.xy.A", true)]
#[case("packages", "org.xy.A", false)]
#[case("packages", "org.x.y.A", true)]
#[case("exact-packages", "org.x.y.A", false)]
#[case("exact-packages", "org.x.A", true)]
fn patterns_match_as_they_are_named(#[case] key: &str, #[case] name: &str, #[case] matches: bool) {
    let profile = profile(&format!("[[except]]\n{key} = ['org.x']\norder = []\nresource-order = []")).unwrap();
    assert_eq!(profile.class_order(name).is_empty(), matches);
    assert_eq!(profile.resource_order(&name.replace('.', "/")).is_empty(), matches);
}

#[rstest]
#[case("\nodrer = 'child-first'", "p.toml:2: unknown field `odrer`", "`order`?")]
#[case("order = 'Child-First'", "p.toml:1: unknown variant", "`child-first`?")]
#[case("[capabilities]\nsealling = false", "p.toml:2: unknown variant", "`sealing`?")]
#[case("[[except]]\npackages = ['org.*']\norder = []", "p.toml:1:", "no wildcard")]
#[case("[[except]]\npackages = ['org']", "p.toml:1:", "needs an order")]
fn a_bad_profile_gets_its_line_and_a_suggestion(#[case] text: &str, #[case] start: &str, #[case] advice: &str) {
    let error = profile(text).unwrap_err();
    assert!(error.starts_with(start) && error.contains(advice), "{error}");
}
