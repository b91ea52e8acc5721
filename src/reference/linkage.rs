//! Whether a class may have the supertypes that it names (JVMS 5.3.5, steps 3 and 4).

use std::iter::successors;

use super::class::Class;
use super::classfile::flags::{FINAL, INTERFACE, PROTECTED, PUBLIC};
use super::error::LoadError;
use super::limits;
use super::names::package_of;

/// Checks a class that is complete but that no loader has recorded yet.
pub fn check(class: &Class) -> Result<(), LoadError> {
    if class.0.depth > limits::HIERARCHY_DEPTH {
        return Err(LoadError::TooDeep(class.name().to_owned()));
    }
    if let Some(superclass) = class.superclass() {
        if has_flag(superclass, INTERFACE) {
            return Err(incompatible(class, "extends interface", superclass));
        }
        if has_flag(superclass, FINAL) {
            return Err(incompatible(class, "extends final class", superclass));
        }
    }
    if let Some(other) = class.interfaces().iter().find(|other| !has_flag(other, INTERFACE)) {
        return Err(incompatible(class, "implements class", other));
    }
    for supertype in class.superclass().into_iter().chain(class.interfaces()) {
        if !permits(supertype, class) {
            return Err(incompatible(class, "is not permitted by sealed", supertype));
        }
        if !has_flag(supertype, PUBLIC) && !same_runtime_package(class, supertype) {
            let message = format!("{} cannot access {}", class.name(), supertype.name());
            return Err(LoadError::IllegalAccess(message));
        }
    }
    let mut ancestors = successors(class.superclass(), |ancestor| ancestor.superclass());
    match ancestors.find(|ancestor| overrides_final_method(class, ancestor)) {
        Some(ancestor) => Err(incompatible(class, "overrides a final method of", ancestor)),
        None => Ok(()),
    }
}

fn incompatible(class: &Class, relation: &str, supertype: &Class) -> LoadError {
    LoadError::IncompatibleClassChange(format!("{} {relation} {}", class.name(), supertype.name()))
}

fn has_flag(class: &Class, flag: u16) -> bool {
    class.file().is_some_and(|file| file.flags & flag != 0)
}

fn same_loader(a: &Class, b: &Class) -> bool {
    a.0.definer.ptr_eq(&b.0.definer)
}

fn same_runtime_package(a: &Class, b: &Class) -> bool {
    same_loader(a, b) && package_of(a.name()) == package_of(b.name())
}

/// A loader stands for its unnamed module, in which a sealed type's subtypes must be.
fn permits(supertype: &Class, class: &Class) -> bool {
    let permitted = supertype.file().and_then(|file| file.permitted_subclasses.as_ref());
    permitted.is_none_or(|permitted| {
        same_loader(supertype, class)
            && (has_flag(class, PUBLIC) || same_runtime_package(supertype, class))
            && permitted.iter().any(|name| name == class.name())
    })
}

fn overrides_final_method(class: &Class, ancestor: &Class) -> bool {
    let (Some(file), Some(inherited)) = (class.file(), ancestor.file()) else {
        return false;
    };
    file.redeclared_final_methods(inherited)
        .any(|flags| flags & (PUBLIC | PROTECTED) != 0 || same_runtime_package(class, ancestor))
}
