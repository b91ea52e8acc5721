//! Puts any text or bytes into Java source. The result is ASCII, so the compiler's encoding is of no account.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

const LINE: usize = 100;
/// Past this many characters, data goes on long lines, so that the file stays short.
const MAX_WRAPPED: usize = 20 * LINE;
/// A class file cannot hold a longer constant.
const MAX_CONSTANT: usize = 65_000;

/// Doubling each backslash also keeps `\u` in the text from being read as an escape, even in a comment.
fn escaped(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(b'\\') => "\\\\".to_owned(),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        Ok(b'\n') => "\\n".to_owned(),
        Ok(b'\r') => "\\r".to_owned(),
        // The compiler would take a \u escape of a line break for the end of the line.
        Ok(byte @ ..b' ') => format!("\\{byte:03o}"),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(unit).collect()
}

/// A string literal.
pub fn literal(text: &str) -> String {
    format!("\"{}\"", escaped(text).replace('"', "\\\""))
}

/// A comment of one line.
pub fn comment(text: &str) -> String {
    format!("// {}", escaped(text))
}

/// An expression of type `byte[]`.
pub fn bytes(content: &[u8]) -> String {
    if content.is_empty() {
        return "new byte[0]".into();
    }
    if content.len() < MAX_WRAPPED && content.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\r' | b'\n')) {
        let lines: Vec<_> = String::from_utf8_lossy(content).split_inclusive('\n').map(literal).collect();
        return match content.len() < LINE {
            true => format!("{}.getBytes()", literal(&String::from_utf8_lossy(content))),
            false => format!("({}).getBytes()", lines.join("\n        + ")),
        };
    }
    let encoded = STANDARD.encode(content);
    let parts = encoded.as_bytes().chunks(if encoded.len() > MAX_WRAPPED { MAX_CONSTANT } else { LINE });
    let lines: Vec<_> = parts.map(|part| format!("\n        \"{}\"", String::from_utf8_lossy(part))).collect();
    format!("base64({})", lines.join(","))
}

/// The statements, one level deeper and each on its own lines.
pub fn indented(statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.split('\n'));
    lines.map(|line| format!("{}\n", format!("    {line}").trim_end())).collect()
}

/// The statements as a `Callable`.
pub fn callable(statements: &[String]) -> String {
    format!("() -> {{\n{}    return null;\n}}", indented(statements))
}

/// A static method that takes and returns nothing.
pub fn method(name: &str, statements: &[String]) -> String {
    indented(&[format!("static void {name}() throws Exception {{\n{}}}", indented(statements))]).trim_end().to_owned()
}
