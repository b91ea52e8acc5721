//! The options that the suite gives a JVM. Each one yields to what the user has set.
//!
//! None may change what a call does. They make short runs quick, bound the heap, and let the driver
//! reach protected members.

use std::ffi::{OsStr, OsString};

/// For any JVM that lives for seconds and has a core to itself, `javac` included.
pub const QUICK: &[&str] = &[
    // Not every JVM knows all of ours. The user's are checked without this.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
];

/// For the driver, on top of [`QUICK`].
pub const DRIVER: &[&str] = &[
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.net=ALL-UNNAMED",
    "--enable-final-field-mutation=ALL-UNNAMED",
    "-XX:+UseTransparentHugePages",
    "-Xms160m",
    "-Xmn96m",
    "-Xmx768m",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:+SuppressFatalErrorMessage",
    // A soft reference is no leak, and any collection is free to clear one.
    "-XX:SoftRefLRUPolicyMSPerMB=0",
];

const VARIABLES: [&str; 5] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "OPENJ9_JAVA_OPTIONS", "IBM_JAVA_OPTIONS"];
/// How an option that names a file of more options starts.
const FILE_OPTIONS: [&str; 3] = ["@", "-XX:VMOptionsFile=", "-Xoptionsfile="];
/// An argument file may name an options file, which may name a flags file.
const MAX_FILE_DEPTH: usize = 3;

/// Every option that the user has set, by whatever route.
#[derive(Debug)]
pub struct UserOptions(Vec<String>);

impl UserOptions {
    /// Those that are `given`, and those in the environment.
    pub fn new(given: &[OsString]) -> Self {
        let variables = VARIABLES.iter().filter_map(std::env::var_os).flat_map(|text| split(&text.to_string_lossy()));
        Self::given(&variables.map(OsString::from).chain(given.iter().cloned()).collect::<Vec<_>>())
    }

    /// Only those that are `given`.
    pub fn given(given: &[OsString]) -> Self {
        let mut options: Vec<_> = given.iter().map(|option| option.to_string_lossy().into_owned()).collect();
        for _ in 0..MAX_FILE_DEPTH {
            options = options.into_iter().flat_map(expand).collect();
        }
        Self(options)
    }

    pub fn has_agent(&self) -> bool {
        self.0.iter().any(|option| is_agent(option))
    }

    /// Whether `ours` neither overrides nor contradicts any of them.
    pub fn leave_room_for(&self, ours: &str) -> bool {
        let Some(wanted) = setting(ours) else { return true };
        // This one sizes the heap, and chooses a collector as well.
        let chooses_collector = |theirs: &str| wanted == "collector" && theirs == "-XX:+AggressiveHeap";
        !self.0.iter().any(|theirs| setting(theirs) == Some(wanted) || chooses_collector(theirs))
    }
}

pub fn is_agent(option: &str) -> bool {
    ["-agent", "-javaagent", "-Xrun"].iter().any(|start| option.starts_with(start))
}

/// What follows `-javaagent:`, if the agent is JaCoCo's.
pub fn jacoco_agent(option: &OsStr) -> Option<&str> {
    let agent = option.to_str()?.strip_prefix("-javaagent:")?;
    let jar = agent.split('=').next()?.rsplit(['/', '\\']).next()?;
    jar.contains("jacoco").then_some(agent)
}

/// Whether an option of a build's own JVM bears on the loader. Its debugger, its heap and its worker's settings do not.
pub fn is_inherited(option: &OsStr) -> bool {
    let starts = |starts: &[&str]| starts.iter().any(|start| option.to_string_lossy().starts_with(start));
    jacoco_agent(option).is_some()
        || starts(&["-D", "-ea", "--add-opens=", "--add-exports=", "--enable-"])
            && !starts(&["-Djava.io.tmpdir=", "-Djava.security.manager=", "-Dorg.gradle.", "-Djava.class.path="])
}

fn split(text: &str) -> Vec<String> {
    shell_words::split(text).unwrap_or_else(|_| text.split_whitespace().map(str::to_owned).collect())
}

/// The options that `option` stands for. A file that cannot be read is left for the JVM to complain of.
fn expand(option: String) -> Vec<String> {
    let read = |path| split(&std::fs::read_to_string(path).unwrap_or_default());
    if let Some(path) = option.strip_prefix("-XX:Flags=") {
        return read(path).iter().map(|flag| format!("-XX:{flag}")).collect();
    }
    match FILE_OPTIONS.iter().find_map(|start| option.strip_prefix(start)) {
        Some(path) => read(path),
        None => vec![option],
    }
}

/// What an option decides. Options that must agree with each other give the same answer.
fn setting(option: &str) -> Option<&str> {
    const HEAP_FLAGS: [&str; 6] = ["HeapSize", "RAM", "NewSize", "NewRatio", "OldSize", "AggressiveHeap"];
    let name = option.split('=').next()?;
    let Some(flag) = name.strip_prefix("-XX:").map(|flag| flag.trim_start_matches(['+', '-'])) else {
        return match name {
            // These add up.
            "--add-opens" => None,
            _ if name.starts_with("-Xgcpolicy") || name == "-Xincgc" || name == "-Xconcgc" => Some("collector"),
            "-Xint" | "-Xcomp" => Some("compiler"),
            _ if ["-Xms", "-Xmn", "-Xmx", "-ms", "-mx"].iter().any(|size| name.starts_with(size)) => Some("heap"),
            _ => Some(name),
        };
    };
    Some(match flag {
        _ if flag.starts_with("Use") && flag.ends_with("GC") => "collector",
        _ if HEAP_FLAGS.iter().any(|part| flag.contains(part)) => "heap",
        _ if flag.starts_with("Tiered") || flag.contains("JVMCI") || flag == "CompilationMode" => "compiler",
        _ => flag,
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::{DRIVER, QUICK, UserOptions};

    fn dropped(theirs: &str) -> String {
        let theirs = UserOptions::given(&theirs.split(' ').map(Into::into).collect::<Vec<_>>());
        let ours = QUICK.iter().chain(DRIVER).copied();
        ours.filter(|ours| !theirs.leave_room_for(ours)).collect::<Vec<_>>().join(" ")
    }

    #[rstest]
    #[case("-Dfaults=a -ea --add-opens=java.base/java.util=ALL-UNNAMED -XX:MaxMetaspaceSize=1g", "")]
    #[case("-XX:+UseG1GC", "-XX:+UseSerialGC")]
    #[case("-XX:+UseZGC -XX:+UsePerfData", "-XX:+UseSerialGC -XX:-UsePerfData")]
    #[case("-XX:+AggressiveHeap", "-XX:+UseSerialGC -Xms160m -Xmn96m -Xmx768m")]
    #[case("-Xmx128m", "-Xms160m -Xmn96m -Xmx768m")]
    #[case("-Xms1g", "-Xms160m -Xmn96m -Xmx768m")]
    #[case("-XX:MaxRAMPercentage=50", "-Xms160m -Xmn96m -Xmx768m")]
    #[case("-XX:-TieredCompilation", "-XX:TieredStopAtLevel=1")]
    #[case("-XX:SoftRefLRUPolicyMSPerMB=1000", "-XX:SoftRefLRUPolicyMSPerMB=0")]
    fn ours_yield_to(#[case] theirs: &str, #[case] expected: &str) {
        assert_eq!(dropped(theirs), expected);
    }

    #[test]
    fn options_in_files_count() {
        let folder = tempfile::tempdir().unwrap();
        let (arguments, flags) = (folder.path().join("arguments"), folder.path().join("flags"));
        std::fs::write(&flags, "+UseG1GC\n").unwrap();
        std::fs::write(&arguments, format!("# -Xmx1g\n'-XX:Flags={}'\n", flags.display())).unwrap();
        assert_eq!(dropped(&format!("@{}", arguments.display())), "-XX:+UseSerialGC");
    }
}
