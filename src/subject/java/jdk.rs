//! Finds a JDK, and compiles with it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Doing, Error, Result};
use crate::input::read_text;

/// A Java launcher and the compiler that goes with it.
#[derive(Clone, Debug)]
pub struct Jdk {
    java: PathBuf,
    javac: Option<PathBuf>,
}

impl Jdk {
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
        command.args([
            "-J-XX:+IgnoreUnrecognizedVMOptions",
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-J-XX:-UsePerfData",
        ]);
        command.args(["-encoding", "UTF-8", "-nowarn", "-proc:none", "-d"]).arg(out).args(options).args(sources);
        let output = command.output().doing("run", javac)?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::Start(format!("javac failed:\n{:.4000}", String::from_utf8_lossy(&output.stderr).trim_end())))
    }

    /// Compiles a user's file, and what it uses from its own folder, into `scratch`. Gives the class's name.
    pub(super) fn compile_subject(&self, source: &Path, classpath: &OsString, scratch: &Path) -> Result<String> {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        // javac refuses a byte order mark.
        let copy = scratch.join(format!("{stem}.java"));
        fs::write(&copy, read_text(source)?.trim_start_matches('\u{feff}')).doing("write", &copy)?;
        let folder = std::path::absolute(source).doing("resolve", source)?.with_file_name("");
        let options = ["-cp".into(), classpath.clone(), "-sourcepath".into(), folder.into()];
        let out = scratch.join("subject");
        self.compile(std::slice::from_ref(&copy), &options, &out).map_err(|error| {
            let message = error.to_string().replace(&*copy.to_string_lossy(), &source.to_string_lossy());
            Error::Start(format!("{message}\nif it uses other libraries, name them with --classpath"))
        })?;
        class_named(&out, &stem).ok_or_else(|| Error::Start(format!("{} has no class called {stem}", source.display())))
    }
}

/// In the C locale a JVM cannot name files outside ASCII, its own classpath included.
fn tool(path: &Path) -> Command {
    let mut command = Command::new(path);
    if cfg!(target_os = "linux") {
        command.env("LC_ALL", "C.UTF-8");
    }
    command
}

fn class_named(folder: &Path, simple_name: &str) -> Option<String> {
    if folder.join(format!("{simple_name}.class")).is_file() {
        return Some(simple_name.to_owned());
    }
    let mut packages = fs::read_dir(folder).ok()?.flatten();
    packages.find_map(|package| {
        Some(format!("{}.{}", package.file_name().to_str()?, class_named(&package.path(), simple_name)?))
    })
}
