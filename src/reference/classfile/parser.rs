//! The checks that cafebabe makes, and those that need its parse of descriptors.

use cafebabe::attributes::AttributeData;
use cafebabe::descriptors::{FieldDescriptor, FieldType};
use cafebabe::{MethodAccessFlags, MethodInfo, ParseOptions};

const MAX_PARAMETER_SLOTS: usize = 255;

/// Checks the masked copy of a class file.
pub fn check(masked: &[u8]) -> Result<(), String> {
    let mut options = ParseOptions::default();
    // Bytecode is the verifier's business, and a tiny switch can make cafebabe ask for gigabytes.
    options.parse_bytecode(false);
    let class =
        cafebabe::parse_class_with_options(masked, &options).map_err(|error| error.to_string())?;
    match class.methods.iter().find(|method| !parameters_fit(method)) {
        Some(method) => Err(format!("too many parameters for method {}", method.name)),
        None => Ok(()),
    }
}

fn parameters_fit(method: &MethodInfo) -> bool {
    let is_static =
        method.access_flags.contains(MethodAccessFlags::STATIC) || method.name == "<clinit>";
    let needed = usize::from(!is_static)
        + method
            .descriptor
            .parameters
            .iter()
            .map(slots)
            .sum::<usize>();
    needed <= MAX_PARAMETER_SLOTS
        && method
            .attributes
            .iter()
            .all(|attribute| match &attribute.data {
                AttributeData::Code(code) => needed <= code.max_locals.into(),
                _ => true,
            })
}

fn slots(parameter: &FieldDescriptor) -> usize {
    match (parameter.dimensions, &parameter.field_type) {
        (0, FieldType::Long | FieldType::Double) => 2,
        _ => 1,
    }
}
