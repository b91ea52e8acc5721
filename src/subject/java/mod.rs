//! Subjects that are Java class loaders, driven inside a real JVM.

mod driver_jar;
mod jdk;

use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use jdk::Jdk;

use super::child::Process;
use super::driver::{Driver, Launcher};
use super::lines::{LineDriver, START_FACTOR};
use super::patience::{Patience, TICK, Watched};
use super::protocol::Greeting;
use crate::error::{Doing, Error, Result};
use crate::reference::jar_members;
use crate::scenario::EntryKind;
use crate::scratch::Scratch;
use crate::stage::application_image;

const OPTIONS: &[&str] = &[
    // Java 8 skips the options that it does not know.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.net=ALL-UNNAMED",
    "--enable-final-field-mutation=ALL-UNNAMED",
    // Runs are short, and each core has a JVM of its own.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+UseTransparentHugePages",
    "-Xms160m",
    "-Xmn96m",
    "-Xmx768m",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:+SuppressFatalErrorMessage",
    // A soft reference is no leak.
    "-XX:SoftRefLRUPolicyMSPerMB=0",
    // Reflection would otherwise ask the subject for classes of its own.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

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
    /// JaCoCo's agent jar, with which a campaign sees new branches in the loader's code.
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
    pub jdk: Jdk,
    /// The binary name of the loader or factory.
    pub class: String,
    /// How the user named it.
    pub given: JavaLoader,
    /// The subject's own, then the driver and the suite's files for the application path.
    classpath: OsString,
    options: Vec<OsString>,
    pub scratch: Scratch,
}

impl Jvm {
    pub fn prepare(subject: &JavaLoader) -> Result<Self> {
        let (jdk, scratch) = (Jdk::find(subject.java.as_deref())?, Scratch::new()?);
        let mut classpath: Vec<_> = subject.classpath.iter().flat_map(std::env::split_paths).collect();
        let (driver, class) = std::thread::scope(|scope| {
            let driver = scope.spawn(|| driver_jar::driver_jar(&jdk, &scratch));
            let compile = || {
                jdk.compile_subject(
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
            options.push("-Dloadercheck.coverage=true".into());
        }
        Ok(Self { class: class?, given: subject.clone(), classpath, options, jdk, scratch })
    }

    /// `java`, with the subject and the driver on its classpath.
    pub fn command(&self, options: &[&str]) -> Command {
        let mut command = self.jdk.java();
        command.args(options).args(&self.options).arg("-cp").arg(&self.classpath);
        command
    }
}

fn join<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<OsString> {
    std::env::join_paths(paths)
        .map_err(|error| Error::Start(format!("a folder's name cannot be on a classpath: {error}")))
}

impl Launcher for Jvm {
    /// The protocol goes over a socket, since a loader may write to any standard stream.
    fn start(&self, describe: bool, patience: Duration) -> Result<(Box<dyn Driver>, Greeting)> {
        let failed = |error| Error::Start(format!("cannot connect to the JVM: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
        let token = format!("{:032x}", fastrand::u128(..));
        let mut command = self.command(OPTIONS);
        // What a loader leaves in its temporary folder goes with ours.
        let mut temporary = OsString::from("-Djava.io.tmpdir=");
        temporary.push(self.scratch.path());
        command.arg(temporary).arg("loadercheck.Driver").arg(listener.local_addr().map_err(failed)?.port().to_string());
        command.args([&self.class, &describe.to_string()]).env("LOADERCHECK_TOKEN", &token).stdin(Stdio::piped());
        let process =
            Process::spawn(command, true).map_err(|error| Error::Start(format!("cannot run java: {error}")))?;
        match accept(&listener, &process, &token, patience * START_FACTOR).map_err(failed)? {
            Some(socket) => LineDriver::greet(process, socket.try_clone().map_err(failed)?, socket, patience),
            None => Err(Error::Start(format!("the JVM did not start: {}", process.obituary()))),
        }
    }

    fn is_java(&self) -> bool {
        true
    }
}

fn accept(
    listener: &TcpListener,
    process: &Process,
    token: &str,
    limit: Duration,
) -> std::io::Result<Option<TcpStream>> {
    listener.set_nonblocking(true)?;
    let (mut patience, mut last_look) = (Patience::new(limit, Watched::Group(process.group)), Instant::now());
    loop {
        match listener.accept() {
            Ok((mut socket, _)) => {
                socket.set_nonblocking(false)?;
                socket.set_read_timeout(Some(limit))?;
                let mut offered = vec![0; token.len()];
                if socket.read_exact(&mut offered).is_ok() && offered == token.as_bytes() {
                    socket.set_read_timeout(Some(TICK))?;
                    socket.set_nodelay(true)?;
                    return Ok(Some(socket));
                }
            }
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            Err(_) if process.exit_status().is_some() => return Ok(None),
            Err(_) => std::thread::sleep(Duration::from_millis(2)),
        }
        if last_look.elapsed() > TICK {
            last_look = Instant::now();
            if patience.is_exhausted() {
                return Ok(None);
            }
        }
    }
}
