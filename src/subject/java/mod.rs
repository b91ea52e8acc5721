//! Subjects that are Java class loaders, driven inside a real JVM.

mod class_files;
mod connect;
mod coverage;
mod driver_jar;
mod options;
mod source;
mod tools;

use std::ffi::OsString;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub use options::{UserOptions, is_agent};
pub use tools::JavaTools;

use connect::Port;

use super::Unreached;
use super::child::Process;
use super::dictionary::Dictionary;
use super::driver::{Driver, Launcher};
use super::lines::{Form, LineDriver, START_FACTOR};
use super::protocol::{Construction, Greeting};
use super::silence::{SilenceTimer, TICK, Watched};
use super::timed_reader::TimedReader;
use crate::error::{Doing, Error, Result};
use crate::reference::jar_members;
use crate::scenario::EntryKind;
use crate::scratch::Scratch;
use crate::stage::application_image;

/// The folder for what the driver learns from JaCoCo.
const COVERAGE: &str = "coverage";
/// How long a JVM gets for its shutdown hooks. An agent's have results to write.
const GRACE: Duration = Duration::from_millis(300);
const AGENT_GRACE: Duration = Duration::from_secs(10);
const ATTACH_TIME: Duration = Duration::from_secs(600);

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
    /// Known once a JVM has started.
    pub construction: OnceLock<Construction>,
    driver: PathBuf,
    attaches: bool,
    /// A test runs the check, and its user has no command line.
    pub is_in_a_build: bool,
    pub scratch: Scratch,
}

/// What a build tool adds to a Java subject.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// A JUnit test has started this run.
    pub is_junit: bool,
    /// The options of the JVM that runs the tests. Those that bear on a loader are passed on.
    pub options: Vec<OsString>,
    /// That JVM will run the driver itself. It is told how on standard output.
    pub attaches: bool,
}

impl Jvm {
    pub fn prepare(subject: &JavaLoader, build: &Build) -> Result<Self> {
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
        let inherited = build.options.iter().filter(|option| options::is_inherited(option));
        let narrowed = |option: &OsString| match options::jacoco_agent(option) {
            Some(agent) => format!("-javaagent:{}={agent}", driver.display()).into(),
            None => option.clone(),
        };
        let mut options: Vec<_> = inherited.chain(&subject.jvm_options).map(narrowed).collect();
        if let Some(agent) = &subject.jacoco {
            let members = jar_members(agent).doing("read", agent)?;
            if !members.iter().any(|(name, _)| &**name == "org/jacoco/agent/rt/RT.class") {
                let advice = "it is org.jacoco.agent with the classifier `runtime`, or jacocoagent.jar";
                return Err(Error::Usage(format!("{} is not JaCoCo's agent: {advice}", agent.display())));
            }
            options.push(format!("-javaagent:{}={}=output=none", driver.display(), agent.display()).into());
            let folder = scratch.path().join(COVERAGE);
            std::fs::create_dir(&folder).doing("create", &folder)?;
            options.push(format!("-Dloadercheck.coverage={}", folder.display()).into());
        }
        let (given, construction, attaches) = (subject.clone(), OnceLock::new(), build.attaches);
        Ok(Self {
            class: class?,
            given,
            classpath,
            options,
            samples,
            construction,
            driver,
            attaches,
            is_in_a_build: build.is_junit,
            jdk,
            scratch,
        })
    }

    /// `java`, with the subject and the driver on its classpath, and those `options` that the user's leave room for.
    pub fn command(&self, options: &[&str]) -> Command {
        let (mut command, theirs) = (self.jdk.java(), UserOptions::new(&self.options));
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

    /// Whether the subject's own code refers to `class`, which its classpath does not have.
    pub fn lacks(&self, class: &str) -> bool {
        class_files::lacks(&self.class, &self.classpath, class)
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

fn cannot_connect(error: std::io::Error) -> Error {
    Error::Start(format!("cannot connect to the JVM: {error}"))
}

impl Jvm {
    fn launch(&self, port: &Port, describe: bool, timeout: Duration) -> Result<(Process, TcpStream)> {
        // What a loader leaves in its temporary folder goes with ours.
        let temporary = format!("-Djava.io.tmpdir={}", self.scratch.path().display());
        let mut command = self.command(&[options::QUICK, options::DRIVER, &[&temporary]].concat());
        command.args(["loadercheck.Driver", &port.number.to_string(), &self.class]);
        if describe {
            command.args(&self.samples);
        }
        command.env("LOADERCHECK_TOKEN", &port.token).stdin(Stdio::piped());
        let mut process =
            Process::spawn(command, true).map_err(|error| Error::Start(format!("cannot run java: {error}")))?;
        process.grace = if UserOptions::new(&self.options).has_agent() { AGENT_GRACE } else { GRACE };
        let mut waiting = SilenceTimer::new(timeout * START_FACTOR, Watched::Group(process.group));
        let mut last_look = Instant::now();
        let give_up = || {
            if last_look.elapsed() < TICK {
                return false;
            }
            last_look = Instant::now();
            process.exit_status().is_some() || waiting.is_exhausted()
        };
        match port.accept(give_up).map_err(cannot_connect)? {
            Some(socket) => Ok((process, socket)),
            None => Err(Error::Start(format!("the JVM did not start: {}", process.obituary()))),
        }
    }

    fn await_attach(&self, port: &Port) -> Result<TcpStream> {
        println!("attach {} {} {}", port.number, port.token, self.driver.display());
        let start = Instant::now();
        let socket = port.accept(|| start.elapsed() > ATTACH_TIME).map_err(cannot_connect)?;
        socket.ok_or_else(|| Error::Start("no JVM has attached itself".into()))
    }
}

impl Launcher for Jvm {
    /// The protocol goes over a socket, since a loader may write to any standard stream.
    fn start(&self, describe: bool, timeout: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let port = Port::open().map_err(cannot_connect)?;
        let (process, socket) = match self.attaches {
            true => (None, self.await_attach(&port)?),
            false => self.launch(&port, describe, timeout).map(|(process, socket)| (Some(process), socket))?,
        };
        let input = socket.set_nodelay(true).and_then(|()| socket.try_clone()).map_err(cannot_connect)?;
        // On Windows, a socket whose read has timed out is not to be used again.
        let (driver, greeting) = if cfg!(windows) {
            LineDriver::greet(process, Form::Json, TimedReader::new(input), socket, timeout)
        } else {
            input.set_read_timeout(Some(TICK)).map_err(cannot_connect)?;
            LineDriver::greet(process, Form::Json, input, socket, timeout)
        }?;
        self.construction.get_or_init(|| greeting.construction.clone().unwrap_or_default());
        Ok((driver, greeting))
    }

    fn is_java(&self) -> bool {
        true
    }
}
