//! The constant pool: where each constant is, and that it refers to constants of the right kind.

use std::cell::Cell;

use super::attribute::Attribute;
use super::cursor::{Checked, Cursor, ensure};
use super::text;

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC: u8 = 17;
const INVOKE_DYNAMIC: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

const WRONG_KIND: &str = "reference to a missing constant or one of the wrong kind";

/// The size of a constant other than text, without its tag.
fn size(tag: u8) -> Option<usize> {
    match tag {
        CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => Some(2),
        METHOD_HANDLE => Some(3),
        INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => Some(4),
        LONG | DOUBLE => Some(8),
        _ => None,
    }
}

/// Where the text of a `CONSTANT_Utf8` is in the class file.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub length: u16,
}

impl Span {
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..][..self.length.into()]
    }
}

#[derive(Default)]
struct Constant {
    /// Zero for the unusable slots: the first, and the one after a long or a double.
    tag: u8,
    /// The offset of the byte after the tag.
    body: u32,
    /// Checks already passed, since thousands of variables can share one long text.
    is_name: Cell<bool>,
    is_descriptor: Cell<bool>,
    /// What the text means as the name of an attribute, once it has been used as one.
    attribute: Cell<Option<Attribute>>,
}

pub struct Pool<'a> {
    bytes: &'a [u8],
    constants: Vec<Constant>,
    pub mentions_modules: bool,
}

impl<'a> Pool<'a> {
    /// Reads the pool at `cursor`, and masks its text in the copy.
    pub fn read(bytes: &'a [u8], cursor: &mut Cursor, masked: &mut [u8]) -> Checked<Self> {
        let count = usize::from(cursor.u16()?);
        let mut constants = Vec::with_capacity(count.min(bytes.len()));
        let mut mentions_modules = false;
        constants.push(Constant::default());
        while constants.len() < count {
            let tag = cursor.u8()?;
            constants.push(Constant { tag, body: cursor.position as u32, ..Constant::default() });
            if tag == UTF8 {
                let length = cursor.u16()?.into();
                cursor.take(length)?;
                text::mask(bytes, masked, cursor.position - length..cursor.position)?;
                continue;
            }
            cursor.take(size(tag).ok_or("unknown constant pool tag")?)?;
            mentions_modules |= matches!(tag, MODULE | PACKAGE);
            if matches!(tag, LONG | DOUBLE) {
                constants.push(Constant::default());
            }
        }
        ensure(constants.len() == count, "wrong constant pool count")?;
        let pool = Self { bytes, constants, mentions_modules };
        pool.check_references()?;
        Ok(pool)
    }

    /// cafebabe links constants before it checks their kinds, so a cycle would leak or recurse.
    fn check_references(&self) -> Checked<()> {
        for &Constant { tag, body, .. } in &self.constants {
            let refers = |offset, tag| self.body(self.u16_at(body + offset), tag).is_ok();
            let legal = match tag {
                CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => refers(0, UTF8),
                FIELD | METHOD | INTERFACE_METHOD => refers(0, CLASS) && refers(2, NAME_AND_TYPE),
                NAME_AND_TYPE => refers(0, UTF8) && refers(2, UTF8),
                METHOD_HANDLE => (FIELD..=INTERFACE_METHOD).any(|member| refers(1, member)),
                DYNAMIC | INVOKE_DYNAMIC => refers(2, NAME_AND_TYPE),
                _ => true,
            };
            ensure(legal, WRONG_KIND)?;
        }
        Ok(())
    }

    fn u16_at(&self, offset: u32) -> u16 {
        let pair = &self.bytes[offset as usize..offset as usize + 2];
        u16::from_be_bytes([pair[0], pair[1]])
    }

    fn body(&self, index: u16, tag: u8) -> Checked<u32> {
        let constant = self.constants.get(usize::from(index));
        Ok(constant.filter(|constant| constant.tag == tag).ok_or(WRONG_KIND)?.body)
    }

    pub fn utf8(&self, index: u16) -> Checked<Span> {
        let body = self.body(index, UTF8)?;
        Ok(Span { start: body + 2, length: self.u16_at(body) })
    }

    pub fn string(&self, index: u16) -> Checked<String> {
        Ok(text::decode(self.utf8(index)?.of(self.bytes).to_vec()))
    }

    /// The name of a `CONSTANT_Class`, with dots.
    pub fn class_name(&self, index: u16) -> Checked<String> {
        let internal = self.utf8(self.u16_at(self.body(index, CLASS)?))?.of(self.bytes);
        Ok(text::decode(internal.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect()))
    }

    /// The attribute that this text names. If it is hidden, the copy gets a name that means nothing.
    pub fn attribute(&self, index: u16, major: u16, masked: &mut [u8]) -> Checked<Attribute> {
        if let Some(known) = self.constants.get(usize::from(index)).and_then(|constant| constant.attribute.get()) {
            return Ok(known);
        }
        let name = self.utf8(index)?;
        let attribute = Attribute::named(name.of(self.bytes), major);
        if attribute.is_hidden() {
            masked[name.start as usize] = 0x03;
        }
        self.constants[usize::from(index)].attribute.set(Some(attribute));
        Ok(attribute)
    }

    pub fn check_unqualified_name(&self, index: u16) -> Checked<()> {
        let text = self.utf8(index)?;
        let checked = self.constants[usize::from(index)].is_name.replace(true);
        ensure(checked || text::is_unqualified_name(text.of(self.bytes)), "illegal variable name")
    }

    /// The number of local variable slots that a value of this field descriptor takes.
    pub fn slots_of_descriptor(&self, index: u16) -> Checked<usize> {
        let text = self.utf8(index)?.of(self.bytes);
        let checked = self.constants[usize::from(index)].is_descriptor.replace(true);
        ensure(checked || text::is_field_descriptor(text), "illegal variable descriptor")?;
        Ok(if matches!(text, b"J" | b"D") { 2 } else { 1 })
    }

    pub fn is_dynamic(&self, index: u16) -> bool {
        self.body(index, DYNAMIC).is_ok()
    }
}
