//! Format checking (JVMS 4.8), and the facts about a class file that loading needs.
//!
//! A file is read twice. [`outline`] checks its skeleton and makes a masked copy, on which
//! cafebabe can neither panic nor reject what a JVM accepts. cafebabe then checks the names,
//! descriptors and attributes of that copy.

mod attribute;
mod cursor;
mod debug_tables;
pub mod flags;
mod outline;
mod parser;
mod pool;
mod text;

use std::ops::RangeInclusive;

use super::error::LoadError;
use super::names::OBJECT;
use cursor::{Checked, Cursor, ensure};
use flags::{FINAL, INTERFACE, MODULE, PRIVATE, STATIC};
use outline::{Brackets, Method, Outline};

const MAGIC: u32 = 0xCAFE_BABE;
/// Java 1.1 to Java 25.
const MAJOR_VERSIONS: RangeInclusive<u16> = 45..=69;
/// From Java 12 on, a minor version other than 0 means preview features or nothing at all.
const FIRST_WITHOUT_MINORS: u16 = 56;

/// A well-formed class file. Names are binary names.
pub struct ClassFile {
    pub bytes: Vec<u8>,
    pub flags: u16,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub permitted_subclasses: Option<Vec<String>>,
    pub source_file: Option<String>,
    /// The methods that take part in overriding.
    virtual_methods: Vec<Method>,
    /// The final methods that a subclass could see, sorted by `Method::key`.
    final_methods: Vec<Method>,
    /// The `Method::sign` of each of those, which spares most searches among them.
    final_signs: u64,
}

impl ClassFile {
    /// Checks that `bytes` are a well-formed definition of the class `name`.
    pub fn parse(name: &str, bytes: Vec<u8>) -> Result<Self, LoadError> {
        let malformed = |reason: &str| LoadError::ClassFormat(format!("{name}: {reason}"));
        let (major, minor) = version(&bytes).map_err(malformed)?;
        if !MAJOR_VERSIONS.contains(&major) || (major >= FIRST_WITHOUT_MINORS && minor != 0) {
            return Err(LoadError::UnsupportedClassVersion(format!("{name} has {major}.{minor}")));
        }
        let (outline, masked) = Outline::read(&bytes, major, Brackets::MayStay).map_err(malformed)?;
        if outline.flags & MODULE != 0 {
            return Err(LoadError::NoClassDefFound(format!("{name} is a module")));
        }
        check_header(&outline, major).map_err(malformed)?;
        // Hardly any class has brackets in a name, so they are masked only if cafebabe objects to the file.
        if parser::check(&masked, outline.descriptor_bytes).is_err() {
            let (_, masked) = Outline::read(&bytes, major, Brackets::Masked).map_err(malformed)?;
            parser::check(&masked, outline.descriptor_bytes).map_err(|reason| malformed(&reason))?;
        }
        if outline.name != name {
            let message = format!("the file for {name} holds {}", outline.name);
            return Err(LoadError::NoClassDefFound(message));
        }

        let mut methods = outline.methods;
        let mut final_methods: Vec<_> =
            methods.iter().filter(|method| method.flags & (FINAL | PRIVATE) == FINAL).copied().collect();
        final_methods.sort_unstable_by_key(|method| method.key(&bytes));
        methods.retain(|method| method.flags & (STATIC | PRIVATE) == 0);
        Ok(Self {
            bytes,
            flags: outline.flags,
            superclass: outline.superclass,
            interfaces: outline.interfaces,
            permitted_subclasses: outline.permitted_subclasses,
            source_file: outline.source_file,
            virtual_methods: methods,
            final_signs: final_methods.iter().fold(0, |signs, method| signs | method.sign()),
            final_methods,
        })
    }

    /// The name that a class file gives itself.
    pub fn declared_name(bytes: &[u8]) -> Option<String> {
        let (major, _) = version(bytes).ok()?;
        Some(Outline::read(bytes, major, Brackets::MayStay).ok()?.0.name)
    }

    /// The flags of each final method of `ancestor` that this class declares again.
    pub fn redeclared_final_methods(&self, ancestor: &Self) -> impl Iterator<Item = u16> {
        let finals = &ancestor.final_methods;
        let candidates = if finals.is_empty() { &[][..] } else { &self.virtual_methods };
        candidates.iter().filter(|method| method.sign() & ancestor.final_signs != 0).filter_map(move |method| {
            let key = method.key(&self.bytes);
            let found = finals.binary_search_by_key(&key, |other| other.key(&ancestor.bytes));
            Some(finals[found.ok()?].flags)
        })
    }
}

/// What `read` makes of a class file that someone else has built, if it is well-formed. Texts outside ASCII are masked.
pub fn inspect<T>(bytes: &[u8], read: impl for<'a> FnOnce(&'a cafebabe::ClassFile<'a>) -> T) -> Option<T> {
    let (_, masked) = Outline::read(bytes, version(bytes).ok()?.0, Brackets::MayStay).ok()?;
    let mut options = cafebabe::ParseOptions::default();
    options.parse_bytecode(false);
    Some(read(&cafebabe::parse_class_with_options(&masked, &options).ok()?))
}

fn version(bytes: &[u8]) -> Checked<(u16, u16)> {
    let mut cursor = Cursor::new(bytes);
    ensure(cursor.u32()? == MAGIC, "bad magic number")?;
    let minor = cursor.u16()?;
    Ok((cursor.u16()?, minor))
}

fn check_header(outline: &Outline, major: u16) -> Checked<()> {
    ensure(flags::legal_for_class(outline.flags, major), "illegal class flags")?;
    match outline.superclass.as_deref() {
        None => ensure(outline.name == OBJECT, "no superclass")?,
        Some(OBJECT) => {}
        Some(_) => ensure(outline.flags & INTERFACE == 0, "an interface must extend Object")?,
    }
    let sealed = outline.permitted_subclasses.is_some();
    ensure(!sealed || outline.flags & FINAL == 0, "both sealed and final")?;
    let mut interfaces: Vec<_> = outline.interfaces.iter().collect();
    interfaces.sort_unstable();
    ensure(interfaces.windows(2).all(|pair| pair[0] != pair[1]), "repeated interface")
}
