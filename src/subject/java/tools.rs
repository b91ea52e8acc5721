//! Finds a JDK, and compiles with it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::options::{QUICK, UserOptions, is_agent};
use crate::error::{Doing, Error, Result};

/// A Java launcher and the compiler that goes with it.
#[derive(Clone, Debug)]
pub struct JavaTools {
    java: PathBuf,
    javac: Option<PathBuf>,
}

impl JavaTools {
    /// Uses `given` (a launcher or a JDK's folder), or else `JAVA_HOME`, or else `PATH`.
    ///
    /// # Errors
    /// If there is no `java` there.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let home = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let (wanted, advice) = match (given, &home) {
            (Some(folder), _) if folder.is_dir() => {
                (folder.join("bin/java"), "--java takes a java launcher or a JDK's folder")
            }
            (Some(launcher), _) => (launcher.to_owned(), "--java takes a java launcher or a JDK's folder"),
            (None, Some(home)) => (home.join("bin/java"), "point JAVA_HOME at a JDK, or pass --java"),
            (None, None) => ("java".into(), "install a JDK and put it on PATH, set JAVA_HOME, or pass --java"),
        };
        let java =
            which::which(&wanted).map_err(|_| Error::Start(format!("cannot find {}: {advice}", wanted.display())))?;
        // Some other VM's launcher has no compiler beside it; any JDK's will do.
        let beside = dunce::canonicalize(&java).unwrap_or_else(|_| java.clone()).with_file_name("javac");
        let compilers = [Some(beside), home.map(|home| home.join("bin/javac")), Some("javac".into())];
        Ok(Self { java, javac: compilers.into_iter().flatten().find_map(|javac| which::which(javac).ok()) })
    }

    /// The launcher.
    pub fn java(&self) -> Command {
        tool(&self.java)
    }

    /// Compiles `sources` into `out`.
    pub(crate) fn compile(&self, sources: &[PathBuf], options: &[OsString], out: &Path) -> Result<()> {
        let advice = "install a full JDK, not only a runtime";
        let javac = self
            .javac
            .as_ref()
            .ok_or_else(|| Error::Start(format!("cannot find javac beside {}: {advice}", self.java.display())))?;
        fs::create_dir_all(out).doing("create", out)?;
        let mut command = tool(javac);
        let theirs = UserOptions::new(&[]);
        command.args(QUICK.iter().filter(|ours| theirs.leave_room_for(ours)).map(|ours| format!("-J{ours}")));
        command.args(["-encoding", "UTF-8", "-nowarn", "-proc:none", "-d"]).arg(out).args(options).args(sources);
        let output = command.output().doing("run", javac)?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::Start(format!("javac failed ({}):\n{:.4000}", output.status, printed(&output))))
    }

    /// What makes the compiler write classes that the launcher can read, if it comes from a newer JDK.
    pub(super) fn release_options(&self) -> Vec<OsString> {
        let folder = |tool: &Path| dunce::canonicalize(tool).ok().map(|tool| tool.with_file_name(""));
        let Some(javac) = self.javac.as_ref().filter(|javac| folder(javac) != folder(&self.java)) else {
            return Vec::new();
        };
        let release = |path: &Path| release_in(&printed(&tool(path).arg("-version").output().ok()?));
        match release(&self.java).zip(release(javac)) {
            Some((runs, compiles)) if runs < compiles => vec!["--release".into(), runs.to_string().into()],
            _ => Vec::new(),
        }
    }

    /// Names the first of the user's options that the JVM does not take.
    pub(super) fn check_options(&self, given: &[OsString]) -> Result<()> {
        // An agent would start, and a debugger's would wait. The driver's JVM reports their mistakes.
        let options: Vec<_> = given.iter().filter(|option| !is_agent(&option.to_string_lossy())).collect();
        let refusal = |count: usize| {
            let output = self.java().args(&options[..count]).arg("-version").output().ok()?;
            (!output.status.success()).then(|| printed(&output))
        };
        // A JVM that fails with no option at all is reported when the driver starts.
        let Some(complaint) = options.first().and_then(|_| refusal(options.len())).filter(|_| refusal(0).is_none())
        else {
            return Ok(());
        };
        // An option and its value may be two words, so the search runs from the end.
        let accepted = (1..options.len()).rev().find(|&count| refusal(count).is_none()).unwrap_or(0);
        Err(Error::Usage(format!(
            "java does not take --jvm-option={}:\n{complaint:.4000}",
            options[accepted].display()
        )))
    }
}

/// Both streams, since a JVM that cannot start says why on standard output.
fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).trim_end().to_owned()
}

/// The release in what `java -version` or `javac -version` prints.
fn release_in(text: &str) -> Option<u16> {
    let version = text.lines().find_map(|line| line.strip_prefix("javac ").or(line.split(" version \"").nth(1)))?;
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// In the C locale a JVM cannot name files outside ASCII, its own classpath included.
fn tool(path: &Path) -> Command {
    let mut command = Command::new(path);
    if cfg!(target_os = "linux") {
        command.env("LC_ALL", "C.UTF-8");
    }
    command
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("openjdk version \"1.8.0_452\"\nOpenJDK Runtime Environment", Some(8))]
    #[case("Picked up JAVA_TOOL_OPTIONS: -Xmx1g\nopenjdk version \"21\" 2023-09-19", Some(21))]
    #[case("javac 17.0.15", Some(17))]
    #[case("some other VM", None)]
    fn the_release_is_read_from_a_version(#[case] text: &str, #[case] release: Option<u16>) {
        assert_eq!(super::release_in(text), release);
    }
}
