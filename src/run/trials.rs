//! Triage's trials, on a real subject.

use std::sync::Arc;

use crate::error::Result;
use crate::history::Evidence;
use crate::judge::Judge;
use crate::model::Describer;
use crate::profile::{Capability, Profile, Target};
use crate::rules::{Aspect, Case, Fact};
use crate::scenario::Scenario;
use crate::session::{Executed, Session};
use crate::subject::protocol::Mode;
use crate::triage::{Finding, Isolation, Kind, Recurrence, Trials, Violation};

pub struct SubjectTrials<'a> {
    pub session: &'a mut Session,
    pub judge: &'a Judge,
}

/// The violations among `cases`, which are those of `executed`.
pub fn violations<'a>(
    scenario: &'a Arc<Scenario>,
    executed: &'a Executed,
    cases: &'a [Case],
) -> impl Iterator<Item = Violation> + 'a {
    cases.iter().filter_map(|case| {
        let kind = Kind::of(scenario, &executed.history, case)?;
        let provisional = executed.hurried && kind.failure.is_fatal();
        let describer = Describer { scenario, staged: &executed.staged };
        let evidence =
            executed.history.evidence.iter().rfind(|evidence| evidence.step == case.step).map(|evidence| Evidence {
                thrown: evidence.thrown.iter().map(|trace| describer.local(trace)).collect(),
                ..evidence.clone()
            });
        Some(Violation { provisional, evidence, ..Violation::new(scenario, &executed.history, case, kind) })
    })
}

impl Trials for SubjectTrials<'_> {
    fn run(&mut self, scenario: &Arc<Scenario>, isolation: Isolation, times: usize) -> Result<Vec<Vec<Violation>>> {
        let (mut runs, judge) = (Vec::with_capacity(times), self.judge);
        while runs.len() < times {
            let together = if isolation == Isolation::Shared { times - runs.len() } else { 1 };
            let batch = vec![(**scenario).clone(); together];
            let note = |_, executed: Executed| {
                let cases = judge.cases(scenario, &executed.staged, &executed.history);
                runs.push(violations(scenario, &executed, &cases).collect());
            };
            match isolation {
                Isolation::Shared => self.session.run(&batch, Mode::Shared, note)?,
                Isolation::Isolated => self.session.run(&batch, Mode::Isolated, note)?,
                Isolation::Fresh => self.session.fresh()?.run(&batch, Mode::Shared, note)?,
            };
        }
        Ok(runs)
    }

    fn admits(&self, scenario: &Scenario) -> bool {
        self.judge.target.takes(scenario) && self.judge.target.can_stage(scenario)
    }

    fn has(&self, capability: Capability) -> bool {
        self.judge.target.has(capability)
    }
}

/// What `URLClassLoader` does in the guilty step.
pub struct Stock {
    pub words: String,
    /// It breaks a rule there too, so the JDK is at fault.
    pub is_wrong: bool,
}

/// How often the witness of a flaky finding is run, for the sake of its stack trace.
const FLAKY_RUNS: usize = 200;

impl SubjectTrials<'_> {
    /// Has `finding` show once more, with stack traces and what the loader prints.
    pub fn evidence(&mut self, finding: &Finding) -> Result<Option<Evidence>> {
        let witness = &finding.witness;
        if matches!(witness.case.aspect, Aspect::Termination | Aspect::Survival) {
            return Ok(witness.evidence.clone());
        }
        let mut fresh = (finding.recurrence == Recurrence::AfterOthers).then(|| self.session.fresh()).transpose()?;
        for _ in 0..if finding.recurrence == Recurrence::Sometimes { FLAKY_RUNS } else { 1 } {
            let executed = fresh.as_mut().unwrap_or(self.session).run_one(&witness.scenario, Mode::Detailed)?;
            let cases = self.judge.cases(&witness.scenario, &executed.staged, &executed.history);
            let is_again =
                |seen: &Violation| (seen.case.step, &seen.kind.failure) == (witness.case.step, &witness.kind.failure);
            if let Some(seen) = violations(&witness.scenario, &executed, &cases).find(is_again) {
                return Ok(seen.evidence);
            }
        }
        Ok(None)
    }

    pub fn stock(&mut self, witness: &Violation) -> Result<Option<Stock>> {
        // It takes no siblings.
        if witness.scenario.loaders.iter().any(|loader| !loader.siblings.is_empty()) {
            return Ok(None);
        }
        let executed = self.session.run_one(&witness.scenario, Mode::Stock)?;
        let describer = Describer { scenario: &witness.scenario, staged: &executed.staged };
        let seen = executed.history.observations.get(witness.case.step);
        let capabilities = (self.judge.target.capabilities | Capability::PackageFallback) - Capability::NamedModules;
        let as_stock = Target { capabilities, profile: Profile::parent_first(), ..self.judge.target.clone() };
        let Profile { order, resource_order, exceptions, .. } = &self.judge.target.profile;
        let is_alike = *order == as_stock.profile.order && resource_order.is_none() && exceptions.is_empty();
        let proviso = if is_alike { "" } else { " (it is plain parent-first)" };
        let same_failure = |case: &Case| {
            (case.step, case.aspect, case.symptom()) == (witness.case.step, witness.case.aspect, witness.case.symptom())
        };
        let is_wrong = Judge::new(&as_stock)
            .cases(&witness.scenario, &executed.staged, &executed.history)
            .iter()
            .any(same_failure);
        // Another thread may win such a race, so one thread's answer says nothing.
        let is_about_all = witness.case.facts.contains(Fact::RaceForPackage);
        let words = seen.and_then(|seen| {
            let guilty = witness.deviation().position;
            let positions = if is_about_all { 0..seen.loads.len() } else { guilty..guilty + 1 };
            positions.map(|position| describer.aspect(witness.case.aspect, position, seen)).collect::<Option<Vec<_>>>()
        });
        Ok(words.map(|words| Stock { words: words.join(" | ") + proviso, is_wrong }))
    }
}
