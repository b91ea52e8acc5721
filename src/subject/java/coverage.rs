//! Works out which lines of a loader never ran, from the classes that JaCoCo has instrumented and its probes.
//!
//! JaCoCo puts a probe on every edge at which paths join, and before each exit. So an instruction has run if one of its
//! successors has, and a probe if it was hit. As in JaCoCo's own reports, code that ends in an exception from a call
//! counts as not run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cafebabe::ClassFile;
use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::bytecode::Opcode;

use crate::error::{Doing, Result};
use crate::files::listing;
use crate::reference::inspect;
use crate::subject::Unreached;

const LOADER_CLASSES: [&str; 3] =
    ["java/lang/ClassLoader", "java/net/URLClassLoader", "java/security/SecureClassLoader"];

/// `folder` has the driver's files: `NAME.class` as instrumented, and for each JVM a list of the probes that it hit.
/// `None` if no class loader is among them.
pub fn unreached(folder: &Path) -> Result<Option<Vec<Unreached>>> {
    let (mut classes, mut hits) = (BTreeMap::new(), BTreeSet::new());
    for path in listing(folder)? {
        let bytes = std::fs::read(&path).doing("read", &path)?;
        if path.extension().is_some_and(|extension| extension == "hits") {
            hits.extend(String::from_utf8_lossy(&bytes).lines().map(str::to_owned));
        } else if let Some((name, superclass)) = inspect(&bytes, |class| {
            (class.this_class.to_string(), class.super_class.as_ref().map(|name| name.to_string()))
        }) {
            classes.insert(name, (superclass, bytes));
        }
    }
    let is_loader = |name: &str| {
        let mut chain = std::iter::successors(Some(name), |name| classes.get(*name)?.0.as_deref());
        chain.any(|name| LOADER_CLASSES.contains(&name))
    };
    let is_part_of_one =
        |name: &str| is_loader(name) || name.match_indices('$').any(|(end, _)| is_loader(&name[..end]));
    let parts: Vec<_> = classes.iter().filter(|(name, _)| is_part_of_one(name)).collect();
    // These have passed the guard in `inspect`, and JaCoCo has written their bytecode itself.
    let gaps = parts.iter().filter_map(|(_, (_, bytes))| Some(of_class(&cafebabe::parse_class(bytes).ok()?, &hits)));
    Ok((!parts.is_empty()).then(|| gaps.flatten().collect()))
}

fn of_class(class: &ClassFile<'_>, hits: &BTreeSet<String>) -> Vec<Unreached> {
    let is_hit = |probe: i32| hits.contains(&format!("{} {probe}", class.this_class));
    let mut found = Vec::new();
    for method in class.methods.iter().filter(|method| method.name != "$jacocoInit") {
        let code = method
            .attributes
            .iter()
            .find_map(|each| if let AttributeData::Code(code) = &each.data { Some(code) } else { None });
        let Some((code, ran)) = code.and_then(|code| Some((code, instructions(code, is_hit)?))) else { continue };
        let line_of = |offset: usize| line_at(code, offset);
        let lines = |has_run: bool| {
            BTreeSet::from_iter(ran.iter().filter(|each| each.1 == has_run).filter_map(|each| line_of(each.0)))
        };
        let (lines, whole) = (Vec::from_iter(&lines(false) - &lines(true)), ran.iter().all(|each| !each.1));
        if whole || !lines.is_empty() {
            let method = format!("{}{}", method.name, method.descriptor);
            found.push(Unreached { class: class.this_class.replace('/', "."), method, whole, lines });
        }
    }
    found
}

fn line_at(code: &CodeData<'_>, offset: usize) -> Option<u16> {
    let tables = code
        .attributes
        .iter()
        .filter_map(|each| if let AttributeData::LineNumberTable(table) = &each.data { Some(table) } else { None });
    let earlier = tables.flatten().filter(|entry| usize::from(entry.start_pc) <= offset);
    earlier.max_by_key(|entry| entry.start_pc).map(|entry| entry.line_number)
}

/// The offset of each instruction, and whether it has run. `None` for a method with no probes.
fn instructions(code: &CodeData<'_>, is_hit: impl Fn(i32) -> bool) -> Option<Vec<(usize, bool)>> {
    let bytecode = code.bytecode.as_ref()?;
    let opcodes = &bytecode.opcodes;
    let array =
        opcodes.iter().find_map(|(_, opcode)| if let Opcode::Astore(local) = opcode { Some(*local) } else { None })?;
    let probe_at = |index: usize| match opcodes.get(index..index + 4)? {
        [(_, Opcode::Aload(local)), (_, number), (_, Opcode::Iconst1), (_, Opcode::Bastore)] if *local == array => {
            constant(number)
        }
        _ => None,
    };
    (0..opcodes.len()).find_map(probe_at)?;
    let mut ran: Vec<_> = (0..opcodes.len()).map(|index| probe_at(index).is_some_and(&is_hit)).collect();
    // A jump to an earlier place passes a probe, so one pass from the end will do.
    for (index, (offset, opcode)) in opcodes.iter().enumerate().rev().filter(|(index, _)| probe_at(*index).is_none()) {
        let (jumps, falls_through) = successors(opcode);
        let targets =
            jumps.iter().filter_map(|jump| bytecode.get_opcode_index(offset.checked_add_signed(*jump as isize)?));
        ran[index] = targets.chain(falls_through.then_some(index + 1)).any(|next| ran.get(next) == Some(&true));
    }
    // A probe, and the jump or exit that follows it, have run if it was hit.
    for index in (0..opcodes.len()).filter(|&index| probe_at(index).is_some()) {
        let end = index + 4 + usize::from(opcodes.get(index + 4).is_some_and(|(_, next)| !successors(next).1));
        let was_hit = ran[index];
        ran[index..end].fill(was_hit);
    }
    Some(opcodes.iter().map(|(offset, _)| *offset).zip(ran).collect())
}

fn constant(opcode: &Opcode<'_>) -> Option<i32> {
    Some(match opcode {
        Opcode::Iconst0 => 0,
        Opcode::Iconst1 => 1,
        Opcode::Iconst2 => 2,
        Opcode::Iconst3 => 3,
        Opcode::Iconst4 => 4,
        Opcode::Iconst5 => 5,
        Opcode::Bipush(number) => (*number).into(),
        Opcode::Sipush(number) => (*number).into(),
        _ => return None,
    })
}

/// Where it may jump, and whether it may go on to the next instruction.
fn successors(opcode: &Opcode<'_>) -> (Vec<i32>, bool) {
    use Opcode as O;
    match opcode {
        O::Goto(jump) => (vec![*jump], false),
        O::IfAcmpeq(jump)
        | O::IfAcmpne(jump)
        | O::IfIcmpeq(jump)
        | O::IfIcmpge(jump)
        | O::IfIcmpgt(jump)
        | O::IfIcmple(jump)
        | O::IfIcmplt(jump)
        | O::IfIcmpne(jump)
        | O::Ifeq(jump)
        | O::Ifge(jump)
        | O::Ifgt(jump)
        | O::Ifle(jump)
        | O::Iflt(jump)
        | O::Ifne(jump)
        | O::Ifnonnull(jump)
        | O::Ifnull(jump) => (vec![*jump], true),
        O::Tableswitch(table) => (table.jumps.iter().copied().chain([table.default]).collect(), false),
        O::Lookupswitch(table) => {
            (table.match_offsets.iter().map(|(_, jump)| *jump).chain([table.default]).collect(), false)
        }
        O::Return | O::Areturn | O::Dreturn | O::Freturn | O::Ireturn | O::Lreturn | O::Athrow => (Vec::new(), false),
        _ => (Vec::new(), true),
    }
}
