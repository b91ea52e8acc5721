//! Scenarios as a proptest strategy, with the suite's own reducer behind the value tree.

use proptest::prelude::{Arbitrary, Rng as _};
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::block::Generator;
use super::choices::Choices;
use crate::profile::{Profile, Target};
use crate::scenario::Scenario;
use crate::shrink::Reducer;

/// Generates scenarios that a [`Target`] can run, and shrinks them as the suite does.
///
/// ```
/// use loadercheck::scenario::Scenario;
/// use proptest::prelude::*;
///
/// proptest!(ProptestConfig::with_cases(8), |(scenario in any::<Scenario>())| {
///     prop_assert!(scenario.is_valid());
/// });
/// ```
#[derive(Clone, Debug)]
pub struct ScenarioStrategy(Generator);

impl ScenarioStrategy {
    /// Scenarios for `target`.
    pub fn new(target: &Target) -> Self {
        Self(Generator::new(target, 0))
    }
}

impl Strategy for ScenarioStrategy {
    type Tree = ScenarioTree;
    type Value = Scenario;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let scenario = self.0.roll(&mut Choices::seeded(&[runner.rng().next_u64()]));
        Ok(ScenarioTree::new(scenario, |_, _| true))
    }
}

impl Arbitrary for Scenario {
    type Parameters = Profile;
    type Strategy = ScenarioStrategy;

    fn arbitrary_with(profile: Profile) -> ScenarioStrategy {
        ScenarioStrategy::new(&Target::new(profile))
    }
}

/// A scenario that is being shrunk.
pub struct ScenarioTree {
    reducer: Reducer,
    trial: Option<Scenario>,
    is_worth_trying: Box<Filter>,
}

/// Takes the best scenario so far, and a proposal.
type Filter = dyn Fn(&Scenario, &Scenario) -> bool + Send + Sync;

impl ScenarioTree {
    pub(super) fn new(
        scenario: Scenario,
        is_worth_trying: impl Fn(&Scenario, &Scenario) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { reducer: Reducer::new(scenario), trial: None, is_worth_trying: Box::new(is_worth_trying) }
    }

    fn propose(&mut self) -> Option<Scenario> {
        loop {
            let proposal = self.reducer.propose()?;
            if (self.is_worth_trying)(self.reducer.best(), &proposal) {
                return Some(proposal);
            }
        }
    }
}

impl std::fmt::Debug for ScenarioTree {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("ScenarioTree").field(&self.current()).finish()
    }
}

impl ValueTree for ScenarioTree {
    type Value = Scenario;

    fn current(&self) -> Scenario {
        self.trial.as_ref().unwrap_or(self.reducer.best()).clone()
    }

    /// The trial failed too, so it is the new best.
    fn simplify(&mut self) -> bool {
        if let Some(trial) = self.trial.take() {
            self.reducer.accept(trial);
        }
        self.trial = self.propose();
        self.trial.is_some()
    }

    /// The trial passed: go on to the next, or back to the best.
    fn complicate(&mut self) -> bool {
        let had_trial = self.trial.is_some();
        self.trial = self.propose().filter(|_| had_trial);
        had_trial
    }
}
