use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    id: "classpath/awkward-paths",
    level: Level::Must,
    statement: "An entry is read whatever characters the name of its file has.",
    stakes: "Nothing loads from `Program Files`, or from a version such as `1.0+build`.",
    example: "`p.A` in a folder called `a b`; load it.",
    fix: "`URL.getPath` or `URLDecoder` is used to get a file. Use `Paths.get(url.toURI())`.",
    ground: Ground::Profile,
    source: "It reads `folders` or `jars`; Javadoc of java.net.URL, on escaping",
    needs: &[],
    scope: Scope::Entry,
    check: each_of(Aspect::LOOKUPS).when(set!(Fact::AwkwardPath)),
};
