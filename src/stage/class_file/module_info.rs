//! Writes `module-info.class` (JVMS 4.7.25).

use super::ClassFile;
use super::pool::{Pool, table, words};
use crate::scenario::names::module_name;
use crate::scenario::{Entry, Module};

const MODULE: u8 = 19;
const PACKAGE: u8 = 20;
const IS_MODULE: u16 = 0x8000;
const MANDATED: u16 = 0x8000;
const STATIC_PHASE: u16 = 0x0040;

/// The descriptor of entry `index`.
pub fn module_info(index: usize, entry: &Entry, module: &Module) -> Vec<u8> {
    let mut pool = Pool::default();
    let mut constant = |tag, name: &str| {
        let text = pool.text(name);
        pool.add(tag, &[text], &[])
    };
    let name = constant(MODULE, &module_name(index));
    let mut requires = vec![words([constant(MODULE, "java.base"), MANDATED, 0])];
    requires
        .extend(module.requires.iter().map(|&other| words([constant(MODULE, &module_name(other)), STATIC_PHASE, 0])));
    let packages: Vec<_> =
        entry.packages().into_iter().map(|name| (name, constant(PACKAGE, &name.replace('.', "/")))).collect();
    let granted = |is_granted: fn(&Module, &str) -> bool| {
        let chosen = packages.iter().filter(|(name, _)| is_granted(module, name));
        table(chosen.map(|&(_, package)| words([package, 0, 0])).collect::<Vec<_>>())
    };
    let (header, no_services) = (words([name, 0, 0]), words([0, 0]));
    let attributes = vec![
        pool.attribute(
            "Module",
            &[header, table(requires), granted(Module::exports), granted(Module::opens), no_services].concat(),
        ),
        pool.attribute("ModulePackages", &table(packages.iter().map(|&(_, package)| words([package])))),
    ];
    let (this, interfaces, fields, methods) = (pool.class("module-info"), Vec::new(), Vec::new(), Vec::new());
    ClassFile { version: (53, 0), pool, flags: IS_MODULE, this, superclass: 0, interfaces, fields, methods, attributes }
        .into_bytes()
}
