//! Runs one scenario for a debugger: once, in one process, with no probing, shrinking or timeout.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::check::Check;
use super::ledger::Ledger;
use super::tally::Tally;
use super::trials::violations;
use crate::error::Result;
use crate::model::Layout;
use crate::profile::{Capability, Target};
use crate::report::Report;
use crate::scenario::{Parent, Scenario};
use crate::session::{Pace, Session};
use crate::subject::protocol::Mode;
use crate::triage::Finding;

const NO_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

impl Check {
    /// Each violation is a finding as it stands. Nothing is saved.
    pub(crate) fn replay_once(&self, scenario: Scenario) -> Result<Report> {
        let (check, scenario, started) = (Self { out: None, ..self.clone() }, Arc::new(scenario), Instant::now());
        let mut session = Session::new(&self.subject, &Pace::new(NO_TIMEOUT))?.fresh()?;
        let greeting = session.start(false)?;
        let mut target = Target::new(self.profile.clone().unwrap_or_default());
        target.release = greeting.release.unwrap_or(target.release);
        if self.subject.jvm.is_none() {
            target.capabilities -= Capability::Jvm | Capability::JavaApi;
        }
        if let Some(jars) = self.read_jars()? {
            super::jars::introduce(jars, std::slice::from_mut(&mut session), &mut target, Parent::Application)?;
        }
        target.require_jars(&scenario)?;
        let executed = session.run_one(&scenario, Mode::Detailed)?;
        drop(session);
        let judgement =
            check.judge(&target).judge(&scenario, &Layout::new(&scenario.entries), &executed.staged, &executed.history);
        let (mut ledger, mut tally) = (Ledger::new(&check)?, Tally::default());
        tally.count(&executed.history, &judgement);
        let findings: Vec<_> = violations(&scenario, &executed, &judgement.cases).map(Finding::as_it_stands).collect();
        for finding in &findings {
            ledger.enter(finding, &target, None, finding.witness.evidence.clone(), None)?;
        }
        if let Some(step) = executed.history.observations.iter().position(|seen| seen.unsupported) {
            let advice =
                "a JVM needs --add-opens for java.base/java.lang and java.base/java.net to call protected methods";
            ledger.incomplete.push(format!("Step {} could not be done; {advice}.", step + 1));
        }
        ledger.report(&findings, &target, &tally, started.elapsed())
    }
}
