//! Subjects that are Java class loaders, driven inside a real JVM.

mod class_files;
mod connect;
mod coverage;
mod driver_jar;
mod options;
mod source;
mod tools;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use options::UserOptions;
pub use tools::JavaTools;

use connect::Port;

use super::Unreached;
use super::child::Process;
use super::dictionary::Dictionary;
use super::driver::{Driver, Launcher};
use super::lines::{Form, LineDriver, START_FACTOR};
use super::protocol::Greeting;
use super::silence::{SilenceTimer, TICK, Watched};
use super::timed_reader::TimedReader;
use crate::error::{Doing, Error, Result};
use crate::reference::jar_members;
use crate::scenario::EntryKind;
use crate::scratch::Scratch;
use crate::stage::application_image;

/// The folder for what the driver learns from JaCoCo.
const COVERAGE: &str = "coverage";

/// A Java `ClassLoader`, or a factory of them.
#[derive(Clone, Debug, Default)]
pub struct JavaLoader {
    /// A class name, or a `.java` file.
    pub loader: String,
    /// Where its classes are, as `java -cp` reads it.
    pub classpath: Option<OsString>,
    /// A `java` launcher or a JDK's folder; by default `JAVA_HOME`, then `PATH`.
    pub java: Option<PathBuf>,
    /// More options for the JVM.
    pub jvm_options: Vec<OsString>,
    /// JaCoCo's agent jar, with which a report lists the loader's code that never ran, and a campaign sees new branches.
    pub jacoco: Option<PathBuf>,
}

impl JavaLoader {
    /// The class or file `loader`, with nothing else set.
    pub fn new(loader: impl Into<String>) -> Self {
        Self { loader: loader.into(), ..Self::default() }
    }

    /// Whether it is given as a source file.
    pub fn is_source(&self) -> bool {
        Path::new(&self.loader).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
    }
}

/// A Java subject that is compiled and ready to start.
#[derive(Debug)]
pub struct Jvm {
    pub jdk: JavaTools,
    /// The binary name of the loader or factory.
    pub class: String,
    /// How the user named it.
    pub given: JavaLoader,
    /// The subject's own, then the driver and the suite's files for the application path.
    classpath: OsString,
    options: Vec<OsString>,
    /// A jar and a folder, over which the driver can build a loader to look at.
    samples: [PathBuf; 2],
    pub scratch: Scratch,
}

impl Jvm {
    pub fn prepare(subject: &JavaLoader) -> Result<Self> {
        super::descriptors::require_room()?;
        let (jdk, scratch) = (JavaTools::find(subject.java.as_deref())?, Scratch::new()?);
        jdk.check_options(&subject.jvm_options)?;
        let mut classpath: Vec<_> = subject.classpath.iter().flat_map(std::env::split_paths).collect();
        let (driver, class) = std::thread::scope(|scope| {
            let driver = scope.spawn(|| driver_jar::driver_jar(&jdk, &scratch));
            let compile = || {
                source::compile_subject(
                    &jdk,
                    Path::new(&subject.loader),
                    &join(classpath.iter().map(AsRef::as_ref).chain([scratch.path()]))?,
                    scratch.path(),
                )
            };
            let class = if subject.is_source() { compile() } else { Ok(subject.loader.clone()) };
            (driver.join().expect("compiling does not panic"), class)
        });
        if subject.is_source() {
            classpath.insert(0, scratch.path().join("subject"));
        }
        // Jars, since most requests pass through the application loader, and a miss in a folder costs a system call.
        let application = scratch.path().join("application.jar");
        application_image(EntryKind::Jar).write(&application)?;
        let samples = ["sample.jar", "sample"].map(|name| scratch.path().join(name));
        application_image(EntryKind::Jar).write(&samples[0])?;
        application_image(EntryKind::Folder).write(&samples[1])?;
        let driver = driver?;
        classpath.extend([driver.clone(), application]);
        let classpath = join(classpath.iter().map(AsRef::as_ref))?;
        let mut options = subject.jvm_options.clone();
        if let Some(agent) = &subject.jacoco {
            let members = jar_members(agent).doing("read", agent)?;
            if !members.iter().any(|(name, _)| &**name == "org/jacoco/agent/rt/RT.class") {
                let advice = "it is org.jacoco.agent with the classifier `runtime`, or jacocoagent.jar";
                return Err(Error::Usage(format!("{} is not JaCoCo's agent: {advice}", agent.display())));
            }
            options.push(format!("-javaagent:{}={}", driver.display(), agent.display()).into());
            let folder = scratch.path().join(COVERAGE);
            std::fs::create_dir(&folder).doing("create", &folder)?;
            options.push(format!("-Dloadercheck.coverage={}", folder.display()).into());
        }
        Ok(Self { class: class?, given: subject.clone(), classpath, options, samples, jdk, scratch })
    }

    /// `java`, with the subject and the driver on its classpath, and those `options` that the user's leave room for.
    pub fn command(&self, options: &[&str]) -> Command {
        let (mut command, theirs) = (self.jdk.java(), UserOptions::new(&self.given.jvm_options));
        command.args(options.iter().filter(|ours| theirs.leave_room_for(ours)));
        command.args(&self.options).arg("-cp").arg(&self.classpath);
        command
    }

    /// The names that the subject's code mentions.
    pub fn dictionary(&self) -> Dictionary {
        class_files::dictionary(&self.class, &self.classpath)
    }

    /// The calls that make the subject's class or a builder of it, with the types of their arguments.
    #[cfg(feature = "cli")]
    pub fn makers(&self) -> Vec<String> {
        class_files::makers(&self.class, &self.classpath)
    }

    /// The code that no JVM has run so far, if JaCoCo measures that.
    pub fn unreached(&self) -> Result<Option<Vec<Unreached>>> {
        if self.given.jacoco.is_none() {
            return Ok(None);
        }
        let advice = "the loader must be on --classpath, and JaCoCo as new as the loader's class files";
        let found = coverage::unreached(&self.scratch.path().join(COVERAGE))?;
        found.map(Some).ok_or_else(|| Error::Usage(format!("JaCoCo has instrumented no class loader: {advice}")))
    }
}

fn join<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<OsString> {
    std::env::join_paths(paths)
        .map_err(|error| Error::Start(format!("a folder's name cannot be on a classpath: {error}")))
}

impl Launcher for Jvm {
    /// The protocol goes over a socket, since a loader may write to any standard stream.
    fn start(&self, describe: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let failed = |error| Error::Start(format!("cannot connect to the JVM: {error}"));
        let port = Port::open().map_err(failed)?;
        // What a loader leaves in its temporary folder goes with ours.
        let temporary = format!("-Djava.io.tmpdir={}", self.scratch.path().display());
        let mut command = self.command(&[options::QUICK, options::DRIVER, &[&temporary]].concat());
        command.args(["loadercheck.Driver", &port.number.to_string(), &self.class]);
        if describe {
            command.args(&self.samples);
        }
        command.env("LOADERCHECK_TOKEN", &port.token).stdin(Stdio::piped());
        let process =
            Process::spawn(command, true).map_err(|error| Error::Start(format!("cannot run java: {error}")))?;
        let mut waiting = SilenceTimer::new(timeout * START_FACTOR, Watched::Group(process.group));
        let mut last_look = Instant::now();
        let give_up = || {
            if last_look.elapsed() < TICK {
                return false;
            }
            last_look = Instant::now();
            process.exit_status().is_some() || waiting.is_exhausted()
        };
        let Some(socket) = port.accept(give_up).map_err(failed)? else {
            return Err(Error::Start(format!("the JVM did not start: {}", process.obituary())));
        };
        let input = socket.set_nodelay(true).and_then(|()| socket.try_clone()).map_err(failed)?;
        // On Windows, a socket whose read has timed out is not to be used again.
        if cfg!(windows) {
            return LineDriver::greet(process, Form::Json, TimedReader::new(input), socket, timeout);
        }
        input.set_read_timeout(Some(TICK)).map_err(failed)?;
        LineDriver::greet(process, Form::Json, input, socket, timeout)
    }

    fn is_java(&self) -> bool {
        true
    }
}
