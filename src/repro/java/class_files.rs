//! A class file as a call of a small builder, where one can make it.

use super::text::{bytes, literal};
use crate::scenario::names::module_name;
use crate::scenario::{Class, Defect, Entry, Module};
use crate::stage::class_file;

const OBJECT: &str = "java.lang.Object";

fn internal(name: &str) -> String {
    literal(&name.replace('.', "/"))
}

/// An expression of type `byte[]`.
pub fn class_bytes(class: &Class) -> String {
    built(class).unwrap_or_else(|| bytes(&class_file(class, "mark_")))
}

fn built(class: &Class) -> Option<String> {
    if class.code.is_some() || !class.permits.is_empty() {
        return None;
    }
    let mut name = class.name.to_string();
    let mut version = class.major_version();
    let mut flags =
        u16::from(!class.package_private) | if class.interface { 0x600 } else { 0x20 } | u16::from(class.is_final) << 4;
    match class.defect {
        Some(Defect::WrongName) => name += "Other",
        Some(Defect::FutureVersion) => version = 200,
        Some(Defect::AncientVersion) => version = 44,
        Some(Defect::IllegalFlags) => flags |= 0x410,
        _ => {}
    }
    let superclass = class.extends.as_deref().unwrap_or(OBJECT);
    let names: Vec<_> =
        [&*name, superclass].into_iter().chain(class.implements.iter().map(|name| &**name)).map(internal).collect();
    let mut file = match (version, flags, names.len()) {
        (52, 0x21, 2) => format!("emptyClass({})", names.join(", ")),
        _ => format!("classFile({version}, {flags:#06x}, {})", names.join(", ")),
    };
    if class.padding > 0 {
        file = format!("withAttribute({}, {file})", class.padding);
    }
    Some(match class.defect {
        None | Some(Defect::WrongName | Defect::FutureVersion | Defect::AncientVersion | Defect::IllegalFlags) => file,
        Some(Defect::Empty) => bytes(&[]),
        Some(Defect::Truncated) => format!("longerBy(-3, {file})"),
        Some(Defect::BadMagic) => format!("withByte(3, 0xBF, {file})"),
        Some(_) => return None,
    })
}

/// The descriptor of entry `index`, as an expression.
pub fn module_info(index: usize, entry: &Entry, module: &Module) -> String {
    let packages = |is_listed: &dyn Fn(&str) -> bool| {
        internal(&entry.packages().into_iter().filter(|package| is_listed(package)).collect::<Vec<_>>().join(" "))
    };
    let requires = module.requires.iter().map(|&other| module_name(other)).collect::<Vec<_>>().join(" ");
    format!(
        "moduleInfo({}, {}, {}, {}, {})",
        literal(&module_name(index)),
        literal(&requires),
        packages(&|package| module.exports(package)),
        packages(&|package| module.opens(package)),
        packages(&|_| true)
    )
}
