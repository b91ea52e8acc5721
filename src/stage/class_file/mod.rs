//! Writes class files, with exactly the defect that is asked for.

mod code;
mod defects;
mod module_info;
mod pool;

pub use module_info::module_info;
use pool::{Pool, table, words};

use crate::scenario::{Class, Code};

const PUBLIC: u16 = 0x0001;
const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const SUPER: u16 = 0x0020;
const INTERFACE: u16 = 0x0200;
const ABSTRACT: u16 = 0x0400;

/// The bytes of `class`. `mark` is its source file, a field's name and a type parameter's name:
/// every runtime can read one of these, and a JVM reads the last without linking the class.
pub fn class_file(class: &Class, mark: &str) -> Vec<u8> {
    let file = ClassFile::new(class, mark);
    match class.defect {
        Some(defect) => defects::planted(defect, file, &class.name),
        None => file.into_bytes(),
    }
}

/// `length` bytes that do not compress, the same for the same `mark`.
pub(super) fn noise(mark: &str, length: u32) -> Vec<u8> {
    let mut bytes = vec![0; length as usize];
    fastrand::Rng::with_seed(libdeflater::crc32(mark.as_bytes()).into()).fill(&mut bytes);
    bytes
}

/// The items of JVMS 4.1.
struct ClassFile {
    /// Major and minor.
    version: (u16, u16),
    pool: Pool,
    flags: u16,
    this: u16,
    superclass: u16,
    interfaces: Vec<u16>,
    fields: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
    /// `SourceFile` is the last.
    attributes: Vec<Vec<u8>>,
}

impl ClassFile {
    fn new(class: &Class, mark: &str) -> Self {
        let mut pool = Pool::default();
        let this = pool.class(&class.name);
        let superclass = pool.class(class.extends.as_deref().unwrap_or("java.lang.Object"));
        let interfaces = class.implements.iter().map(|name| pool.class(name)).collect();
        let mut fields = vec![pool.declare(PUBLIC | STATIC | FINAL, mark, "I", Vec::new())];
        if class.code == Some(Code::Count) {
            fields.push(pool.declare(STATIC, "count", "I", Vec::new()));
        }
        let methods = class.code.as_ref().map(|code| code::methods(code, this, &mut pool)).unwrap_or_default();
        let attributes = attributes(class, mark, &mut pool);
        // 45.0 has an older layout of the Code attribute.
        let version = (class.major_version(), if class.major_version() == 45 { 3 } else { 0 });
        Self { version, pool, flags: flags(class), this, superclass, interfaces, fields, methods, attributes }
    }

    fn into_bytes(self) -> Vec<u8> {
        let (major, minor) = self.version;
        [
            words([0xCAFE, 0xBABE, minor, major, self.pool.count()]),
            self.pool.bytes,
            words([self.flags, self.this, self.superclass]),
            table(self.interfaces.into_iter().map(|index| words([index]))),
            table(self.fields),
            table(self.methods),
            table(self.attributes),
        ]
        .concat()
    }
}

fn flags(class: &Class) -> u16 {
    let access = if class.package_private { 0 } else { PUBLIC };
    let kind = if class.interface { INTERFACE | ABSTRACT } else { SUPER };
    access | kind | if class.is_final { FINAL } else { 0 }
}

fn attributes(class: &Class, mark: &str, pool: &mut Pool) -> Vec<Vec<u8>> {
    // Padding comes first, so that a short read spoils something that the JVM checks.
    let mut attributes = Vec::new();
    if class.padding > 0 {
        attributes.push(pool.attribute("Padding", &noise(mark, class.padding)));
    }
    if !class.permits.is_empty() {
        let permitted = table(class.permits.iter().map(|name| words([pool.class(name)])));
        attributes.push(pool.attribute("PermittedSubclasses", &permitted));
    }
    let signature = words([pool.text(&format!("<{mark}:Ljava/lang/Object;>Ljava/lang/Object;"))]);
    attributes.push(pool.attribute("Signature", &signature));
    let source_file = words([pool.text(mark)]);
    attributes.push(pool.attribute("SourceFile", &source_file));
    attributes
}
