//! Passes that take attributes away. Defaults are left out of the serialised form, so deleting any
//! key or list item from it gives a plainer scenario, whatever attributes there are.

use serde_json::Value;

use super::edited;
use crate::scenario::Scenario;

pub fn drop_attribute(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let mut value = serde_json::to_value(scenario).ok()?;
    let mut left = n;
    // Loaders, entries and steps are referred to by position; other passes remove them.
    let mut parts = value.as_object_mut()?.values_mut().filter_map(Value::as_array_mut).flatten();
    parts.any(|part| remove_nth(part, &mut left)).then_some(())?;
    Some(serde_json::from_value(value).unwrap_or_else(|_| scenario.clone()))
}

/// Counts `left` down over every key and item, and removes the one at which it is 0.
fn remove_nth(value: &mut Value, left: &mut usize) -> bool {
    match value {
        Value::Object(members) if *left < members.len() => {
            let key = members.keys().nth(*left).cloned().unwrap_or_default();
            members.remove(&key).is_some()
        }
        Value::Array(items) if *left < items.len() => {
            items.remove(*left);
            true
        }
        Value::Object(members) => {
            *left -= members.len();
            members.values_mut().any(|member| remove_nth(member, left))
        }
        Value::Array(items) => {
            *left -= items.len();
            items.iter_mut().any(|item| remove_nth(item, left))
        }
        _ => false,
    }
}

/// Round sizes, well clear of the limits of buffers.
pub const PADDINGS: [u32; 4] = [1_000, 9_000, 70_000, 140_000];

pub fn lower_padding(scenario: &Scenario, n: usize) -> Option<Scenario> {
    let smaller = *PADDINGS.get(n)?;
    Some(edited(scenario, |copy| {
        for entry in copy.entries_mut() {
            let paddings = entry.classes.iter_mut().map(|class| &mut class.padding);
            paddings
                .chain(entry.resources.iter_mut().map(|file| &mut file.padding))
                .for_each(|padding| *padding = smaller.min(*padding));
        }
    }))
}
