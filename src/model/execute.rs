//! What running a class's code gives: resolution, access, constraints and statics (JVMS 5.4).

use enumset::EnumSet;

use super::define::as_resolution_error;
use super::state::{DefId, Model, Outcome};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::rules::Fact;
use crate::scenario::Code;

/// What `run()` should give.
#[derive(Clone, Copy, Debug)]
pub enum Return {
    Count(u32),
    Class(Outcome),
    Void(Result<(), EnumSet<ErrorKind>>),
}

impl<'a> Model<'a> {
    /// `None` if the class has no `run()`.
    pub fn run(&mut self, def: DefId) -> Option<Return> {
        let (Definer::Loader(node), Some(code)) = (self.defs[def].definer, &self.defs[def].class?.code) else {
            return None;
        };
        // Initialisers resolve the JDK's classes through their own loaders.
        self.unsure_if(self.nodes.iter().any(|each| each.closed), Unjudged::ClosedLoader);
        self.unsure_if(self.inherits_failure(def), Unjudged::InheritedFailure);
        Some(match code {
            Code::Fail => {
                self.note(Fact::FailingInitialiser);
                self.defs[def].count += 1;
                let error = if self.defs[def].count == 1 { ErrorKind::Initialiser } else { ErrorKind::NoClassDef };
                Return::Void(Err(error.into()))
            }
            Code::Count => {
                self.defs[def].count += 1;
                Return::Count(self.defs[def].count)
            }
            Code::Refer(name) => Return::Class(self.resolve(def, node, name)),
            Code::Call(name) => Return::Void(self.resolve(def, node, name).and_then(|callee| {
                self.note(Fact::PrivateAccess);
                self.unsure_if(self.offered(callee).is_none(), Unjudged::CodeNotRun);
                if self.shares_package(callee, node, self.defs[def].name) {
                    Ok(())
                } else {
                    Err(ErrorKind::Access.into())
                }
            })),
            Code::Pass { to, of } => {
                Return::Void(self.resolve(def, node, to).and_then(|callee| self.constrain(node, callee, of)))
            }
            // Looking for `run()` loads the parameter type of `take`.
            Code::Offer(_) => {
                self.unsure(Unjudged::CodeNotRun);
                return None;
            }
        })
    }

    /// Whether initialising it would run the initialiser of a superclass that throws.
    fn inherits_failure(&self, def: DefId) -> bool {
        let fails = |each: DefId| self.defs[each].class.is_some_and(|class| class.code == Some(Code::Fail));
        let superclass = |&each: &DefId| self.defs[each].supers.first().copied();
        std::iter::successors(Some(def), superclass).skip(1).any(fails)
    }

    fn offered(&self, def: DefId) -> Option<&'a str> {
        match &self.defs[def].class?.code {
            Some(Code::Offer(of)) if !self.inherits_failure(def) => Some(of),
            _ => None,
        }
    }

    /// A reference that fails with a `LinkageError` fails in the same way for ever (JVMS 5.4.3).
    fn resolve(&mut self, from: DefId, node: usize, name: &'a str) -> Outcome {
        if let Some(outcome) = self.defs[from].resolved {
            self.touch(node, name);
            self.note_if(outcome.is_err(), Fact::FailedBefore);
            return outcome;
        }
        let outcome = self.vm_request(node, name).map_err(as_resolution_error).and_then(|def| {
            let private = self.defs[def].class.is_some_and(|class| class.package_private);
            self.note_if(private, Fact::PrivateAccess);
            let user = self.defs[from].name;
            if !self.module_errors(node, user, def).is_empty() || private && !self.shares_package(def, node, user) {
                Err(ErrorKind::Access.into())
            } else {
                Ok(def)
            }
        });
        let (errors, passing) = (outcome.err().unwrap_or_default(), ErrorKind::Security | ErrorKind::IllegalState);
        if errors.is_disjoint(passing) {
            self.defs[from].resolved = Some(outcome);
        } else {
            self.unsure_if(!errors.is_subset(passing), Unjudged::TwoErrors);
        }
        outcome
    }

    /// Judges only the plain case, in which each side has its own class or has never heard of it.
    fn constrain(&mut self, caller: usize, callee: DefId, name: &'a str) -> Result<(), EnumSet<ErrorKind>> {
        self.touch(caller, name);
        self.unsure_if(self.offered(callee) != Some(name), Unjudged::CodeNotRun);
        let Definer::Loader(other) = self.defs[callee].definer else { return Ok(()) };
        if other == caller {
            return Ok(());
        }
        self.note(Fact::Constraint);
        let pair = [caller.min(other), caller.max(other)];
        let plain =
            |node| self.defined(node, name).is_some() || !matches!(self.binding(node, name).answered, Some(Ok(_)));
        let only_constraint = self.constraints.get(name).is_none_or(|known| *known == pair);
        let ours = !self.layout.class_candidates(name).is_empty() && super::builtin::builtin(name).is_none();
        self.unsure_if(!(pair.into_iter().all(plain) && only_constraint && ours), Unjudged::Constraint);
        self.unsure_if(self.facade, Unjudged::Facade);
        self.unsure_if(self.doubtful.contains(name), Unjudged::LeftByFailure);
        if pair.iter().all(|&node| self.defined(node, name).is_some()) {
            return Err(ErrorKind::Linkage.into());
        }
        self.constraints.insert(name, pair);
        Ok(())
    }

    /// Whether an instance of `from` can be cast to `to`.
    pub fn is_assignable(&mut self, from: DefId, to: DefId) -> bool {
        // The model does not know what the JDK's classes extend.
        self.unsure_if(self.defs[to].builtin.is_some() && from != to, Unjudged::UnknownClass);
        let (mut pending, mut seen) = (vec![from], Vec::new());
        while let Some(def) = pending.pop() {
            if def == to {
                return true;
            }
            if !seen.contains(&def) {
                seen.push(def);
                pending.extend(&self.defs[def].supers);
            }
        }
        false
    }
}
