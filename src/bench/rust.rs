//! Times a loader that is written in Rust, through its adapter.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{iter, thread};

use super::contestant::{BATCH, Contestant, Stopwatch, wrong};
use super::workload::{Task, Workload};
use crate::error::Result;
use crate::history::ErrorKind;
use crate::reference::{Entry, Jdk, Order, Runtime};
use crate::stage::Location;
use crate::subject::rust::{Adapter, Failure, Outcome, Reference};

type Loads<A> = Vec<Outcome<<A as Adapter>::Class>>;
type LoadOnThreads<A> = fn(&A, &<A as Adapter>::Loader, &[String], usize) -> Loads<A>;

/// An [`Adapter`] as a [`Contestant`].
pub struct RustContestant<A: Adapter> {
    adapter: A,
    parent: Option<A::Loader>,
    on_threads: Option<LoadOnThreads<A>>,
}

impl RustContestant<Reference> {
    /// The reference loader. Real jars need more of the JDK than its stubs, so it reads the
    /// `jmods` of the JDK that the suite finds, if there are any.
    pub fn reference() -> Self {
        let java = crate::JavaTools::find(None).ok().and_then(|jdk| dunce::canonicalize(jdk.java().get_program()).ok());
        let home = java.as_deref().and_then(Path::parent).and_then(Path::parent);
        let jdk = home.and_then(|home| Jdk::from_home(home).ok()).unwrap_or_else(Jdk::stubs);
        Self::new(Reference(Order::ParentFirst)).under(Runtime::with_jdk(jdk, Vec::<Entry>::new()).platform().clone())
    }
}

impl<A: Adapter> RustContestant<A> {
    /// For loaders that threads can share.
    pub fn new(adapter: A) -> Self
    where
        A: Sync,
        A::Loader: Sync,
        A::Class: Send,
    {
        Self { on_threads: Some(load_on_threads), ..Self::single_threaded(adapter) }
    }

    /// For any others. Workloads with several threads are left out.
    pub fn single_threaded(adapter: A) -> Self {
        Self { adapter, parent: None, on_threads: None }
    }

    /// Gives the timed loaders this parent, which lasts from round to round as a JDK's loaders do.
    #[must_use]
    pub fn under(self, parent: A::Loader) -> Self {
        Self { parent: Some(parent), ..self }
    }

    fn build(&self, workload: &Workload, parent: Option<&A::Loader>, path: &[Location]) -> Result<A::Loader> {
        let built = self.adapter.new_loader(parent.or(self.parent.as_ref()), path);
        built.map_err(|failure| wrong(workload, format!("building a loader {}", did(&failure))))
    }

    fn load_anew(&self, workload: &Workload) -> Result<(A::Loader, Loads<A>)> {
        let loader = self.build(workload, None, &workload.classpath.locations)?;
        let loads = match (workload.task, self.on_threads) {
            (Task::Cold { threads: threads @ 2.. }, Some(load)) => {
                load(&self.adapter, &loader, &workload.names, threads)
            }
            _ => load_each(&self.adapter, &loader, &workload.names),
        };
        Ok((loader, loads))
    }

    /// The class, if `loader` has defined it under `name`. So it cannot come from an earlier round.
    fn defined(&self, loader: &A::Loader, name: &str, load: Outcome<A::Class>) -> Result<A::Class, String> {
        let class = load.map_err(|failure| format!("loading {name} {}", did(&failure)))?;
        let is_right = self.adapter.name(&class) == name && self.adapter.defined_by(&class, loader);
        if is_right { Ok(class) } else { Err(format!("{name} is not the new loader's own class of that name")) }
    }

    fn verify(&self, workload: &Workload, loader: &A::Loader, loads: Loads<A>) -> Result<Vec<A::Class>> {
        let classes = workload.names.iter().zip(loads).map(|(name, load)| self.defined(loader, name, load));
        classes.map(|class| class.map_err(|what| wrong(workload, what))).collect()
    }

    fn define_all(&self, workload: &Workload) -> Result<Duration> {
        let start = Instant::now();
        let (loader, loads) = self.load_anew(workload)?;
        let loading = start.elapsed();
        let classes = self.verify(workload, &loader, loads)?;
        let start = Instant::now();
        // Not every adapter can close.
        let _ = self.adapter.close(&loader);
        drop((classes, loader));
        Ok(if workload.task == Task::Churn { loading + start.elapsed() } else { loading })
    }

    fn hits<'a>(&'a self, workload: &'a Workload, depth: usize) -> Result<Stopwatch<'a>> {
        let (definer, loads) = self.load_anew(workload)?;
        let classes = self.verify(workload, &definer, loads)?;
        let mut chain = vec![definer];
        while chain.len() < depth {
            chain.push(self.build(workload, chain.last(), &[])?);
        }
        Ok(each_name(workload, "did not give the same class again", move |index, name| {
            let again = self.adapter.load(&chain[chain.len() - 1], name);
            again.is_ok_and(|class| self.adapter.same_class(&class, &classes[index]))
        }))
    }

    fn misses<'a>(&'a self, workload: &'a Workload) -> Result<Stopwatch<'a>> {
        let loader = self.build(workload, None, &workload.classpath.locations)?;
        Ok(each_name(workload, "did not throw ClassNotFoundException", move |_, name| {
            let missing = self.adapter.load(&loader, name);
            matches!(missing, Err(Failure::Threw(thrown)) if thrown.kind() == Some(ErrorKind::NotFound))
        }))
    }
}

impl<A: Adapter> Contestant for RustContestant<A> {
    fn refused(&mut self, workload: &Workload) -> Result<HashSet<String>> {
        let (loader, loads) = self.load_anew(workload)?;
        let refusal = |(name, load): (&String, _)| self.defined(&loader, name, load).is_err().then(|| name.clone());
        Ok(workload.names.iter().zip(loads).filter_map(refusal).collect())
    }

    fn prepare<'a>(&'a mut self, workload: &'a Workload) -> Result<Option<Stopwatch<'a>>> {
        Ok(Some(match workload.task {
            Task::Cold { threads: 2.. } if self.on_threads.is_none() => return Ok(None),
            Task::Cold { .. } | Task::Churn => Box::new(|rounds| (0..rounds).map(|_| self.define_all(workload)).sum()),
            Task::Hit { depth } => self.hits(workload, depth)?,
            Task::Miss => self.misses(workload)?,
        }))
    }
}

fn each_name<'a>(workload: &'a Workload, otherwise: &'a str, ask: impl Fn(usize, &str) -> bool + 'a) -> Stopwatch<'a> {
    Box::new(move |rounds| {
        let start = Instant::now();
        for _ in 0..rounds {
            if let Some((_, name)) = workload.names.iter().enumerate().find(|(index, name)| !ask(*index, name)) {
                return Err(wrong(workload, format!("loading {name} {otherwise}")));
            }
        }
        Ok(start.elapsed())
    })
}

fn load_each<'a, A: Adapter>(adapter: &A, loader: &A::Loader, names: impl IntoIterator<Item = &'a String>) -> Loads<A> {
    names.into_iter().map(|name| adapter.load(loader, name)).collect()
}

fn load_on_threads<A>(adapter: &A, loader: &A::Loader, names: &[String], threads: usize) -> Loads<A>
where
    A: Adapter<Loader: Sync, Class: Send> + Sync,
{
    let share = |thread| load_each(adapter, loader, names.chunks(BATCH).skip(thread).step_by(threads).flatten());
    let mut shares: Vec<_> = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|thread| scope.spawn(move || share(thread))).collect();
        let joined = others.into_iter().map(|other| other.join().expect("loading does not panic"));
        iter::once(share(0)).chain(joined).map(Vec::into_iter).collect()
    });
    (0..names.len()).filter_map(|index| shares[index / BATCH % threads].next()).collect()
}

fn did(failure: &Failure) -> String {
    match failure {
        Failure::Threw(thrown) => format!("threw {} {}", thrown.class, thrown.message),
        Failure::Unsupported => "is not supported".into(),
    }
}
