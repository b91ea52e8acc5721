//! Stand-ins for common JDK classes, with their real flags and supertypes but no code.

use super::classfile::flags::{ABSTRACT, FINAL, INTERFACE, NATIVE, PUBLIC};
use super::names::OBJECT;

const OPEN: u16 = PUBLIC;
const CLOSED: u16 = PUBLIC | FINAL;
const PARTIAL: u16 = PUBLIC | ABSTRACT;
const CONTRACT: u16 = PUBLIC | ABSTRACT | INTERFACE;

const CLONEABLE: &str = "java.lang.Cloneable";
const COMPARABLE: &str = "java.lang.Comparable";
const SERIALIZABLE: &str = "java.io.Serializable";

const OBJECT_FINAL_METHODS: &[(&str, &str)] = &[
    ("getClass", "()Ljava/lang/Class;"),
    ("notify", "()V"),
    ("notifyAll", "()V"),
    ("wait", "()V"),
    ("wait", "(J)V"),
    ("wait", "(JI)V"),
];

/// Flags, superclass and the interfaces that have a stub too.
type Stub = (u16, &'static str, &'static [&'static str]);

pub fn bootstrap(name: &str) -> Option<Vec<u8>> {
    let stub: Stub = match name {
        OBJECT | "java.lang.Runtime" => (OPEN, OBJECT, &[]),
        CLONEABLE | COMPARABLE | SERIALIZABLE => (CONTRACT, OBJECT, &[]),
        "java.lang.AutoCloseable" | "java.lang.CharSequence" | "java.lang.Iterable" | "java.lang.Runnable" => {
            (CONTRACT, OBJECT, &[])
        }
        "java.util.Map" | "java.util.RandomAccess" => (CONTRACT, OBJECT, &[]),
        "java.io.Closeable" => (CONTRACT, OBJECT, &["java.lang.AutoCloseable"]),
        "java.util.Collection" => (CONTRACT, OBJECT, &["java.lang.Iterable"]),
        "java.util.List" | "java.util.Set" => (CONTRACT, OBJECT, &["java.util.Collection"]),
        "java.lang.Math" | "java.lang.System" | "java.lang.Void" => (CLOSED, OBJECT, &[]),
        "java.lang.Class" => (CLOSED, OBJECT, &[SERIALIZABLE]),
        "java.lang.String" => (CLOSED, OBJECT, &[SERIALIZABLE, COMPARABLE, "java.lang.CharSequence"]),
        "java.lang.Boolean" | "java.lang.Character" => (CLOSED, OBJECT, &[SERIALIZABLE, COMPARABLE]),
        "java.lang.Number" => (PARTIAL, OBJECT, &[SERIALIZABLE]),
        "java.lang.Byte" | "java.lang.Short" | "java.lang.Integer" | "java.lang.Long" | "java.lang.Float"
        | "java.lang.Double" => (CLOSED, "java.lang.Number", &[COMPARABLE]),
        "java.lang.Enum" => (PARTIAL, OBJECT, &[COMPARABLE, SERIALIZABLE]),
        "java.lang.ClassLoader" | "java.lang.Record" | "javax.net.SocketFactory" => (PARTIAL, OBJECT, &[]),
        "java.lang.Thread" => (OPEN, OBJECT, &["java.lang.Runnable"]),
        "java.lang.Throwable" => (OPEN, OBJECT, &[SERIALIZABLE]),
        "java.lang.Error" | "java.lang.Exception" => (OPEN, "java.lang.Throwable", &[]),
        "java.lang.RuntimeException" | "java.io.IOException" => (OPEN, "java.lang.Exception", &[]),
        "java.util.AbstractCollection" => (PARTIAL, OBJECT, &["java.util.Collection"]),
        "java.util.AbstractList" => (PARTIAL, "java.util.AbstractCollection", &["java.util.List"]),
        "java.util.ArrayList" => {
            (OPEN, "java.util.AbstractList", &["java.util.List", "java.util.RandomAccess", CLONEABLE, SERIALIZABLE])
        }
        "java.util.AbstractMap" => (PARTIAL, OBJECT, &["java.util.Map"]),
        "java.util.HashMap" => (OPEN, "java.util.AbstractMap", &["java.util.Map", CLONEABLE, SERIALIZABLE]),
        "java.util.Date" => (OPEN, OBJECT, &[SERIALIZABLE, CLONEABLE, COMPARABLE]),
        _ => return None,
    };
    Some(class_file(name, stub))
}

pub fn platform(name: &str) -> Option<Vec<u8>> {
    (name == "java.sql.Date").then(|| class_file(name, (OPEN, "java.util.Date", &[])))
}

fn class_file(name: &str, (flags, superclass, interfaces): Stub) -> Vec<u8> {
    let mut pool = Pool::default();
    let (superclass, methods) = match name {
        OBJECT => (0, OBJECT_FINAL_METHODS),
        _ => (pool.class(superclass), &[][..]),
    };
    let mut body = vec![flags, pool.class(name), superclass, interfaces.len() as u16];
    body.extend(interfaces.iter().map(|interface| pool.class(interface)));
    let (no_fields, no_attributes) = (0, 0);
    body.extend([no_fields, methods.len() as u16]);
    for (name, descriptor) in methods {
        body.extend([PUBLIC | FINAL | NATIVE, pool.utf8(name), pool.utf8(descriptor), no_attributes]);
    }
    body.push(no_attributes);

    let header = [0xCAFE, 0xBABE, 0, 52, pool.count + 1];
    let mut bytes: Vec<u8> = header.into_iter().flat_map(u16::to_be_bytes).collect();
    bytes.extend(pool.bytes);
    bytes.extend(body.into_iter().flat_map(u16::to_be_bytes));
    bytes
}

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn push(&mut self, tag: u8, operand: u16, text: &str) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(operand.to_be_bytes());
        self.bytes.extend(text.bytes());
        self.count += 1;
        self.count
    }

    fn utf8(&mut self, text: &str) -> u16 {
        self.push(1, text.len() as u16, text)
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(&name.replace('.', "/"));
        self.push(7, name, "")
    }
}
