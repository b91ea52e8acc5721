//! One pass over the skeleton of a class file, which also prepares the copy that cafebabe reads.

use super::attribute::Attribute;
use super::cursor::{Checked, Cursor, ensure};
use super::debug_tables::Body;
use super::flags::{self, ABSTRACT, INTERFACE, MODULE, NATIVE, STATIC};
use super::pool::{Pool, Span};
use crate::reference::limits;

#[derive(Default)]
pub struct Outline {
    pub flags: u16,
    pub name: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    /// Without the initializers.
    pub methods: Vec<Method>,
    pub permitted_subclasses: Option<Vec<String>>,
    pub source_file: Option<String>,
    /// The total length of the descriptors of the fields and methods.
    pub descriptor_bytes: usize,
}

/// What the copy does with `<` and `>`, which cafebabe refuses in class names.
#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    MayStay,
    Masked,
}

#[derive(Clone, Copy)]
pub struct Method {
    pub flags: u16,
    name: Span,
    descriptor: Span,
}

impl Method {
    /// One bit, the same for methods of one name and descriptor.
    pub fn sign(&self) -> u64 {
        1 << (self.name.length.wrapping_mul(7).wrapping_add(self.descriptor.length) % 64)
    }

    /// Equal for methods of one name and descriptor. The lengths settle most comparisons.
    pub fn key<'a>(&self, bytes: &'a [u8]) -> (u16, u16, &'a [u8], &'a [u8]) {
        (self.name.length, self.descriptor.length, self.name.of(bytes), self.descriptor.of(bytes))
    }
}

impl Outline {
    /// Returns the outline and the masked copy. Of a module it reads no more than the flags.
    pub fn read(bytes: &[u8], major: u16, brackets: Brackets) -> Checked<(Self, Vec<u8>)> {
        ensure(bytes.len() as u64 <= limits::CLASS_BYTES, "over the size limit")?;
        let mut masked = bytes.to_vec();
        let mut cursor = Cursor::new(bytes);
        cursor.take(8)?;
        let pool = Pool::read(bytes, &mut cursor)?;
        if brackets == Brackets::Masked || !pool.is_ascii {
            pool.mask_text(&mut masked)?;
        }
        let outline = Self::default();
        let mut reader = Reader { bytes, major, pool, masked, outline, this_class: 0, text_bytes: 0 };
        reader.class(&mut cursor)?;
        Ok((reader.outline, reader.masked))
    }
}

/// What an attribute table belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Class,
    Method,
    Code(Body),
    Other,
}

struct Reader<'a> {
    bytes: &'a [u8],
    major: u16,
    pool: Pool<'a>,
    masked: Vec<u8>,
    outline: Outline,
    this_class: u16,
    /// The total length of the descriptors and supertype names used so far.
    text_bytes: usize,
}

impl Reader<'_> {
    fn class(&mut self, cursor: &mut Cursor) -> Checked<()> {
        self.outline.flags = cursor.u16()?;
        if self.major < 53 {
            // The bit had no meaning before Java 9.
            self.outline.flags &= !MODULE;
            self.overwrite(cursor.position - 2, self.outline.flags.to_be_bytes());
        } else if self.outline.flags & MODULE != 0 {
            return Ok(());
        }
        ensure(!self.pool.mentions_modules, "module constant in a class")?;
        self.this_class = cursor.u16()?;
        self.outline.name = self.pool.class_name(self.this_class)?;
        self.outline.superclass = match cursor.u16()? {
            0 => None,
            index => Some(self.pool.class_name(index)?),
        };
        self.outline.interfaces = self.class_names(cursor)?;
        let before_members = self.text_bytes;
        for _ in 0..cursor.u16()? {
            self.field(cursor)?;
        }
        let method_count = cursor.u16()?;
        self.outline.methods.reserve(method_count.into());
        for _ in 0..method_count {
            self.method(cursor)?;
        }
        self.outline.descriptor_bytes = self.text_bytes - before_members;
        self.attributes(cursor, Owner::Class)?;
        cursor.finish()
    }

    fn overwrite<const N: usize>(&mut self, position: usize, value: [u8; N]) {
        self.masked[position..position + N].copy_from_slice(&value);
    }

    fn count_text(&mut self, length: usize) -> Checked<()> {
        self.text_bytes += length;
        ensure(self.text_bytes <= limits::DESCRIPTOR_BYTES_PER_CLASS, "descriptors over the size limit")
    }

    fn class_names(&mut self, cursor: &mut Cursor) -> Checked<Vec<String>> {
        (0..cursor.u16()?)
            .map(|_| {
                let name = self.pool.class_name(cursor.u16()?)?;
                self.count_text(name.len())?;
                Ok(name)
            })
            .collect()
    }

    fn name_and_descriptor(&mut self, cursor: &mut Cursor) -> Checked<(Span, Span)> {
        let name = self.pool.utf8(cursor.u16()?)?;
        let descriptor = self.pool.utf8(cursor.u16()?)?;
        self.count_text(descriptor.length.into())?;
        Ok((name, descriptor))
    }

    fn in_interface(&self) -> bool {
        self.outline.flags & INTERFACE != 0
    }

    fn field(&mut self, cursor: &mut Cursor) -> Checked<()> {
        let legal = flags::legal_for_field(cursor.u16()?, self.in_interface(), self.major);
        ensure(legal, "illegal field flags")?;
        self.name_and_descriptor(cursor)?;
        self.attributes(cursor, Owner::Other).map(drop)
    }

    fn method(&mut self, cursor: &mut Cursor) -> Checked<()> {
        let mut flags = cursor.u16()?;
        let (name, descriptor) = self.name_and_descriptor(cursor)?;
        let legal = match name.of(self.bytes) {
            b"<clinit>" => {
                let declared = std::mem::replace(&mut flags, STATIC);
                self.major < 51 || declared & STATIC != 0
            }
            b"<init>" => flags::legal_for_constructor(flags, self.major),
            text => {
                // cafebabe may see these characters masked.
                ensure(!text.iter().any(|byte| matches!(byte, b'<' | b'>')), "illegal method name")?;
                self.outline.methods.push(Method { flags, name, descriptor });
                flags::legal_for_method(flags, self.in_interface(), self.major)
            }
        };
        ensure(legal, "illegal method flags")?;
        let bodies = self.attributes(cursor, Owner::Method)?;
        let expected = usize::from(flags & (ABSTRACT | NATIVE) == 0);
        ensure(bodies == expected, "missing or unexpected Code attribute")
    }

    /// Returns the number of `Code` attributes.
    fn attributes(&mut self, cursor: &mut Cursor, owner: Owner) -> Checked<usize> {
        let (mut bodies, count_at) = (0, cursor.position);
        let count = cursor.u16()?;
        // Hidden neighbours become one attribute in the copy, whose content starts at `hidden_from`.
        let (mut shown, mut hidden_from) = (count, None);
        for _ in 0..count {
            let attribute = self.pool.attribute(cursor.u16()?, self.major, &mut self.masked)?;
            let length = cursor.u32()? as usize;
            let content = &mut cursor.section(length)?;
            if attribute.is_hidden() {
                if let Some(start) = hidden_from {
                    shown -= 1;
                    self.overwrite(count_at, shown.to_be_bytes());
                    self.overwrite(start - 4, ((cursor.position - start) as u32).to_be_bytes());
                }
                hidden_from.get_or_insert(content.position);
                self.check_hidden(attribute, owner, content)?;
                continue;
            }
            hidden_from = None;
            match (attribute, owner) {
                (Attribute::Code, Owner::Method) => {
                    bodies += 1;
                    self.code(content)?;
                }
                (Attribute::Record, Owner::Class) => self.record(content)?,
                // cafebabe would follow these to any depth.
                (Attribute::Code | Attribute::Record, _) => return Err("misplaced Code or Record attribute"),
                (Attribute::BootstrapMethods, Owner::Class) => self.bootstrap_methods(content)?,
                (Attribute::SourceFile, Owner::Class) => {
                    let file = self.pool.string(content.u16()?)?;
                    ensure(self.outline.source_file.replace(file).is_none(), "repeated SourceFile")?;
                }
                (Attribute::PermittedSubclasses, Owner::Class) => {
                    let names = self.class_names(content)?;
                    let earlier = self.outline.permitted_subclasses.replace(names);
                    ensure(earlier.is_none(), "repeated PermittedSubclasses")?;
                }
                _ => {}
            }
        }
        Ok(bodies)
    }

    fn check_hidden(&self, attribute: Attribute, owner: Owner, content: &mut Cursor) -> Checked<()> {
        let pool = &self.pool;
        match (attribute, owner) {
            (Attribute::LineNumberTable, Owner::Code(body)) => body.check_lines(content),
            (Attribute::LocalVariableTable, Owner::Code(body)) => {
                body.check_variables(content, pool, |descriptor| pool.slots_of_descriptor(descriptor))
            }
            (Attribute::LocalVariableTypeTable, Owner::Code(body)) => {
                body.check_variables(content, pool, |signature| pool.utf8(signature).and(Ok(1)))
            }
            (Attribute::MethodParameters, Owner::Method) => {
                let parameters = usize::from(content.u8()?);
                content.take(4 * parameters)?;
                content.finish()
            }
            _ => Ok(()),
        }
    }

    fn code(&mut self, cursor: &mut Cursor) -> Checked<()> {
        let _max_stack = cursor.u16()?;
        let locals = cursor.u16()?.into();
        let length = cursor.u32()? as usize;
        ensure((1..=0xFFFF).contains(&length), "illegal code length")?;
        cursor.take(length)?;
        let handlers = usize::from(cursor.u16()?);
        cursor.take(8 * handlers)?;
        self.attributes(cursor, Owner::Code(Body { code_length: length, locals }))?;
        cursor.finish()
    }

    fn record(&mut self, cursor: &mut Cursor) -> Checked<()> {
        for _ in 0..cursor.u16()? {
            self.name_and_descriptor(cursor)?;
            self.attributes(cursor, Owner::Other)?;
        }
        cursor.finish()
    }

    /// cafebabe refuses a dynamic constant as an argument, so it is shown a class in its place.
    fn bootstrap_methods(&mut self, cursor: &mut Cursor) -> Checked<()> {
        for _ in 0..cursor.u16()? {
            let _method_handle = cursor.u16()?;
            for _ in 0..cursor.u16()? {
                if self.pool.is_dynamic(cursor.u16()?) {
                    self.overwrite(cursor.position - 2, self.this_class.to_be_bytes());
                }
            }
        }
        cursor.finish()
    }
}
