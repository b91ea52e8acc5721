//! A loaded class or array class.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use super::classfile::ClassFile;
use super::entry::Entry;
use super::package::Package;

/// A handle to a loaded class. Clones are cheap, and two handles are equal only if they come from
/// the same definition. A class does not keep its loader alive.
#[derive(Clone)]
pub struct Class(pub(super) Arc<ClassData>);

pub(super) struct ClassData {
    pub name: Arc<str>,
    /// The defining loader's state, untyped so that classes do not depend on loaders.
    pub definer: Weak<dyn Any + Send + Sync>,
    pub superclass: Option<Class>,
    pub interfaces: Vec<Class>,
    /// The length of the longest chain of supertypes.
    pub depth: usize,
    pub shape: Shape,
}

#[expect(clippy::large_enum_variant, reason = "arrays are few")]
pub(super) enum Shape {
    Defined { file: ClassFile, package: Arc<Package>, code_source: Option<Entry> },
    Array { component: Option<Class> },
}

impl Class {
    /// The name as `Class.getName` gives it: `p.A`, `[Lp.A;` or `[I`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The direct superclass. As in the class file, that of an interface is `java.lang.Object`.
    pub fn superclass(&self) -> Option<&Class> {
        self.0.superclass.as_ref()
    }

    /// The direct superinterfaces, in the order declared.
    pub fn interfaces(&self) -> &[Class] {
        &self.0.interfaces
    }

    /// The component type of an array, unless that is primitive.
    pub fn component(&self) -> Option<&Class> {
        match &self.0.shape {
            Shape::Array { component } => component.as_ref(),
            Shape::Defined { .. } => None,
        }
    }

    /// The `SourceFile` attribute.
    pub fn source_file(&self) -> Option<&str> {
        self.file()?.source_file.as_deref()
    }

    /// The class file; empty for an array.
    pub fn bytes(&self) -> &[u8] {
        self.file().map_or(&[], |file| &file.bytes)
    }

    /// The class path entry that held the class file, if one did.
    pub fn code_source(&self) -> Option<&Entry> {
        match &self.0.shape {
            Shape::Defined { code_source, .. } => code_source.as_ref(),
            Shape::Array { .. } => None,
        }
    }

    /// The package; `None` for an array.
    pub fn package(&self) -> Option<&Package> {
        match &self.0.shape {
            Shape::Defined { package, .. } => Some(package),
            Shape::Array { .. } => None,
        }
    }

    pub(super) fn file(&self) -> Option<&ClassFile> {
        match &self.0.shape {
            Shape::Defined { file, .. } => Some(file),
            Shape::Array { .. } => None,
        }
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Class {}

impl Hash for Class {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Class({} of {:p})", self.name(), self.0.definer.as_ptr().cast::<()>())
    }
}
