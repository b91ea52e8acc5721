//! What a law is, and what it answers.

use super::call::{Call, CallId};
use crate::history::{Definer, Digest, ErrorKind};

/// A predicate over one call and those before it. It gives `None` for a call that it does not speak of, so that a
/// law which never met its situation is "not exercised", and never "passed".
pub type Law = &'static (dyn Fn(Call<'_>) -> Option<Verdict> + Send + Sync);

/// A law's answer for a call that it speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The call is as it should be.
    Held,
    /// It should have given this.
    Violated(Due),
}

/// What a call should have given. Reports show it as "expected".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Due {
    /// Anything, in words.
    That(&'static str),
    /// The class that this call gave, or none if it gave none.
    SameAs(CallId),
    /// A class that extends or implements the one that this call gave.
    SubtypeOf(CallId),
    /// A class of the name that was asked for, or none.
    RightName,
    /// A class of that name, from the bootstrap loader.
    BootstrapClass,
    /// No class that this loader has defined.
    NotDefinedBy(Definer),
    /// A class in the named module that this entry is.
    InModule(usize),
    /// This failure.
    Throws(ErrorKind),
    /// This number, from `run()`.
    Count(u32),
    /// The bytes of the file that has these.
    Bytes(Digest),
    /// For a way that looks up a place: a URL for it in the entry of this copy of the file, by its position in the list.
    Listed(usize),
    /// No such URL.
    NotListed(usize),
}

impl From<&'static str> for Due {
    fn from(words: &'static str) -> Self {
        Self::That(words)
    }
}

/// The last line of a law: it is violated unless `holds`, and `due` says what should have come.
pub fn expect(holds: bool, due: impl Into<Due>) -> Option<Verdict> {
    Some(if holds { Verdict::Held } else { Verdict::Violated(due.into()) })
}

/// `call` gives the class that `other` gave, or none if that gave none.
pub fn expect_same(call: Call<'_>, other: Call<'_>) -> Option<Verdict> {
    expect(call.agrees_with(&other), Due::SameAs(other.id()))
}

/// With `?`, ends a law that does not speak of this call.
pub fn only_if(applies: bool) -> Option<()> {
    applies.then_some(())
}
