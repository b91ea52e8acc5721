//! Runs one scenario and judges nothing.

use super::check::DEFAULT_TIMEOUT;
use crate::error::{Error, Result};
use crate::history::History;
use crate::scenario::Scenario;
use crate::session::{Pace, Session};
use crate::subject::Subject;
use crate::subject::protocol::Mode;

impl Subject {
    /// Writes the files of `scenario`, runs its steps on a new instance of the subject, and gives what happened.
    /// For a Java subject that is a new JVM; to run many scenarios, use [`Check::property`](crate::Check::property).
    ///
    /// ```
    /// use loadercheck::history::Definer;
    /// use loadercheck::scenario::{Class, Entry, EntryKind, Loader, Parent, Scenario, Step};
    /// use loadercheck::{Subject, reference::Order};
    ///
    /// let loaders = vec![Loader::new(Parent::Null, [0]), Loader::new(Parent::Loader(0), [0])];
    /// let entries = vec![Entry::new(EntryKind::Jar, [Class::new("p.A")])];
    /// let scenario = Scenario::new(loaders, entries, vec![Step::load(1, "p.A")]);
    /// let history = Subject::reference(Order::ParentFirst).run(&scenario)?;
    /// assert_eq!(history.observations[0].loads[0].class().unwrap().definer, Definer::Loader(0));
    /// # Ok::<(), loadercheck::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scenario is not valid, or the subject cannot be started. A hang or a crash is in [`History::loss`].
    pub fn run(&self, scenario: &Scenario) -> Result<History> {
        scenario.validate().map_err(|(_, cause)| Error::Usage(format!("the scenario is not valid: {cause}")))?;
        // A fresh session gets each answer before the next step begins, so a crash loses none.
        let mut session = Session::new(self, &Pace::new(DEFAULT_TIMEOUT))?.fresh()?;
        Ok(session.run_one(scenario, Mode::Shared)?.history)
    }
}
