//! Tells a subject that hangs from one that a busy machine keeps waiting.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How often a silent subject is looked at.
pub const TICK: Duration = Duration::from_millis(50);

/// Counts only the time in which the subject had a processor, or did not want one.
#[derive(Debug)]
pub struct SilenceTimer {
    left: Duration,
    watched: Watched,
    last: Option<(Instant, Option<Activity>)>,
}

#[derive(Clone, Debug)]
pub enum Watched {
    /// Every thread of the processes in this group.
    Group(u32),
    /// One thread, by its folder under `/proc`.
    Thread(Option<PathBuf>),
}

#[derive(Clone, Copy, Debug, Default)]
struct Activity {
    processor_time: Duration,
    /// Some thread is ready to run, stopped, or waiting for a disk.
    kept_waiting: bool,
}

impl SilenceTimer {
    pub fn new(limit: Duration, watched: Watched) -> Self {
        Self { left: limit, watched, last: None }
    }

    /// Call after each silent [`TICK`].
    pub fn is_exhausted(&mut self) -> bool {
        let (now, activity) = (Instant::now(), self.watched.activity());
        if let Some((then, earlier)) = self.last.replace((now, activity)) {
            // A long gap means that this process was itself held up.
            let elapsed = (now - then).min(TICK * 2);
            let charged = match activity.zip(earlier) {
                Some((activity, earlier)) if activity.kept_waiting => {
                    activity.processor_time.saturating_sub(earlier.processor_time).min(elapsed)
                }
                _ => elapsed,
            };
            self.left = self.left.saturating_sub(charged);
        }
        self.left.is_zero()
    }
}

impl Watched {
    pub fn this_thread() -> Self {
        Self::Thread(std::fs::canonicalize("/proc/thread-self").ok())
    }

    /// Whether it waits for something other than the machine; `None` if the system does not say.
    pub fn is_asleep(&self) -> Option<bool> {
        self.activity().map(|activity| !activity.kept_waiting)
    }

    /// `None` where there is no `/proc`.
    fn activity(&self) -> Option<Activity> {
        let threads = match self {
            Self::Thread(folder) => vec![folder.clone()?],
            Self::Group(leader) => {
                processes_in(*leader).into_iter().flat_map(|process| folders(&process.join("task"))).collect()
            }
        };
        threads.iter().filter_map(|thread| status(thread)).map(|status| status.activity).reduce(|a, b| Activity {
            processor_time: a.processor_time + b.processor_time,
            kept_waiting: a.kept_waiting || b.kept_waiting,
        })
    }
}

/// The folders under `/proc` of the processes in a group.
fn processes_in(group: u32) -> Vec<PathBuf> {
    let mut processes = folders(Path::new("/proc"));
    processes.retain(|process| status(process).is_some_and(|status| status.group == group));
    processes
}

fn folders(path: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

struct Status {
    group: u32,
    activity: Activity,
}

/// Reads the fields of `proc_pid_stat(5)` that follow the command's name.
fn status(folder: &Path) -> Option<Status> {
    const CLOCK_TICK: Duration = Duration::from_millis(10);
    let text = std::fs::read_to_string(folder.join("stat")).ok()?;
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    let number = |position: usize| fields.get(position)?.parse::<u32>().ok();
    let activity = Activity {
        processor_time: CLOCK_TICK * (number(11)? + number(12)?),
        kept_waiting: matches!(fields[0], "R" | "D" | "T" | "t"),
    };
    Some(Status { group: number(2)?, activity })
}
