//! Text in a class file: modified UTF-8 (JVMS 4.4.7), names and descriptors.

use super::cursor::Checked;
use crate::reference::names::MAX_DIMENSIONS;

/// How many of `bytes` are NUL or outside ASCII.
#[inline]
pub fn count_odd(bytes: &[u8]) -> usize {
    // Sums that fit a byte let the compiler add a whole vector at a time.
    let in_chunk =
        |chunk: &[u8]| chunk.iter().fold(0_u8, |sum, byte| sum.wrapping_add(u8::from(byte.cast_signed() <= 0)));
    bytes.chunks(224).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// Checks a text, and rewrites it into standard UTF-8 without angle brackets.
///
/// cafebabe refuses `<` and `>` in class names, panics on a lone surrogate in a descriptor, and
/// copies text that is not standard UTF-8 at each use. The stand-ins are control and private-use
/// characters, so that names which differ stay different.
pub fn mask(mut rest: &mut [u8]) -> Checked<()> {
    if matches!(&*rest, b"<init>" | b"<clinit>") {
        return Ok(());
    }
    loop {
        let (length, stand_in) = match *rest {
            [] => return Ok(()),
            [bracket @ (b'<' | b'>'), ..] => (1, bracket & 0x1F),
            [first @ 0x01..=0x7F, ..] => (1, first),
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
    !text.is_empty() && !text.iter().any(|byte| is_reserved(*byte) | (*byte == b'/'))
}

fn is_reserved(byte: u8) -> bool {
    (byte == b'.') | (byte == b';') | (byte == b'[')
}

/// Without an early exit, the compiler vectorises the pass.
fn is_class_name(text: &[u8]) -> bool {
    let (Some(&first), Some(&last)) = (text.first(), text.last()) else { return false };
    let is_wrong = |(&before, &byte): (&u8, &u8)| is_reserved(byte) | ((before == b'/') & (byte == b'/'));
    let wrong_inside = text.iter().zip(&text[1..]).fold(0, |wrong, pair| wrong | u8::from(is_wrong(pair)));
    wrong_inside == 0 && !is_reserved(first) && first != b'/' && last != b'/'
}

pub fn is_field_descriptor(text: &[u8]) -> bool {
    let dimensions = text.iter().take_while(|byte| **byte == b'[').count();
    match &text[dimensions..] {
        _ if dimensions > MAX_DIMENSIONS => false,
        [b'L', class @ .., b';'] => is_class_name(class),
        [primitive] => b"BCDFIJSZ".contains(primitive),
        _ => false,
    }
}
