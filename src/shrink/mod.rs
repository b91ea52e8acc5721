//! Shrinking of finished scenarios, whatever made them.
//!
//! A pass gives its `n`th proposal for a scenario, or `None` once it has no more. Proposals need be
//! neither valid nor smaller: the reducer filters them by [`size`], which is why it always ends.

mod attributes;
mod excerpt;
mod rename;
mod structure;

pub use attributes::PADDINGS;
pub use excerpt::{excerpt, shortcuts, step_alone, up_to_step};
pub use structure::{plainer_steps, without_unused};

use crate::scenario::{Scenario, Step};

type Pass = fn(&Scenario, usize) -> Option<Scenario>;

const PASSES: &[Pass] = &[
    structure::drop_steps,
    structure::drop_unused,
    structure::generate_in_place_of_real,
    structure::drop_name,
    structure::drop_loader,
    structure::drop_entry,
    structure::simplify_step,
    attributes::drop_attribute,
    structure::merge_loaders,
    structure::merge_entries,
    structure::borrow_suite_loader,
    attributes::lower_padding,
    rename::rename,
];

/// Lower is simpler. The text comes last, to make the order total.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size([usize; 8], String);

pub fn size(scenario: &Scenario) -> Size {
    let weight = |step: &Step| if let Step::Race { threads } = step { threads.len() + 1 } else { 1 };
    let files = scenario.entries.iter().map(|entry| entry.classes.len() + entry.resources.len());
    let parts = scenario.loaders.len()
        + scenario.entries.len()
        + files.sum::<usize>()
        + scenario.steps.iter().map(weight).sum::<usize>();
    // A finding must not come to rest on a jar that its specification forbids.
    let forbidden =
        scenario.entries.iter().flat_map(|entry| entry.classes.iter().filter(|class| entry.is_new_api(class))).count();
    let subjects = scenario.loaders.iter().filter(|loader| !loader.suite).count();
    let indirect = scenario.steps.iter().filter(|step| !matches!(step, Step::Load { .. })).count();
    let text = serde_json::to_string(scenario).expect("scenarios have only JSON types");
    Size(
        [
            usize::from(scenario.is_real()),
            forbidden,
            parts,
            usize::from(scenario.has_unforced_race()),
            subjects,
            indirect,
            rename::oddness(scenario),
            text.len(),
        ],
        text,
    )
}

/// Proposes ever smaller scenarios, and is told which of them still fail.
#[derive(Debug)]
pub struct Reducer {
    best: Scenario,
    size: Size,
    pass: usize,
    next: usize,
    /// How many passes in a row have gained nothing.
    idle: usize,
}

impl Reducer {
    pub fn new(scenario: Scenario) -> Self {
        Self { size: size(&scenario), best: scenario, pass: 0, next: 0, idle: 0 }
    }

    pub fn best(&self) -> &Scenario {
        &self.best
    }

    /// `None` once no pass has anything left to try.
    pub fn propose(&mut self) -> Option<Scenario> {
        while self.idle <= PASSES.len() {
            let Some(proposal) = PASSES[self.pass](&self.best, self.next) else {
                (self.pass, self.next, self.idle) = ((self.pass + 1) % PASSES.len(), 0, self.idle + 1);
                continue;
            };
            self.next += 1;
            if proposal != self.best && proposal.is_valid() && size(&proposal) < self.size {
                return Some(proposal);
            }
        }
        None
    }

    /// The last proposal still fails. Its position is tried again, since it now means something else.
    pub fn accept(&mut self, scenario: Scenario) {
        (self.size, self.best) = (size(&scenario), scenario);
        (self.next, self.idle) = (self.next.saturating_sub(1), 0);
    }
}

/// A copy of `scenario` after `change`.
pub fn edited(scenario: &Scenario, change: impl FnOnce(&mut Scenario)) -> Scenario {
    let mut copy = scenario.clone();
    change(&mut copy);
    copy
}
