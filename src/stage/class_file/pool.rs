//! The constant pool of a class file that is being written, and the structures that refer to it.

use std::ops::Range;

pub const UTF8: u8 = 1;
pub const CLASS: u8 = 7;
pub const STRING: u8 = 8;
pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
pub const INTERFACE_METHOD: u8 = 11;
pub const NAME_AND_TYPE: u8 = 12;

#[derive(Default)]
pub struct Pool {
    pub bytes: Vec<u8>,
    /// Where in `bytes` each constant is.
    constants: Vec<Range<usize>>,
}

impl Pool {
    pub fn add(&mut self, tag: u8, numbers: &[u16], text: &[u8]) -> u16 {
        let start = self.bytes.len();
        self.bytes.push(tag);
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
        self.bytes.extend(text);
        let known = self.constants.iter().position(|known| self.bytes[known.clone()] == self.bytes[start..]);
        match known {
            Some(_) => self.bytes.truncate(start),
            None => self.constants.push(start..self.bytes.len()),
        }
        known.map_or(self.constants.len(), |position| position + 1) as u16
    }

    pub fn text(&mut self, text: &str) -> u16 {
        let encoded = cesu8::to_java_cesu8(text);
        self.add(UTF8, &[encoded.len() as u16], &encoded)
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.text(&name.replace('.', "/"));
        self.add(CLASS, &[name], &[])
    }

    pub fn member(&mut self, tag: u8, class: u16, name: &str, descriptor: &str) -> u16 {
        let texts = [self.text(name), self.text(descriptor)];
        let name_and_type = self.add(NAME_AND_TYPE, &texts, &[]);
        self.add(tag, &[class, name_and_type], &[])
    }

    pub fn attribute(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        [&words([self.text(name)])[..], &(content.len() as u32).to_be_bytes(), content].concat()
    }

    /// The `constant_pool_count`.
    pub fn count(&self) -> u16 {
        self.constants.len() as u16 + 1
    }

    /// A field or a method.
    pub fn declare(&mut self, flags: u16, name: &str, descriptor: &str, attributes: Vec<Vec<u8>>) -> Vec<u8> {
        [words([flags, self.text(name), self.text(descriptor)]), table(attributes)].concat()
    }

    /// A `Code` attribute with no branches, which therefore needs no stack map.
    pub fn code(&mut self, locals: u16, code: &[u8], handlers: Vec<Vec<u8>>) -> Vec<u8> {
        let sizes = words([2, locals, 0, code.len() as u16]);
        self.attribute("Code", &[&sizes, code, &table(handlers), &words([0])].concat())
    }
}

pub fn words<const N: usize>(values: [u16; N]) -> Vec<u8> {
    values.map(u16::to_be_bytes).concat()
}

pub fn table(items: impl IntoIterator<Item = Vec<u8>, IntoIter: ExactSizeIterator>) -> Vec<u8> {
    let items = items.into_iter();
    let mut table = words([items.len() as u16]);
    items.for_each(|item| table.extend(item));
    table
}
