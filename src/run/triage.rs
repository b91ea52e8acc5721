//! Turns suspects into findings: shrinks each, traces it to its cause, and confirms it.

use enumset::EnumSet;

use super::causes::{Counts, forced, questions};
use super::lab::{LOSSES, Lab};
use super::session::Session;
use super::suspects::{Signature, Suspect, Witness};
use crate::error::Result;
use crate::model::{Aspect, Case, Fact, Symptom};
use crate::profile::{Capability, Target};
use crate::report::Rate;
use crate::scenario::{EntryKind, Scenario, Step};
use crate::shrink::{edited, size};
use crate::subject::protocol::Mode;

/// One cause, in the smallest scenario that shows it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub witness: Witness,
    /// What it explains.
    pub signature: Signature,
    /// Set if it does not show on every run.
    pub flaky: Option<Rate>,
    /// What `URLClassLoader` does in its place.
    pub stock: Option<String>,
    /// That breaks the rule too, so the JDK is at fault.
    pub stock_is_wrong: bool,
}

#[derive(Debug, Default)]
pub struct Triage {
    /// Findings, and failures that follow from them.
    pub known: Vec<Signature>,
    /// What follows from the suspect in hand. Until that has its verdict, these must not explain it away.
    consequences: Vec<Signature>,
    /// The subject keeps state between scenarios, so each trial needs a new copy of it.
    stateful: bool,
}

#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
enum Verdict {
    Found(Witness, Option<Rate>),
    Explained,
}

impl Triage {
    pub fn is_known(&self, signature: &Signature) -> bool {
        self.known.iter().any(|known| known.explains(signature))
    }

    /// `None` if the suspect is no finding of its own. Either way it is known afterwards.
    pub fn examine(
        &mut self,
        session: &mut Session,
        target: &Target,
        is_java: bool,
        suspect: &Suspect,
    ) -> Result<Option<Finding>> {
        let mode = if self.stateful { Mode::Isolated } else { Mode::Shared };
        let mut lab = Lab { session, target, mode, flaky: false };
        let verdict = self.verdict(&mut lab, suspect)?;
        self.known.append(&mut self.consequences);
        self.known.push(suspect.signature);
        let Verdict::Found(mut witness, flaky) = verdict else { return Ok(None) };
        witness.case.facts = essential_facts(&mut lab, &witness)?;
        let mut signature = witness.signature();
        // With no facts to tell its cases apart by, a failure that comes and goes explains its like.
        if flaky.is_some() && !witness.scenario.has_unforced_race() {
            signature.facts.clear();
        }
        self.known.push(signature);
        let (stock, stock_is_wrong) = if is_java { lab.stock(&witness)? } else { None }.unzip();
        Ok(Some(Finding { witness, signature, flaky, stock, stock_is_wrong: stock_is_wrong == Some(true) }))
    }

    fn verdict(&mut self, lab: &mut Lab<'_>, suspect: &Suspect) -> Result<Verdict> {
        let goal = suspect.signature;
        let mut witness = None;
        for scenario in forced(&suspect.witness.scenario).chain([suspect.witness.scenario.clone()]) {
            if witness.is_none() {
                witness = lab.find(&scenario, &|_, seen| goal.shows_like(seen) && !self.is_known(seen))?;
            }
        }
        let shrunk = match witness {
            Some(witness) => match self.trace(lab, witness)? {
                Some(root) => Some(root),
                None => return Ok(Verdict::Explained),
            },
            None if self.stateful => return Ok(Verdict::Explained),
            None => None,
        };
        let by_chance = shrunk.as_ref().is_some_and(|shrunk| shrunk.scenario.has_unforced_race());
        if let Some(shrunk) = shrunk.as_ref().filter(|_| !by_chance)
            && let Some(confirmed) = lab.confirm(&shrunk.scenario, shrunk.signature())?
        {
            return Ok(Verdict::Found(confirmed, None));
        }
        // Once it is waited out, a subject that was only slow answers.
        if goal.aspect == Aspect::Termination
            && !self.stateful
            && lab.confirm(&suspect.witness.scenario, goal)?.is_none()
            && shrunk.is_some()
        {
            return Ok(Verdict::Explained);
        }
        if !by_chance && let Some(verdict) = self.blame_earlier_scenarios(lab, suspect, shrunk.as_ref())? {
            return Ok(verdict);
        }
        self.flaky(lab, suspect, shrunk)
    }

    /// Shrinks `witness` and follows it to its cause; `None` if that is known.
    fn trace(&mut self, lab: &mut Lab<'_>, witness: Witness) -> Result<Option<Witness>> {
        let mut current = lab.shrink(witness, &self.known)?;
        // A race that could not be forced among other steps often can be once they are gone.
        let goal = current.signature();
        for scenario in forced(&current.scenario.clone()) {
            if let Some(found) = lab.find(&scenario, &|_, seen| goal.shows_like(seen))? {
                current = lab.shrink(found, &self.known)?;
                break;
            }
        }
        while let Some(cause) = self.cause(lab, &current)? {
            self.consequences.push(Signature { facts: essential_facts(lab, &current)?, ..current.signature() });
            if self.is_known(&cause.signature()) {
                return Ok(None);
            }
            current = cause;
        }
        Ok(Some(current))
    }

    /// A plainer failure that `witness` rests on: a known one, or a smaller new one.
    fn cause(&self, lab: &mut Lab<'_>, witness: &Witness) -> Result<Option<Witness>> {
        if let Some(earlier) = witness.earlier
            && let Some(found) = lab.find(&witness.scenario, &|_, seen| *seen == earlier)?
        {
            return Ok(Some(if self.is_known(&earlier) { found } else { lab.shrink(found, &self.known)? }));
        }
        let goal = witness.signature();
        for question in questions(witness) {
            let last = question.scenario.steps.len().saturating_sub(1);
            let wanted = |case: &Case, seen: &Signature| {
                case.step == last && Aspect::LOOKUPS.contains(case.aspect) && question.counts.admits(&goal, seen)
            };
            let Some(found) = lab.find(&question.scenario, &wanted)? else { continue };
            // Only beneath a parent of the suite's does it show whether the child would let an error through.
            let is_fallback = goal.symptom == Symptom::Accepted && goal.facts.contains(Fact::ParentError);
            if is_fallback && found.signature().symptom == Symptom::Hidden && !lab.target.has(Capability::Jvm) {
                continue;
            }
            if self.is_known(&found.signature()) {
                return Ok(Some(found));
            }
            let found = lab.shrink(found, &self.known)?;
            let plainest_defect =
                question.counts == Counts::SameSymptom && (found.case.facts - goal.facts).contains(Fact::Truncated);
            if plainest_defect || size(&found.scenario) < size(&witness.scenario) && found.signature() != goal {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Looks for a failure that shows in a new copy of the subject once other scenarios come first.
    fn blame_earlier_scenarios(
        &mut self,
        lab: &mut Lab<'_>,
        suspect: &Suspect,
        shrunk: Option<&Witness>,
    ) -> Result<Option<Verdict>> {
        let earlier: Vec<_> = suspect.before.iter().flat_map(|batch| batch.iter()).rev().collect();
        let after = |count: usize| {
            earlier
                .iter()
                .take(count)
                .fold(suspect.witness.scenario.clone(), |later, first| after_closing(first, &later))
        };
        let twice = |scenario: &Scenario| after_closing(scenario, scenario);
        let mut candidates: Vec<_> = shrunk.iter().map(|shrunk| twice(&shrunk.scenario)).collect();
        candidates.extend([
            suspect.witness.scenario.clone(),
            twice(&suspect.witness.scenario),
            after(2),
            after(8),
            after(24),
            after(64),
        ]);
        candidates.dedup();
        let mut isolated = Lab { mode: Mode::Isolated, flaky: false, session: lab.session, target: lab.target };
        let wanted = |_: &Case, seen: &Signature| seen.aspect == suspect.signature.aspect;
        for candidate in candidates.iter().filter(|candidate| candidate.is_valid()) {
            // Three times, so that chance is not taken for state.
            let mut found = Vec::new();
            while found.len() < 3
                && let Some(witness) = isolated.find(candidate, &wanted)?
            {
                found.push(witness);
            }
            if found.len() < 3 {
                continue;
            }
            let (witness, sure_consequences) = (found.swap_remove(0), self.consequences.len());
            let root = if self.is_known(&witness.signature()) { None } else { self.trace(&mut isolated, witness)? };
            let Some(root) = root else { return Ok(Some(Verdict::Explained)) };
            if let Some(confirmed) = isolated.confirm(&root.scenario, root.signature())? {
                (self.stateful, lab.mode) = (true, Mode::Isolated);
                return Ok(Some(Verdict::Found(confirmed, None)));
            }
            self.consequences.truncate(sure_consequences);
        }
        Ok(None)
    }

    /// Shrinks as far as repeated runs allow, and measures how often the failure shows.
    fn flaky(&mut self, lab: &mut Lab<'_>, suspect: &Suspect, shrunk: Option<Witness>) -> Result<Verdict> {
        let goal = shrunk.as_ref().map_or(suspect.signature, Witness::signature);
        let start = shrunk.as_ref().map_or(&suspect.witness.scenario, |shrunk| &shrunk.scenario).clone();
        lab.flaky = !LOSSES.contains(goal.aspect);
        let again = lab.find(&start, &|_, seen| goal.shows_like(seen))?;
        let smallest = again.map(|witness| lab.shrink(witness, &[])).transpose()?.or(shrunk);
        let (rate, seen) = lab.rate(smallest.as_ref().map_or(&start, |smallest| &smallest.scenario), goal)?;
        lab.flaky = false;
        Ok(match seen.or(smallest) {
            Some(witness) => Verdict::Found(witness, (rate.failed < rate.runs).then_some(rate)),
            // A silence that never comes back cannot be told from a machine that stalled.
            None if goal.aspect == Aspect::Termination => Verdict::Explained,
            None => Verdict::Found(suspect.witness.clone(), Some(rate)),
        })
    }
}

/// `first` as a process ran it, closing included, and then `later`.
fn after_closing(first: &Scenario, later: &Scenario) -> Scenario {
    let closing = (0..first.loaders.len()).rev().map(|loader| Step::Dispose { loader });
    edited(first, |copy| copy.steps.extend(closing)).followed_by(later)
}

/// The facts of a shrunk failure, less the folder that shrinking prefers where a jar would do.
fn essential_facts(lab: &mut Lab<'_>, witness: &Witness) -> Result<EnumSet<Fact>> {
    let (goal, facts) = (witness.signature(), witness.case.facts);
    if !facts.contains(Fact::Folder) || !lab.target.has(Capability::Jars) {
        return Ok(facts);
    }
    let in_jars = edited(&witness.scenario, |copy| {
        copy.entries_mut()
            .iter_mut()
            .filter(|entry| entry.kind == EntryKind::Folder)
            .for_each(|entry| entry.kind = EntryKind::Jar);
    });
    Ok(if lab.find(&in_jars, &|_, seen| goal.shows_like(seen))?.is_some() { facts - Fact::Folder } else { facts })
}
