//! The checks that cafebabe makes, and those that build on its parse.

use cafebabe::attributes::{AttributeData, CodeData};
use cafebabe::constant_pool::LiteralConstant;
use cafebabe::descriptors::{FieldDescriptor, FieldType, ReturnDescriptor};
use cafebabe::{ClassFile, FieldAccessFlags, FieldInfo, MethodAccessFlags, MethodInfo, ParseOptions};

use super::cursor::{Checked, ensure};
use super::flags;

const MAX_PARAMETER_SLOTS: usize = 255;

/// Checks the masked copy of a class file, whose members' descriptors total `descriptor_bytes`.
pub fn check(masked: &[u8], descriptor_bytes: usize) -> Result<(), String> {
    let mut options = ParseOptions::default();
    // Bytecode is the verifier's business, and a tiny switch can make cafebabe ask for gigabytes.
    options.parse_bytecode(false);
    let class = cafebabe::parse_class_with_options(masked, &options).map_err(|error| error.to_string())?;
    // cafebabe ignores what follows a complete descriptor.
    ensure(parsed_descriptor_bytes(&class) == descriptor_bytes, "extra characters in a descriptor")?;
    class.fields.iter().try_for_each(check_field)?;
    class.methods.iter().try_for_each(check_method)?;
    for attribute in &class.attributes {
        if let AttributeData::InnerClasses(nested) = &attribute.data {
            let mut all_flags = nested.iter().map(|nested| nested.access_flags.bits());
            let legal = all_flags.all(|bits| flags::legal_for_class(bits, class.major_version));
            ensure(legal, "illegal inner class flags")?;
        }
    }
    Ok(())
}

fn parsed_descriptor_bytes(class: &ClassFile) -> usize {
    let fields = class.fields.iter().map(|field| length(&field.descriptor));
    let methods = class.methods.iter().map(|MethodInfo { descriptor, .. }| {
        let result = match &descriptor.return_type {
            ReturnDescriptor::Return(result) => length(result),
            ReturnDescriptor::Void => "V".len(),
        };
        "()".len() + descriptor.parameters.iter().map(length).sum::<usize>() + result
    });
    fields.chain(methods).sum()
}

fn length(descriptor: &FieldDescriptor) -> usize {
    let element = match &descriptor.field_type {
        FieldType::Object(class) => "L;".len() + class.len(),
        _ => 1,
    };
    usize::from(descriptor.dimensions) + element
}

fn slots(descriptor: &FieldDescriptor) -> usize {
    match (descriptor.dimensions, &descriptor.field_type) {
        (0, FieldType::Long | FieldType::Double) => 2,
        _ => 1,
    }
}

/// A JVM ignores the `ConstantValue` of a field that is not static (JVMS 4.7.2).
fn check_field(field: &FieldInfo) -> Checked<()> {
    use FieldType::{Boolean, Byte, Char, Double, Float, Integer, Long, Object, Short};
    let fits = |value: &LiteralConstant| match (value, &field.descriptor.field_type) {
        (LiteralConstant::Integer(_), Boolean | Byte | Char | Short | Integer)
        | (LiteralConstant::Float(_), Float)
        | (LiteralConstant::Long(_), Long)
        | (LiteralConstant::Double(_), Double) => true,
        (LiteralConstant::String(_) | LiteralConstant::StringBytes(_), Object(class)) => &**class == "java/lang/String",
        _ => false,
    };
    let is_checked = field.access_flags.contains(FieldAccessFlags::STATIC);
    field.attributes.iter().try_for_each(|attribute| match &attribute.data {
        AttributeData::ConstantValue(value) if is_checked => {
            ensure(field.descriptor.dimensions == 0 && fits(value), "a constant value of another type than its field")
        }
        _ => Ok(()),
    })
}

fn check_method(method: &MethodInfo) -> Checked<()> {
    let is_static = method.access_flags.contains(MethodAccessFlags::STATIC) || method.name == "<clinit>";
    let parameters = usize::from(!is_static) + method.descriptor.parameters.iter().map(slots).sum::<usize>();
    ensure(parameters <= MAX_PARAMETER_SLOTS, "too many parameters")?;
    method.attributes.iter().try_for_each(|attribute| match &attribute.data {
        AttributeData::Code(code) => check_code(code, parameters),
        _ => Ok(()),
    })
}

fn check_code(code: &CodeData, parameter_slots: usize) -> Checked<()> {
    let (size, locals) = (code.code.len(), usize::from(code.max_locals));
    let inside = |pc: u16| usize::from(pc) < size;
    ensure(parameter_slots <= locals, "fewer locals than parameters")?;
    let handlers_fit = code
        .exception_table
        .iter()
        .all(|entry| entry.start_pc < entry.end_pc && inside(entry.end_pc - 1) && inside(entry.handler_pc));
    ensure(handlers_fit, "exception handler out of range")
}
