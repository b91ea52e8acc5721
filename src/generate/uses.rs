//! Generates the steps that use a resource as programs do.

use enumset::{EnumSet, enum_set};

use super::features::Feature;
use super::steps::Steps;
use crate::profile::Capability;
use crate::scenario::names::{SERVICES, class_file};
use crate::scenario::{Name, Step, Way};

const ACROSS_STEPS: EnumSet<Way> = enum_set!(Way::Hold | Way::ResumeStream | Way::ResumeList);

impl Steps<'_, '_> {
    pub(super) fn usage(&mut self, loader: usize) -> Step {
        let way = self.choices.pick(&Vec::from_iter(!ACROSS_STEPS));
        let name = match way {
            Way::Services => SERVICES.into(),
            Way::Relative => self.choices.pick(&["r.txt", "p/r.txt"]).into(),
            // A class file has bytes above 127.
            Way::Pieces | Way::UrlPieces if self.choices.percent(60) => {
                class_file(&self.choices.pick(&self.pool.classes)).into()
            }
            _ => self.own_resource(loader),
        };
        Step::Use { loader, name, way }
    }

    /// Most often one that the loader has.
    fn own_resource(&mut self, loader: usize) -> Name {
        let entry = self.choices.any(&self.scenario.loaders[loader].path).filter(|_| self.choices.percent(85));
        let file = entry.and_then(|entry| self.choices.any(&self.scenario.entries[entry].resources));
        file.map_or_else(|| self.choices.pick(&self.pool.resources), |file| file.name)
    }

    /// Holds a resource from some earlier step until now. Meanwhile, a twin of its loader may use it and be closed.
    pub(super) fn hold_across_steps(&mut self) {
        let loader = self.loader();
        let name = self.own_resource(loader);
        let using = |loader, way| Step::Use { loader, name: name.clone(), way };
        let start = self.choices.below(self.scenario.steps.len() + 1);
        self.scenario.steps.insert(start, using(loader, Way::Hold));
        if self.target.has(Capability::Close) && self.roll(Feature::Holds, 60) {
            let twin = self.scenario.loaders.len();
            self.scenario.loaders.push(self.scenario.loaders[loader].clone());
            self.scenario.steps.extend([using(twin, Way::Hold), Step::Dispose { loader: twin }]);
        }
        self.scenario.steps.extend([using(loader, Way::ResumeStream), using(loader, Way::ResumeList)]);
    }
}
