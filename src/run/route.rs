//! Works out where a finding's request should have gone in the loader graph, and where it went.

use crate::error::Result;
use crate::history::{Content, Definer};
use crate::rules::{Aspect, Copy, Expected};
use crate::scenario::{Scenario, Step};
use crate::stage::{FileId, Stage};
use crate::triage::Violation;

pub struct Route {
    /// The loaders that the request should have reached, starting with the one that was asked.
    pub loaders: Vec<usize>,
    /// Whose class or resource was due.
    pub expected: Option<Definer>,
    /// Whose came.
    pub observed: Option<Definer>,
}

impl Route {
    pub fn of(witness: &Violation) -> Result<Self> {
        let (deviation, step) = (witness.deviation(), witness.scenario.steps.get(witness.case.step));
        let asked = deviation.ask.as_ref().map(|ask| ask.loader).or_else(|| step?.loaders().first().copied());
        if let (Expected::Copies(due), Some(asked)) = (&deviation.expected, asked) {
            return Self::of_resource(witness, asked, due);
        }
        let name = match (&deviation.expected, witness.case.aspect) {
            (Expected::Class(class), _) => Some(&class.name),
            (_, Aspect::Resolution) => deviation.touched.last().map(|(_, name)| name),
            _ => deviation.ask.as_ref().map(|ask| &ask.name),
        };
        let reached = deviation.touched.iter().filter(|(_, touched)| Some(touched) == name).map(|(node, _)| *node);
        let mut route: Vec<_> = asked.into_iter().collect();
        // The other threads of a race leave their own routes in the list.
        for node in reached.skip_while(|node| matches!(step, Some(Step::Race { .. })) && Some(*node) != asked) {
            route.extend((!route.contains(&node)).then_some(node));
        }
        let expected = if let Expected::Class(class) = &deviation.expected { Some(class.definer) } else { None };
        Ok(Self { loaders: route, expected, observed: deviation.observed_definer })
    }

    /// Follows the first copy that is out of place.
    fn of_resource(witness: &Violation, asked: usize, due: &[Copy]) -> Result<Self> {
        let scenario = &witness.scenario;
        let found = witness.observation.lookup.as_deref().map_or(&[][..], |lookup| match witness.case.aspect {
            Aspect::Url => &lookup.url,
            Aspect::Stream => &lookup.stream,
            _ => &lookup.list,
        });
        let right =
            due.iter().zip(found).take_while(|(copy, content)| **content == Content::Bytes(copy.digest)).count();
        let observed = match found.get(right) {
            Some(Content::Bytes(digest)) => Stage::new()?.stage(scenario)?.file_with(*digest),
            _ => None,
        };
        let holder = |file: FileId| holder(scenario, asked, file.entry);
        Ok(Self {
            loaders: vec![asked],
            expected: due.get(right).and_then(|copy| copy.file.map_or(Some(Definer::Application), holder)),
            observed: observed.and_then(holder),
        })
    }
}

/// The nearest loader that has `entry`: on its path, added by a step, or named in a manifest there.
fn holder(scenario: &Scenario, asked: usize, entry: usize) -> Option<Definer> {
    let leads_to_it = |&own: &usize| own == entry || scenario.entries[own].manifest.class_path.contains(&entry);
    let has_it = |&loader: &usize| {
        scenario.loaders[loader].path.iter().any(leads_to_it)
            || scenario.steps.contains(&Step::AddEntry { loader, entry })
    };
    scenario.chain(asked).chain(0..scenario.loaders.len()).find(has_it).map(Definer::Loader)
}
