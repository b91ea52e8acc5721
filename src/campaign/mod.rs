//! Campaigns: runs that keep what they learn, and report only what is new.

mod breeding;
mod corpus;
mod guided;
mod population;

use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub use corpus::merge_corpus;
pub use guided::Guided;

use crate::error::Result;
use crate::report::Report;
use crate::run::{Check, Engine, Recalled, Record, Store};
use breeding::Breeder;

const OLD_NEWS: &str = "An earlier campaign reported it.";

impl Check {
    /// Runs a campaign that keeps what it learns in `corpus`. A finding that an earlier campaign reported is accepted,
    /// unless it has been seen to pass since.
    ///
    /// # Errors
    /// If the subject cannot be checked, or the corpus cannot be read or written.
    pub fn fuzz(&self, corpus: impl Into<PathBuf>) -> Result<Report> {
        let report = self.campaign(&corpus.into())?;
        record_as_reported(&report).map(|()| report)
    }

    /// Its findings stay news until [`record_as_reported`].
    pub(crate) fn campaign(&self, corpus: &Path) -> Result<Report> {
        let out = self.out.clone().unwrap_or_else(|| corpus.join(corpus::FINDINGS));
        let check = Self { out: Some(out), campaign: true, ..self.clone() };
        let deadline = self.deadline();
        let mut engine = Engine::start(&check)?;
        engine.ledger.share = Some(check.share());
        recall_findings(&mut engine)?;
        let target = engine.target.clone();
        let breeder = Breeder::open(corpus, &target, &check, engine.families())?;
        engine.explore(&breeder, true, deadline)?;
        engine.try_dictionary()?;
        breeder.close()?;
        engine.finish()
    }
}

/// To be called once someone has been shown `report`.
pub fn record_as_reported(report: &Report) -> Result<()> {
    for (_, found) in report.findings() {
        let mut saved = found.scenario.iter().chain(found.variants.iter().flat_map(|variant| &variant.scenario));
        saved.try_for_each(|path| Store::record(path, Record::Reported))?;
    }
    Ok(())
}

fn recall_findings(engine: &mut Engine<'_>) -> Result<()> {
    let saved = engine.ledger.store.iter().map(Store::saved).collect::<Result<Vec<_>>>()?.concat();
    let (unshrunk, findings): (Vec<_>, Vec<_>) = saved.into_iter().partition(|saved| saved.is_unshrunk);
    for saved in findings {
        let reason = (saved.record == Record::Reported).then_some(OLD_NEWS);
        if engine.recall(&saved.scenario, saved.rule, saved.fingerprint, reason)? == Recalled::Passes {
            Store::record(&saved.path, Record::Fixed)?;
        }
    }
    engine.replay_all(&unshrunk)
}
