//! Subjects: the implementations under test, and the processes and threads that drive them.

pub mod child;
mod descriptors;
pub mod dictionary;
mod driver;
mod exec;
pub mod java;
mod lines;
pub mod protocol;
pub mod rust;
mod silence;
mod timed_reader;
mod unreached;

pub use unreached::Unreached;

use std::sync::Arc;

use enumset::EnumSet;

pub use driver::{Driver, Launcher};

use crate::error::Result;
use crate::history::Observation;
use crate::profile::Capability;
use crate::reference::Order;
use java::{Build, JavaLoader, Jvm};
use protocol::Request;
use rust::{Adapter, Channel, InProcess, Racing, Reference, Runner, SeesDeadlocks};

/// An implementation to check.
#[derive(Clone)]
pub struct Subject {
    pub(crate) name: String,
    pub(crate) launcher: Arc<dyn Launcher>,
    /// The command-line arguments that name it again; none for a Rust adapter.
    pub(crate) arguments: Option<Vec<String>>,
    pub(crate) jvm: Option<Arc<Jvm>>,
    /// What it has beyond what its greeting says.
    pub(crate) has: EnumSet<Capability>,
    /// For a Rust adapter: the expression that makes it, and how to serve it.
    pub(crate) rust: Option<RustParts>,
}

#[derive(Clone)]
pub(crate) struct RustParts {
    pub expression: String,
    pub serve: Arc<dyn Fn(Channel) -> std::io::Result<()> + Send + Sync>,
    /// Runs it on a thread of this process.
    in_process: Arc<dyn Launcher>,
    races: bool,
    /// The user has said in which process it is to run.
    pub is_placed: bool,
    /// Runs one request on a new adapter, on the calling thread.
    pub run_here: Arc<RunHere>,
}

impl RustParts {
    fn watching(&self, launcher: Arc<dyn Launcher>) -> Arc<dyn Launcher> {
        if self.races { Arc::new(SeesDeadlocks(launcher)) } else { launcher }
    }
}

type RunHere = dyn Fn(&Request) -> Vec<Observation> + Send + Sync;

impl std::fmt::Debug for Subject {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Subject").field(&self.name).finish()
    }
}

impl Subject {
    fn new(name: &str, launcher: Arc<dyn Launcher>, arguments: Option<Vec<String>>) -> Self {
        let launcher = Arc::new(descriptors::Guarded(launcher));
        Self { name: name.to_owned(), launcher, arguments, jvm: None, has: EnumSet::new(), rust: None }
    }

    /// The reference loader.
    pub fn reference(order: Order) -> Self {
        let subject = Self::concurrent(move || Reference(order)).named("reference");
        Self { arguments: Some(Vec::new()), has: Capability::Http.into(), rust: None, ..subject }
    }

    /// A Rust adapter that is used from one thread at a time. [`subject!`](crate::subject!) chooses for you.
    pub fn serial<A: Adapter>(make: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self::rust(Arc::new(make), Racing::NEVER)
    }

    /// A Rust adapter that threads can race on.
    pub fn concurrent<A>(make: impl Fn() -> A + Send + Sync + 'static) -> Self
    where
        A: Adapter<Loader: Sync, Class: Send> + Sync,
    {
        Self::rust(Arc::new(make), Racing::on_threads())
    }

    fn rust<A: Adapter>(make: Arc<dyn Fn() -> A + Send + Sync>, racing: Racing<A>) -> Self {
        let launcher = Arc::new(InProcess { make, racing });
        let served = Arc::clone(&launcher);
        let serve = Arc::new(move |out| rust::serve(|| Runner::new((served.make)(), served.racing.clone()), out));
        let here = Arc::clone(&launcher);
        let run_here = Arc::new(move |request: &Request| {
            let mut observations = Vec::new();
            Runner::new((here.make)(), Racing::NEVER).run(request, |seen| observations.push(seen));
            observations
        });
        let type_name =
            std::any::type_name::<A>().split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
        let (expression, races) = (type_name.to_owned(), launcher.racing.is_possible());
        let rust = RustParts { expression, serve, in_process: launcher.clone(), races, is_placed: false, run_here };
        let launcher = rust.watching(launcher);
        Self { rust: Some(rust), ..Self::new(type_name, launcher, None) }
    }

    /// Has a Rust adapter run in children of this program that are given `argument`, or with `None` in this process.
    pub(crate) fn place(&mut self, argument: Option<&str>) {
        let Some(rust) = &mut self.rust else { return };
        let launcher = match argument {
            Some(argument) => Arc::new(exec::Exec::own_program(argument)),
            None => Arc::clone(&rust.in_process),
        };
        rust.is_placed = true;
        self.launcher = Arc::new(descriptors::Guarded(rust.watching(launcher)));
    }

    /// A Java loader. Finds the JDK and compiles what needs compiling.
    ///
    /// # Errors
    /// If there is no JDK, or the source does not compile.
    pub fn java(loader: &JavaLoader) -> Result<Self> {
        Self::java_in(loader, &Build::default())
    }

    pub(crate) fn java_in(loader: &JavaLoader, build: &Build) -> Result<Self> {
        let mut arguments = vec!["--java-loader".to_owned(), loader.loader.clone()];
        let classpath = loader.classpath.iter().map(|classpath| ("--classpath", classpath.as_os_str()));
        for (flag, value) in classpath.chain(loader.java.iter().map(|java| ("--java", java.as_os_str()))) {
            arguments.extend([flag.to_owned(), value.to_string_lossy().into_owned()]);
        }
        arguments.extend(loader.jvm_options.iter().map(|option| format!("--jvm-option={}", option.to_string_lossy())));
        let jvm = Arc::new(Jvm::prepare(loader, build)?);
        Ok(Self { jvm: Some(Arc::clone(&jvm)), ..Self::new(&jvm.class.clone(), jvm, Some(arguments)) })
    }

    /// A program that speaks the protocol, as a command line for the system's shell.
    pub fn exec(command: &str) -> Self {
        Self::new(command, Arc::new(exec::Exec::shell(command)), Some(vec!["--exec".into(), command.into()]))
    }

    /// Gives it the name that reports show.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Serves a Rust adapter on standard input and output, for `loadercheck check --exec`.
    ///
    /// # Errors
    /// If the streams fail, or this is not a Rust adapter.
    pub fn serve(&self) -> std::io::Result<()> {
        let parts = self.rust.as_ref().ok_or_else(|| std::io::Error::other("only a Rust adapter can be served"))?;
        (parts.serve)(rust::claim_stdout()?)
    }

    #[doc(hidden)]
    #[must_use]
    pub fn made_by(mut self, expression: &str) -> Self {
        if let Some(rust) = &mut self.rust {
            expression.clone_into(&mut rust.expression);
        }
        self
    }
}

/// Lets a macro prefer [`Subject::concurrent`] where its bounds hold: the method that needs one
/// borrow fewer wins.
#[doc(hidden)]
pub mod choose {
    use super::{Adapter, Subject};

    #[derive(Debug)]
    pub struct Maker<A>(pub fn() -> A);

    pub trait Concurrent {
        fn subject(&self) -> Subject;
    }

    impl<A: Adapter<Loader: Sync, Class: Send> + Sync> Concurrent for Maker<A> {
        fn subject(&self) -> Subject {
            Subject::concurrent(self.0)
        }
    }

    pub trait Serial {
        fn subject(&self) -> Subject;
    }

    impl<A: Adapter> Serial for &Maker<A> {
        fn subject(&self) -> Subject {
            Subject::serial(self.0)
        }
    }
}

/// Makes a [`Subject`] from an expression that gives an [`Adapter`], with races if it is `Sync`.
///
/// ```
/// use loadercheck::reference::Order;
///
/// let subject = loadercheck::subject!(loadercheck::Reference(Order::ParentFirst));
/// let report = loadercheck::Check::new(subject).cases(64).run()?;
/// assert_eq!(report.exit_code(), 0);
/// # Ok::<(), loadercheck::Error>(())
/// ```
#[macro_export]
macro_rules! subject {
    ($adapter:expr) => {{
        #[allow(unused_imports)]
        use $crate::choose::{Concurrent as _, Serial as _};
        (&$crate::choose::Maker(|| $adapter)).subject().made_by(stringify!($adapter))
    }};
}
