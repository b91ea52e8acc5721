//! What is timed, and the standard sets of it.

use super::classpath::Classpath;
use crate::error::Result;

/// A miss can take a thousand times as long as a hit, so a round asks for few names.
const MISSING_NAMES: usize = 200;
const GENERATED_CLASSES: usize = 2000;

/// What a loader does in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "task", rename_all = "kebab-case")]
pub enum Task {
    /// A new loader is built and loads every class. Disposing of it is not timed.
    Cold {
        /// How many threads share the loader and the names.
        threads: usize,
    },
    /// A new loader is built, loads every class, and is closed and dropped.
    Churn,
    /// Every class, already loaded, is asked for again.
    Hit {
        /// The length of the chain from the loader that is asked to the one that has the classes.
        depth: usize,
    },
    /// Classes that do not exist are asked for, in packages that do.
    Miss,
}

/// A task on a classpath.
#[derive(Clone, Debug)]
pub struct Workload {
    /// Such as `miss/200-jars`.
    pub label: String,
    /// What the loader does.
    pub task: Task,
    /// Where it looks.
    pub classpath: Classpath,
    /// What it is asked for in each round.
    pub names: Vec<String>,
}

impl Workload {
    /// The task, on the classes of `classpath`.
    pub fn new(label: impl Into<String>, task: Task, classpath: &Classpath) -> Self {
        let mut names = classpath.names();
        if task == Task::Miss {
            let spread = names.iter().step_by(names.len().div_ceil(MISSING_NAMES).max(1));
            names = spread.map(|name| format!("{name}$Absent")).collect();
        }
        Self { label: label.into(), task, classpath: classpath.clone(), names }
    }

    /// The size of the class files that a round defines, if it defines any.
    pub fn bytes(&self) -> Option<u64> {
        let defines = matches!(self.task, Task::Cold { .. } | Task::Churn);
        defines.then(|| self.classpath.classes.iter().map(|(_, size)| size).sum())
    }

    /// The standard set on generated classpaths.
    ///
    /// # Errors
    /// If the temporary folder cannot be written.
    pub fn generated() -> Result<Vec<Self>> {
        let cold = Task::Cold { threads: 1 };
        let one_jar = Classpath::generated_jars(1, GENERATED_CLASSES)?;
        let mut set = Self::on("1-jar", &one_jar);
        set.push(Self::new("cold/folder", cold, &Classpath::generated_folder(GENERATED_CLASSES)?));
        set.extend([4, 16, 64].map(|depth| Self::new(format!("hit/depth-{depth}"), Task::Hit { depth }, &one_jar)));
        for jars in [10, 200, 1000] {
            let classpath = Classpath::generated_jars(jars, GENERATED_CLASSES)?;
            set.push(Self::new(format!("cold/{jars}-jars"), cold, &classpath));
            set.push(Self::new(format!("miss/{jars}-jars"), Task::Miss, &classpath));
        }
        set.push(Self::new("churn/4-classes", Task::Churn, &Classpath::generated_jars(1, 4)?));
        set.sort_by(|a, b| a.label.split('/').next().cmp(&b.label.split('/').next()));
        Ok(set)
    }

    /// The standard set on any classpath: a cold load on one thread and on all cores, hits and misses.
    pub fn on(name: &str, classpath: &Classpath) -> Vec<Self> {
        let threads = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
        vec![
            Self::new(format!("cold/{name}"), Task::Cold { threads: 1 }, classpath),
            Self::new(format!("cold/{name}-{threads}-threads"), Task::Cold { threads }, classpath),
            Self::new(format!("hit/{name}"), Task::Hit { depth: 1 }, classpath),
            Self::new(format!("miss/{name}"), Task::Miss, classpath),
        ]
    }
}
