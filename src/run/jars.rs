//! A run on the user's own jars.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::check::Check;
use super::engine::Engine;
use super::supply::Listed;
use crate::error::{Error, Result};
use crate::jars::{Jars, Survey};
use crate::profile::{Capability, Target};
use crate::report::Conflicts;
use crate::scenario::Parent;
use crate::session::Session;

impl Check {
    pub(super) fn read_jars(&self) -> Result<Option<Arc<Jars>>> {
        if self.jars.is_empty() && self.parent_jars.is_empty() {
            return Ok(None);
        }
        Ok(Some(Arc::new(Jars::read(&self.jars, &self.parent_jars, self.jobs)?)))
    }
}

/// Lets `sessions` stage the jars, and `target` judge what comes of them.
pub fn introduce(jars: Arc<Jars>, sessions: &mut [Session], target: &mut Target, root: Parent) -> Result<()> {
    if !target.capabilities.is_superset(Capability::Jars | Capability::SplitPackages) {
        return Err(Error::Usage("a loader must take any jars to be checked on yours, split packages included".into()));
    }
    sessions.iter_mut().for_each(|session| session.stage.jars = Some(Arc::clone(&jars)));
    jars.ask_runtime(&mut sessions[0], target, root)?;
    target.jars = Some(jars);
    Ok(())
}

impl Engine<'_> {
    pub(super) fn survey(&mut self, check: &Check, jars: &Arc<Jars>) -> Result<()> {
        let survey = Survey::new(jars, &self.target, self.plain_setup.root, check.seed);
        let ([classes, resources], left_out) = (survey.asked, survey.left_out);
        self.ledger.note(format!(
            "The {} jar(s) have {classes} class(es) and {resources} resource(s) to ask for.",
            jars.all.len()
        ));
        if left_out > 0 {
            let why = "a file that they need is malformed, too new, too large, there twice, or the JDK's too";
            self.ledger.note(format!("{left_out} more name(s) were not asked for: {why}."));
        }
        self.ledger.conflicts = Some(jars.conflicts(&self.target)?).filter(|found| *found != Conflicts::default());
        let count = check.cases.map_or(survey.len(), |cases| survey.len().min(cases as usize));
        check.progress.planned.store(count as u64 / check.shard.of, Relaxed);
        self.explore(&Listed::new(survey.scenarios().take(count), 1, check.shard), true, check.deadline())
    }
}
