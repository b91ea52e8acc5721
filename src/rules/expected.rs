//! What the model or a law allows, in a form that reports and reproducers can show.

use enumset::EnumSet;

use crate::history::{Definer, Digest, ErrorKind};
use crate::scenario::Name;
use crate::stage::FileId;

/// What an observation should have been.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Class(ExpectedClass),
    /// Any of these.
    Throws(EnumSet<ErrorKind>),
    /// Null, or a return with no value.
    Nothing,
    Count(u32),
    Assignable(bool),
    Package {
        attributes: Box<[Option<String>; 6]>,
        sealed: bool,
    },
    /// The location of this entry.
    CodeSource(usize),
    /// A class that this signer has signed, or none has.
    SignedBy(Vec<String>),
    /// A URL for `place` in the entry of the `copy`th of a list, or none.
    Listed {
        place: Name,
        copy: usize,
        entry: usize,
        listed: bool,
    },
    /// Every copy of a resource, in order.
    Copies(Vec<Copy>),
    /// Whatever an earlier request gave.
    SameAs(Earlier),
    /// A class that extends or implements the one that an earlier request gave.
    SubtypeOf(Earlier),
    /// A class of this name, or none.
    Named(Name),
    /// Anything but a class of this loader's.
    NotDefinedBy(Definer),
    /// A class in the named module that this entry is.
    InModule(usize),
    /// Any answer to a lookup.
    NoException,
    /// The class, or "not found".
    ClassOrMiss,
    /// The loader knows the class's package, and if that `is_new`, did not before.
    KnownPackage {
        is_new: bool,
    },
    /// Something that needs no data, in words.
    That(&'static str),
}

/// A class that is due.
#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedClass {
    pub name: Name,
    pub definer: Definer,
    pub file: Option<FileId>,
    /// The step that first gave it, if one did.
    pub first_seen: Option<usize>,
    /// Its supertypes from the scenario; for an array, its element.
    pub supers: Vec<ExpectedClass>,
}

impl ExpectedClass {
    pub fn new(name: Name, definer: Definer) -> Self {
        Self { name, definer, file: None, first_seen: None, supers: Vec::new() }
    }
}

/// The request that a law compares another with.
#[derive(Clone, Debug, PartialEq)]
pub struct Earlier {
    pub step: usize,
    /// Among the step's requests, after which comes what `run()` gave.
    pub position: usize,
    /// What it gave.
    pub class: Option<ExpectedClass>,
}

/// One copy of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copy {
    /// `None` is the suite's file on the application path.
    pub file: Option<FileId>,
    pub digest: Digest,
}
