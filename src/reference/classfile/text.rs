//! Modified UTF-8 (JVMS 4.4.7).

use super::cursor::Checked;

/// Checks `text` and rewrites it in place into standard UTF-8 without angle brackets.
///
/// cafebabe refuses `<` and `>` in class names, panics on a lone surrogate in a descriptor, and
/// copies text that is not standard UTF-8 at each use. The stand-ins are control and private-use
/// characters, so that names which differ stay different.
pub fn mask(text: &mut [u8]) -> Checked<()> {
    // Without an early exit the compiler vectorises this test, which most constants pass.
    let is_special = |byte: u8| (byte as i8 <= 0) | (byte == b'<') | (byte == b'>');
    if !text.iter().fold(false, |any, byte| any | is_special(*byte)) || is_initializer(text) {
        return Ok(());
    }
    let mut rest = text;
    loop {
        let (length, stand_in) = match *rest {
            [] => return Ok(()),
            [b'<', ..] => (1, 0x01),
            [b'>', ..] => (1, 0x02),
            [first @ 0x01..=0x7F, ..] => (1, first),
            [0xC0, 0x80, ..] => (2, 0xC2),
            [first @ 0xC2..=0xDF, 0x80..=0xBF, ..] => (2, first),
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => (3, 0xEE),
            [first @ 0xE0, 0xA0..=0xBF, 0x80..=0xBF, ..]
            | [first @ 0xE1..=0xEF, 0x80..=0xBF, 0x80..=0xBF, ..] => (3, first),
            _ => return Err("illegal modified UTF-8"),
        };
        rest[0] = stand_in;
        rest = &mut rest[length..];
    }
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
