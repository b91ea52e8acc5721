//! The constant pool: where each constant is, and that it refers to constants of the right kind.

use std::cell::Cell;
use std::hint::select_unpredictable;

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

/// A set of tags, one bit for each.
type Tags = u32;

/// What follows a tag. A table, since a branch on tags that come in no order is slow.
#[derive(Clone, Copy)]
struct Form {
    /// Without the tag, and without the text of a `CONSTANT_Utf8`.
    size: u32,
    /// What the first two bytes and the last two may refer to.
    ends: [Tags; 2],
}

const FORMS: [Option<Form>; 256] = {
    const ANY: Tags = Tags::MAX;
    let mut forms = [None; 256];
    let mut tag = 0;
    while tag <= PACKAGE {
        forms[tag as usize] = match tag {
            UTF8 => Some(Form { size: 2, ends: [ANY; 2] }),
            INTEGER | FLOAT => Some(Form { size: 4, ends: [ANY; 2] }),
            LONG | DOUBLE => Some(Form { size: 8, ends: [ANY; 2] }),
            CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => Some(Form { size: 2, ends: [1 << UTF8; 2] }),
            FIELD..=INTERFACE_METHOD => Some(Form { size: 4, ends: [1 << CLASS, 1 << NAME_AND_TYPE] }),
            NAME_AND_TYPE => Some(Form { size: 4, ends: [1 << UTF8; 2] }),
            METHOD_HANDLE => Some(Form { size: 3, ends: [ANY, 1 << FIELD | 1 << METHOD | 1 << INTERFACE_METHOD] }),
            DYNAMIC | INVOKE_DYNAMIC => Some(Form { size: 4, ends: [ANY, 1 << NAME_AND_TYPE] }),
            _ => None,
        };
        tag += 1;
    }
    forms
};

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
    /// The first two bytes of the body and the last two; for text, its length.
    ends: [u16; 2],
    /// Checks already passed, since thousands of variables can share one long text.
    is_name: Cell<bool>,
    is_descriptor: Cell<bool>,
    /// What the text means as the name of an attribute, once it has been used as one.
    attribute: Cell<Option<Attribute>>,
}

pub struct Pool<'a> {
    bytes: &'a [u8],
    constants: Vec<Constant>,
    /// No text has a NUL or anything outside ASCII, so all of it is legal.
    pub is_ascii: bool,
    pub mentions_modules: bool,
}

impl<'a> Pool<'a> {
    /// Reads the pool at `cursor`.
    pub fn read(bytes: &'a [u8], cursor: &mut Cursor) -> Checked<Self> {
        let count = usize::from(cursor.u16()?);
        let mut constants = Vec::with_capacity(count.min(bytes.len()));
        let (mut tags, mut odd_outside_text): (Tags, usize) = (0, 0);
        // A local copy stays in registers.
        let mut at = *cursor;
        constants.push(Constant::default());
        while constants.len() < count {
            let tag = at.u8()?;
            let body = at.position as u32;
            if tag == UTF8 {
                let length = at.u16()?;
                constants.push(Constant { tag, body, ends: [length; 2], ..Constant::default() });
                at.take(length.into())?;
                odd_outside_text += text::count_odd(&length.to_be_bytes());
                continue;
            }
            let content = at.take(FORMS[usize::from(tag)].ok_or("unknown constant pool tag")?.size as usize)?;
            let ends = [content.first_chunk(), content.last_chunk()]
                .map(|pair| pair.map_or(0, |pair| u16::from_be_bytes(*pair)));
            constants.push(Constant { tag, body, ends, ..Constant::default() });
            tags |= 1 << tag;
            // This leaves out a method handle's kind. Too low a count only costs time.
            let [first, last] = ends.map(|end| text::count_odd(&end.to_be_bytes()));
            odd_outside_text += last + first * usize::from(content.len() > 3);
            if matches!(tag, LONG | DOUBLE) {
                odd_outside_text += text::count_odd(&content[2..6]);
                constants.push(Constant::default());
            }
        }
        // One count over the whole pool is much quicker than a look at each text.
        let is_ascii = text::count_odd(&bytes[cursor.position..at.position]) == odd_outside_text;
        *cursor = at;
        ensure(constants.len() == count, "wrong constant pool count")?;
        ensure(references_fit(&constants), WRONG_KIND)?;
        Ok(Self { bytes, constants, is_ascii, mentions_modules: tags & (1 << MODULE | 1 << PACKAGE) != 0 })
    }

    /// Checks each text, and masks it in the copy.
    pub fn mask_text(&self, masked: &mut [u8]) -> Checked<()> {
        let mut texts = (0..self.constants.len()).filter_map(|index| self.utf8(index as u16).ok());
        texts.try_for_each(|text| text::mask(&mut masked[text.start as usize..][..text.length.into()]))
    }

    fn constant(&self, index: u16, tag: u8) -> Checked<&Constant> {
        self.constants.get(usize::from(index)).filter(|constant| constant.tag == tag).ok_or(WRONG_KIND)
    }

    #[inline]
    pub fn utf8(&self, index: u16) -> Checked<Span> {
        let text = self.constant(index, UTF8)?;
        Ok(Span { start: text.body + 2, length: text.ends[0] })
    }

    pub fn string(&self, index: u16) -> Checked<String> {
        Ok(text::decode(self.utf8(index)?.of(self.bytes).to_vec()))
    }

    /// The name of a `CONSTANT_Class`, with dots.
    pub fn class_name(&self, index: u16) -> Checked<String> {
        let internal = self.utf8(self.constant(index, CLASS)?.ends[0])?.of(self.bytes);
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
        self.constant(index, DYNAMIC).is_ok()
    }
}

/// cafebabe links constants before it checks their kinds, so a cycle would leak or recurse.
fn references_fit(constants: &[Constant]) -> bool {
    let tag_of = |index: usize| constants[select_unpredictable(index < constants.len(), index, 0)].tag;
    let fit = |constant: &Constant| {
        let allowed = FORMS[usize::from(constant.tag)].map_or([Tags::MAX; 2], |form| form.ends);
        allowed[0] >> tag_of(constant.ends[0].into()) & allowed[1] >> tag_of(constant.ends[1].into())
    };
    constants.iter().fold(1, |all, constant| all & fit(constant)) == 1
}
