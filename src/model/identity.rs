//! Compares the classes that a subject gave with those of the model, and keeps the two paired.

use enumset::EnumSet;
use foldhash::HashMap;

use super::state::{Def, DefId, Model, Outcome};
use crate::history::{Answer, ClassInfo, Definer, ErrorKind, Thrown};
use crate::rules::Symptom;
use crate::stage::FileId;

#[derive(Debug, Default)]
pub struct Pairing {
    pub salt: u32,
    classes: HashMap<u32, DefId>,
    /// The scenario's loader behind each loader that the subject keeps inside.
    helpers: HashMap<u32, usize>,
}

/// How an exception differs from the `allowed` ones; none are allowed where success is due.
pub fn compare_thrown(allowed: EnumSet<ErrorKind>, thrown: &Thrown) -> Option<Symptom> {
    match (thrown.kind(), allowed.is_empty()) {
        (Some(kind), _) if allowed.contains(kind) => None,
        (Some(ErrorKind::NotFound), true) => Some(Symptom::Absent),
        (Some(ErrorKind::NotFound), false) => Some(Symptom::Hidden),
        _ if allowed.is_empty() || allowed.contains(ErrorKind::NotFound) => Some(Symptom::Threw),
        _ => Some(Symptom::WrongError),
    }
}

impl Pairing {
    pub fn new(salt: u32) -> Self {
        Self { salt, ..Self::default() }
    }

    /// How the answer to a request for `name`, in `step`, differs from what is `due`.
    pub fn compare(
        &mut self,
        model: &mut Model<'_>,
        step: usize,
        name: Option<&str>,
        due: Outcome,
        answer: &Answer,
    ) -> Option<Symptom> {
        match (answer, due) {
            (Answer::Null | Answer::Count(_), _) => Some(Symptom::Null),
            (Answer::Threw(thrown), _) => compare_thrown(due.err().unwrap_or_default(), thrown),
            (Answer::Class(info), _) if name.is_some_and(|name| *info.name != *name) => Some(Symptom::WrongName),
            (Answer::Class(_), Err(errors)) if errors.contains(ErrorKind::NotFound) => Some(Symptom::Phantom),
            (Answer::Class(_), Err(_)) => Some(Symptom::Accepted),
            (Answer::Class(info), Ok(def)) => self.compare_class(model, step, def, info),
        }
    }

    fn compare_class(&mut self, model: &mut Model<'_>, step: usize, def: DefId, info: &ClassInfo) -> Option<Symptom> {
        let Def { name, definer, file, seen, .. } = model.defs[def];
        if *info.name != *name {
            return Some(Symptom::WrongName);
        }
        let copy = file
            .and(info.mark.as_deref())
            .filter(|_| !model.layout.is_real())
            .map(|mark| FileId::from_mark(mark, self.salt));
        if !self.same_definer(model, definer, info.definer) {
            let lacks_file = |node: usize| {
                !model
                    .nodes
                    .get(node)
                    .is_some_and(|node| node.slots.iter().any(|slot| Some(slot.entry) == file.map(|id| id.entry)))
            };
            let redefined = copy == Some(file) && matches!(info.definer, Definer::Loader(node) if lacks_file(node));
            return Some(if redefined { Symptom::Redefined } else { Symptom::WrongDefiner });
        }
        if copy.is_some_and(|copy| copy != file) {
            return Some(Symptom::WrongCopy);
        }
        if let Some((id, _)) = seen {
            return (id != info.id).then_some(Symptom::WrongIdentity);
        }
        if *self.classes.entry(info.id).or_insert(def) != def {
            return Some(Symptom::WrongIdentity);
        }
        for position in 0..model.defs[def].supers.len() {
            let due = model.defs[def].supers[position];
            let observed = info.supers.iter().find(|each| *each.name == *model.defs[due].name);
            if observed.is_some_and(|observed| self.compare_class(model, step, due, observed).is_some()) {
                return Some(Symptom::WrongSupertype);
            }
        }
        model.defs[def].seen = Some((info.id, step));
        None
    }

    fn same_definer(&mut self, model: &Model<'_>, due: Definer, observed: Definer) -> bool {
        match (due, observed) {
            (Definer::Loader(node), Definer::Other(helper)) => {
                model.is_subject(node) && *self.helpers.entry(helper).or_insert(node) == node
            }
            // Java 8 has the platform's classes in the bootstrap loader.
            (Definer::Platform, Definer::Bootstrap) => true,
            _ => due == observed,
        }
    }
}
