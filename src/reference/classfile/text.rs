//! Text in a class file: modified UTF-8 (JVMS 4.4.7), names and descriptors.

use super::cursor::Checked;
use crate::reference::names::MAX_DIMENSIONS;

const WORD: usize = 8;

/// Checks `text` and rewrites it in place into standard UTF-8 without angle brackets.
///
/// cafebabe refuses `<` and `>` in class names, panics on a lone surrogate in a descriptor, and
/// copies text that is not standard UTF-8 at each use. The stand-ins are control and private-use
/// characters, so that names which differ stay different.
pub fn mask(text: &mut [u8]) -> Checked<()> {
    let plain = text.as_chunks().0.iter().take_while(|word| is_plain(**word)).count() * WORD;
    // The last word overlaps the one before, which spares most constants the loop below.
    let all_plain = text.len() - plain < WORD && text.last_chunk().is_some_and(|word| is_plain(*word));
    if all_plain || is_initializer(text) {
        return Ok(());
    }
    let mut rest = &mut text[plain..];
    // Generic signatures end here. Without an early exit, the compiler vectorises both passes.
    if rest.iter().fold(true, |ascii, byte| ascii & (byte.cast_signed() > 0)) {
        rest.iter_mut().for_each(|byte| *byte = without_bracket(*byte));
        return Ok(());
    }
    loop {
        let (length, stand_in) = match *rest {
            [] => return Ok(()),
            [first @ 0x01..=0x7F, ..] => (1, without_bracket(first)),
            [0xC0, 0x80, ..] => (2, 0xC2),
            [first @ 0xC2..=0xDF, 0x80..=0xBF, ..] => (2, first),
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => (3, 0xEE),
            [first @ 0xE0, 0xA0..=0xBF, 0x80..=0xBF, ..] | [first @ 0xE1..=0xEF, 0x80..=0xBF, 0x80..=0xBF, ..] => {
                (3, first)
            }
            _ => return Err("illegal modified UTF-8"),
        };
        rest[0] = stand_in;
        rest = &mut rest[length..];
    }
}

/// Whether eight bytes are all ASCII other than NUL, `<` and `>`.
fn is_plain(word: [u8; WORD]) -> bool {
    let each = |byte| u64::from_ne_bytes([byte; WORD]);
    let word = u64::from_ne_bytes(word);
    // The brackets differ in one bit, so both become zero. Subtracting one from an ASCII byte sets
    // its high bit only if it was zero.
    let brackets = (word | each(b'<' ^ b'>')) ^ each(b'>');
    (word | word.wrapping_sub(each(1)) | brackets.wrapping_sub(each(1))) & each(0x80) == 0
}

fn without_bracket(byte: u8) -> u8 {
    if matches!(byte, b'<' | b'>') { byte & 0x1F } else { byte }
}

fn is_initializer(name: &[u8]) -> bool {
    matches!(name, b"<init>" | b"<clinit>")
}

/// Decodes text that `mask` has accepted. A lone surrogate becomes U+FFFD.
pub fn decode(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| {
        let mut units: Vec<u16> = Vec::new();
        for byte in error.into_bytes() {
            let bits = u16::from(byte);
            match (byte, units.last_mut()) {
                (0x80..=0xBF, Some(unit)) => *unit = *unit << 6 | bits & 0x3F,
                (0xC0.., _) => units.push(bits & 0x1F),
                _ => units.push(bits),
            }
        }
        String::from_utf16_lossy(&units)
    })
}

pub fn is_unqualified_name(text: &[u8]) -> bool {
    !text.is_empty() && !text.iter().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
}

pub fn is_field_descriptor(text: &[u8]) -> bool {
    let dimensions = text.iter().take_while(|byte| **byte == b'[').count();
    match &text[dimensions..] {
        _ if dimensions > MAX_DIMENSIONS => false,
        [b'L', class @ .., b';'] => class.split(|byte| *byte == b'/').all(is_unqualified_name),
        [primitive] => b"BCDFIJSZ".contains(primitive),
        _ => false,
    }
}
