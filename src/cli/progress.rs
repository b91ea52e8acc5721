//! Shows each finding once it is confirmed, and how far a run has come: a bar on a terminal, and in a log a line now
//! and then, of a campaign or a run on real jars.

use std::io::Write as _;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::printable;
use crate::run::{Check, Progress};

const REFRESH: Duration = Duration::from_millis(100);
const LOG_EVERY: Duration = Duration::from_secs(60);
const SURVEY_LOG_EVERY: Duration = Duration::from_secs(10);
const SLOW_START: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// Towards this many scenarios, if that is known.
    Bar(Option<u64>),
    Campaign,
}

pub fn showing<T>(check: &Check, style: Style, run: impl FnOnce() -> T) -> T {
    let (progress, (running, ended)) = (check.progress(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || watch(&progress, style, || ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout)));
        let _running = running;
        run()
    })
}

fn watch(progress: &Progress, style: Style, mut wait: impl FnMut() -> bool) {
    let (bar, template) = match style {
        Style::Bar(Some(total)) => (ProgressBar::new(total), "{bar:30} {pos}/{len} scenarios{msg}"),
        _ => (ProgressBar::no_length(), "{spinner} {pos} scenarios{msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is well-formed"));
    let start = Instant::now();
    let (mut last_discovery, mut last_log) = ((start, 0), (start, 0, 0));
    let (mut goes_on, mut notice) = (true, Some(SLOW_START));
    while goes_on {
        goes_on = wait();
        if !progress.started.load(Relaxed) && notice.take_if(|after| start.elapsed() > *after).is_some() {
            bar.suspend(|| _ = writeln!(std::io::stderr(), "Still waiting for the subject to start and answer."));
        }
        for line in std::mem::take(&mut *progress.news.lock()) {
            bar.suspend(|| _ = writeln!(std::io::stderr(), "{}", printable(&line)));
        }
        let [scenarios, findings, corpus, discoveries] =
            [&progress.scenarios, &progress.findings, &progress.corpus, &progress.discoveries]
                .map(|count| count.load(Relaxed));
        bar.set_position(scenarios);
        if matches!(style, Style::Bar(_)) {
            bar.set_message(format!(", {findings} finding(s)"));
            let planned = progress.planned.load(Relaxed);
            if planned > 0 {
                bar.set_length(planned);
                if bar.is_hidden() && last_log.0.elapsed() >= SURVEY_LOG_EVERY {
                    last_log.0 = Instant::now();
                    let _ = writeln!(
                        std::io::stderr(),
                        "{} s: {scenarios} of {planned} scenarios",
                        start.elapsed().as_secs()
                    );
                }
            }
            continue;
        }
        if discoveries > last_discovery.1 {
            last_discovery = (Instant::now(), discoveries);
        }
        let (rate, quiet) = (
            (scenarios - last_log.1) as f64 / last_log.0.elapsed().as_secs_f64(),
            last_discovery.0.elapsed().as_secs(),
        );
        let message =
            format!(", {rate:.0} a second, corpus {corpus}, last discovery {quiet} s ago, {findings} finding(s)");
        if last_log.0.elapsed() >= LOG_EVERY || findings > last_log.2 || !goes_on {
            last_log = (Instant::now(), scenarios, findings);
            if bar.is_hidden() {
                let _ = writeln!(std::io::stderr(), "{} s: {scenarios} scenarios{message}", start.elapsed().as_secs());
            }
        }
        bar.set_message(message);
    }
    bar.finish_and_clear();
}
