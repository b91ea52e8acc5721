//! Writes class files, with exactly the defect that is asked for.

use std::ops::Range;

use crate::scenario::{Class, Code, Defect};

const PUBLIC: u16 = 0x0001;
const STATIC: u16 = 0x0008;
const FINAL: u16 = 0x0010;
const SUPER: u16 = 0x0020;
const INTERFACE: u16 = 0x0200;
const ABSTRACT: u16 = 0x0400;

/// The bytes of `class`. `mark` is its source file, a field's name and a type parameter's name:
/// every runtime can read one of these, and a JVM reads the last without linking the class.
pub fn class_file(class: &Class, mark: &str) -> Vec<u8> {
    let mut pool = Pool { bytes: Vec::with_capacity(256), constants: Vec::with_capacity(16) };
    let body = body(class, mark, &mut pool);
    if class.defect == Some(Defect::BadConstantPool) {
        pool.add(UNASSIGNED, &[0], &[]);
    }
    let major = if class.defect == Some(Defect::FutureVersion) { 200 } else { class.major_version() };
    // 45.0 has an older layout of the Code attribute.
    let minor = if major == 45 { 3 } else { 0 };
    let mut bytes = words([0xCAFE, 0xBABE, minor, major, pool.constants.len() as u16 + 1]);
    bytes.extend(pool.bytes);
    bytes.extend(body);
    match class.defect {
        Some(Defect::Truncated) => bytes.truncate(bytes.len() - 3),
        Some(Defect::Empty) => bytes.clear(),
        Some(Defect::BadMagic) => bytes[3] = 0xBF,
        Some(Defect::ExtraBytes) => bytes.extend([0, 0]),
        _ => {}
    }
    bytes
}

/// `length` bytes that do not compress, the same for the same `mark`.
pub(super) fn noise(mark: &str, length: u32) -> Vec<u8> {
    let mut bytes = vec![0; length as usize];
    fastrand::Rng::with_seed(libdeflater::crc32(mark.as_bytes()).into()).fill(&mut bytes);
    bytes
}

fn body(class: &Class, mark: &str, pool: &mut Pool) -> Vec<u8> {
    let wrong_name = class.defect == Some(Defect::WrongName);
    let this = pool.class(&format!("{}{}", class.name, if wrong_name { "Other" } else { "" }));
    let superclass = pool.class(class.extends.as_deref().unwrap_or("java.lang.Object"));
    let mut out = words([flags(class), this, superclass]);
    out.extend(table(class.implements.iter().map(|name| words([pool.class(name)]))));

    let mut fields = vec![words([PUBLIC | STATIC | FINAL, pool.text(mark), pool.text("I"), 0])];
    if class.code == Some(Code::Count) {
        fields.push(words([STATIC, pool.text("count"), pool.text("I"), 0]));
    }
    out.extend(table(fields));
    out.extend(table(class.code.as_ref().map(|code| methods(code, this, pool)).unwrap_or_default()));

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
    out.extend(table(attributes));
    out
}

fn flags(class: &Class) -> u16 {
    let access = if class.package_private { 0 } else { PUBLIC };
    let kind = if class.interface { INTERFACE | ABSTRACT } else { SUPER };
    let extra = match class.defect {
        Some(Defect::IllegalFlags) => FINAL | ABSTRACT,
        _ if class.is_final => FINAL,
        _ => 0,
    };
    access | kind | extra
}

fn methods(code: &Code, this: u16, pool: &mut Pool) -> Vec<Vec<u8>> {
    const ACONST_NULL: u8 = 0x01;
    const ICONST_0: u8 = 0x03;
    const ICONST_1: u8 = 0x04;
    const LDC_W: u8 = 0x13;
    const DUP: u8 = 0x59;
    const IADD: u8 = 0x60;
    const IRETURN: u8 = 0xAC;
    const ARETURN: u8 = 0xB0;
    const RETURN: u8 = 0xB1;
    const GETSTATIC: u8 = 0xB2;
    const PUTSTATIC: u8 = 0xB3;
    const INVOKESTATIC: u8 = 0xB8;
    const INVOKEINTERFACE: u8 = 0xB9;
    const CHECKCAST: u8 = 0xC0;
    let op = |opcode: u8, index: u16| [vec![opcode], words([index])].concat();
    let taking = |of: &str| format!("(L{};)V", of.replace('.', "/"));
    match code {
        Code::Count => {
            let count = pool.member(FIELD, this, "count", "I");
            let thread = pool.class("java.lang.Thread");
            let current = pool.member(METHOD, thread, "currentThread", "()Ljava/lang/Thread;");
            // The initialiser tells the driver that it ran: the driver's threads are Flushable.
            let listener = pool.class("java.io.Flushable");
            let tell = pool.member(INTERFACE_METHOD, listener, "flush", "()V");
            let initialiser = [
                vec![ICONST_0],
                op(PUTSTATIC, count),
                op(INVOKESTATIC, current),
                op(CHECKCAST, listener),
                op(INVOKEINTERFACE, tell),
                vec![1, 0, RETURN],
            ];
            let run = [op(GETSTATIC, count), vec![ICONST_1, IADD, DUP], op(PUTSTATIC, count), vec![IRETURN]];
            vec![pool.method(0, "<clinit>", "()V", &initialiser), pool.method(PUBLIC, "run", "()I", &run)]
        }
        Code::Refer(name) => {
            let run = [op(LDC_W, pool.class(name)), vec![ARETURN]];
            vec![pool.method(PUBLIC, "run", "()Ljava/lang/Object;", &run)]
        }
        Code::Call(name) => {
            let callee = pool.class(name);
            let run = [op(INVOKESTATIC, pool.member(METHOD, callee, "hidden", "()V")), vec![RETURN]];
            vec![pool.method(PUBLIC, "run", "()V", &run)]
        }
        Code::Pass { to, of } => {
            let callee = pool.class(to);
            let take = pool.member(METHOD, callee, "take", &taking(of));
            vec![pool.method(PUBLIC, "run", "()V", &[vec![ACONST_NULL], op(INVOKESTATIC, take), vec![RETURN]])]
        }
        Code::Offer(of) => {
            vec![
                pool.method(0, "hidden", "()V", &[vec![RETURN]]),
                pool.method(PUBLIC, "take", &taking(of), &[vec![RETURN]]),
            ]
        }
    }
}

const UTF8: u8 = 1;
const UNASSIGNED: u8 = 2;
const CLASS: u8 = 7;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;

struct Pool {
    bytes: Vec<u8>,
    /// Where in `bytes` each constant is.
    constants: Vec<Range<usize>>,
}

impl Pool {
    fn add(&mut self, tag: u8, numbers: &[u16], text: &[u8]) -> u16 {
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

    fn text(&mut self, text: &str) -> u16 {
        let encoded = cesu8::to_java_cesu8(text);
        self.add(UTF8, &[encoded.len() as u16], &encoded)
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(&name.replace('.', "/"));
        self.add(CLASS, &[name], &[])
    }

    fn member(&mut self, tag: u8, class: u16, name: &str, descriptor: &str) -> u16 {
        let texts = [self.text(name), self.text(descriptor)];
        let name_and_type = self.add(NAME_AND_TYPE, &texts, &[]);
        self.add(tag, &[class, name_and_type], &[])
    }

    fn attribute(&mut self, name: &str, content: &[u8]) -> Vec<u8> {
        [&words([self.text(name)])[..], &(content.len() as u32).to_be_bytes(), content].concat()
    }

    /// A static method with no branches, which therefore needs no stack map.
    fn method(&mut self, access: u16, name: &str, descriptor: &str, code: &[Vec<u8>]) -> Vec<u8> {
        let (max_stack, max_locals, code) = (2, 1, code.concat());
        let attribute = [words([max_stack, max_locals, 0, code.len() as u16]), code, words([0, 0])].concat();
        [words([access | STATIC, self.text(name), self.text(descriptor), 1]), self.attribute("Code", &attribute)]
            .concat()
    }
}

fn words<const N: usize>(values: [u16; N]) -> Vec<u8> {
    values.map(u16::to_be_bytes).concat()
}

fn table(items: impl IntoIterator<Item = Vec<u8>, IntoIter: ExactSizeIterator>) -> Vec<u8> {
    let items = items.into_iter();
    let mut table = words([items.len() as u16]);
    items.for_each(|item| table.extend(item));
    table
}
