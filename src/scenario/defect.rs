//! The defects that can be planted in a class file. HotSpot refuses each when it loads the class.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

/// The one thing wrong with a class file.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Defect {
    /// The last bytes are missing.
    Truncated,
    /// There are no bytes at all.
    Empty,
    /// It does not start with `CAFEBABE`.
    BadMagic,
    /// Bytes follow the last attribute.
    ExtraBytes,
    /// No JVM has this version.
    FutureVersion,
    /// It is both final and abstract.
    IllegalFlags,
    /// A constant has an unknown tag.
    BadConstantPool,
    /// It holds another class.
    WrongName,
    /// Its version is 44.
    AncientVersion,
    /// It needs the preview features of Java 12.
    PreviewVersion,
    /// Its version is 56.1.
    MinorVersion,
    /// It is a module descriptor, by its flags.
    ModuleFlag,
    /// It is an interface that is not abstract.
    ConcreteInterface,
    /// It is a final interface.
    FinalInterface,
    /// It is an annotation and no interface.
    AnnotationClass,
    /// A constant refers to one that the pool does not have.
    ConstantOutOfRange,
    /// A constant refers to one of the wrong kind.
    ConstantOfWrongKind,
    /// A text has a byte that modified UTF-8 does not allow.
    BadUtf8,
    /// A class constant has a semicolon in its name.
    IllegalClassName,
    /// A method handle is of an unknown kind.
    BadMethodHandle,
    /// It has a call site and no `BootstrapMethods`.
    NoBootstrapMethods,
    /// `this_class` is no class constant.
    ThisNotAClass,
    /// `super_class` is 0.
    NoSuperclass,
    /// It extends an array.
    ArraySuperclass,
    /// It is an interface whose superclass is not `Object`.
    InterfaceWithSuperclass,
    /// It implements one interface twice.
    RepeatedInterface,
    /// A field has a dot in its name.
    IllegalFieldName,
    /// A field is both public and private.
    IllegalFieldFlags,
    /// A field is of type `void`.
    BadFieldDescriptor,
    /// A field's type has 256 dimensions.
    TooManyDimensions,
    /// Two fields have one name and type.
    RepeatedField,
    /// An `int` field has a string for its `ConstantValue`.
    WrongConstantValue,
    /// A method has a `<` in its name.
    IllegalMethodName,
    /// A method is both public and private.
    IllegalMethodFlags,
    /// A method has no return type.
    BadMethodDescriptor,
    /// A method has 256 parameters.
    TooManyParameters,
    /// Two methods have one name and type.
    RepeatedMethod,
    /// `<init>` returns an `int`.
    ConstructorWithResult,
    /// `<clinit>` is not static.
    InstanceInitialiser,
    /// A method that is neither abstract nor native has no `Code`.
    NoCode,
    /// A native method has `Code`.
    NativeWithCode,
    /// A method has no instruction.
    EmptyCode,
    /// A method has fewer locals than parameters.
    TooFewLocals,
    /// An exception handler lies beyond the code.
    HandlerOutOfRange,
    /// `SourceFile` has a byte too many.
    WrongAttributeLength,
    /// It has two `SourceFile` attributes.
    RepeatedAttribute,
    /// It overrides the final `Object.notify`.
    OverridesFinal,
}

impl Defect {
    /// Those that damage in transit or a wrong build gives.
    pub(crate) const COMMON: [Self; 8] = [
        Self::Truncated,
        Self::Empty,
        Self::BadMagic,
        Self::ExtraBytes,
        Self::FutureVersion,
        Self::IllegalFlags,
        Self::BadConstantPool,
        Self::WrongName,
    ];

    /// Every defect.
    pub fn all() -> impl Iterator<Item = Self> {
        EnumSet::<Self>::all().into_iter()
    }

    /// The oldest version in which it is a defect. HotSpot is lenient with old files.
    pub(super) fn least_version(self) -> u16 {
        match self {
            Self::ModuleFlag | Self::InstanceInitialiser => 53,
            _ if Self::COMMON.contains(&self) => 45,
            _ => 52,
        }
    }
}
