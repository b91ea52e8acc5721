//! Plants one defect in a sound class file.

use super::code::RETURN;
use super::pool::{CLASS, METHOD, NAME_AND_TYPE, STRING, UTF8, words};
use super::{ABSTRACT, ClassFile, FINAL, INTERFACE, PUBLIC, STATIC};
use crate::scenario::Defect;

const PRIVATE: u16 = 0x0002;
const NATIVE: u16 = 0x0100;
const ANNOTATION: u16 = 0x2000;
const MODULE: u16 = 0x8000;

const UNASSIGNED_TAG: u8 = 2;
const METHOD_HANDLE: u8 = 15;
const INVOKE_DYNAMIC: u8 = 18;

/// The bytes of `file`, which is that of the class `name`, with `defect`.
pub fn planted(defect: Defect, mut file: ClassFile, name: &str) -> Vec<u8> {
    file.spoil_header(defect, name);
    file.spoil_pool(defect);
    file.spoil_fields(defect);
    file.spoil_methods(defect);
    file.spoil_attributes(defect);
    let mut bytes = file.into_bytes();
    match defect {
        Defect::Truncated => bytes.truncate(bytes.len() - 3),
        Defect::Empty => bytes.clear(),
        Defect::BadMagic => bytes[3] = 0xBF,
        Defect::ExtraBytes => bytes.extend([0, 0]),
        _ => {}
    }
    bytes
}

impl ClassFile {
    fn spoil_header(&mut self, defect: Defect, name: &str) {
        match defect {
            Defect::FutureVersion => self.version = (200, 0),
            Defect::AncientVersion => self.version = (44, 0),
            Defect::PreviewVersion => self.version = (56, 0xFFFF),
            Defect::MinorVersion => self.version = (56, 1),
            Defect::IllegalFlags => self.flags |= FINAL | ABSTRACT,
            Defect::ModuleFlag => self.flags = MODULE,
            Defect::ConcreteInterface => self.flags = PUBLIC | INTERFACE,
            Defect::FinalInterface => self.flags = PUBLIC | INTERFACE | ABSTRACT | FINAL,
            Defect::AnnotationClass => self.flags = PUBLIC | ANNOTATION,
            Defect::WrongName => self.this = self.pool.class(&format!("{name}Other")),
            Defect::ThisNotAClass => self.this = self.pool.text(&name.replace('.', "/")),
            Defect::NoSuperclass => self.superclass = 0,
            Defect::ArraySuperclass => self.superclass = self.pool.class("[I"),
            Defect::InterfaceWithSuperclass => {
                (self.flags, self.superclass) = (PUBLIC | INTERFACE | ABSTRACT, self.pool.class("java.util.ArrayList"));
            }
            Defect::RepeatedInterface => self.interfaces.extend([self.pool.class("java.io.Serializable"); 2]),
            _ => {}
        }
    }

    fn spoil_pool(&mut self, defect: Defect) {
        let pool = &mut self.pool;
        match defect {
            Defect::BadConstantPool => pool.add(UNASSIGNED_TAG, &[0], &[]),
            Defect::ConstantOutOfRange => pool.add(CLASS, &[0xFFF0], &[]),
            Defect::ConstantOfWrongKind => pool.add(STRING, &[self.this], &[]),
            Defect::BadUtf8 => pool.add(UTF8, &[1], &[0xFF]),
            Defect::IllegalClassName => pool.class("a;b"),
            Defect::BadMethodHandle => {
                let method = pool.member(METHOD, self.this, "m", "()V");
                pool.add(METHOD_HANDLE, &[], &[&[10][..], &words([method])].concat())
            }
            Defect::NoBootstrapMethods => {
                let texts = [pool.text("m"), pool.text("()V")];
                let name_and_type = pool.add(NAME_AND_TYPE, &texts, &[]);
                pool.add(INVOKE_DYNAMIC, &[0, name_and_type], &[])
            }
            _ => return,
        };
    }

    fn spoil_fields(&mut self, defect: Defect) {
        let (pool, constant) = (&mut self.pool, PUBLIC | STATIC | FINAL);
        let field = match defect {
            Defect::IllegalFieldName => pool.declare(constant, "a.b", "I", Vec::new()),
            Defect::IllegalFieldFlags => pool.declare(constant | PRIVATE, "f", "I", Vec::new()),
            Defect::BadFieldDescriptor => pool.declare(constant, "f", "V", Vec::new()),
            Defect::TooManyDimensions => pool.declare(constant, "f", &("[".repeat(256) + "I"), Vec::new()),
            Defect::RepeatedField => self.fields[0].clone(),
            Defect::WrongConstantValue => {
                let text = pool.text("f");
                let value = words([pool.add(STRING, &[text], &[])]);
                let attribute = pool.attribute("ConstantValue", &value);
                pool.declare(constant, "f", "I", vec![attribute])
            }
            _ => return,
        };
        self.fields.push(field);
    }

    fn spoil_methods(&mut self, defect: Defect) {
        let (usual, many) = (PUBLIC | STATIC, format!("({})V", "I".repeat(256)));
        let (flags, name, descriptor) = match defect {
            Defect::IllegalMethodName => (usual, "a<b", "()V"),
            Defect::IllegalMethodFlags => (usual | PRIVATE, "m", "()V"),
            Defect::BadMethodDescriptor => (usual, "m", "()"),
            Defect::TooManyParameters => (usual, "m", &*many),
            Defect::ConstructorWithResult => (PUBLIC, "<init>", "()I"),
            Defect::InstanceInitialiser => (0, "<clinit>", "()V"),
            Defect::OverridesFinal => (PUBLIC, "notify", "()V"),
            Defect::NativeWithCode => (usual | NATIVE, "m", "()V"),
            Defect::RepeatedMethod
            | Defect::NoCode
            | Defect::EmptyCode
            | Defect::TooFewLocals
            | Defect::HandlerOutOfRange => (usual, "m", "(I)V"),
            _ => return,
        };
        let body = match defect {
            Defect::NoCode => None,
            Defect::EmptyCode => Some(self.pool.code(1, &[], Vec::new())),
            Defect::TooFewLocals => Some(self.pool.code(0, &[RETURN], Vec::new())),
            Defect::HandlerOutOfRange => Some(self.pool.code(1, &[RETURN], vec![words([0, 1, 9, 0])])),
            _ => Some(self.pool.code(256, &[RETURN], Vec::new())),
        };
        let method = self.pool.declare(flags, name, descriptor, Vec::from_iter(body));
        self.methods.extend(std::iter::repeat_n(method, if defect == Defect::RepeatedMethod { 2 } else { 1 }));
    }

    fn spoil_attributes(&mut self, defect: Defect) {
        let last = self.attributes.len() - 1;
        match defect {
            Defect::RepeatedAttribute => self.attributes.extend_from_within(last..),
            Defect::WrongAttributeLength => {
                // The last byte of `attribute_length`.
                self.attributes[last][5] += 1;
                self.attributes[last].push(0);
            }
            _ => {}
        }
    }
}
