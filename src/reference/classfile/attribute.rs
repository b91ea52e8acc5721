//! The attributes that the outline tells apart, and which of them cafebabe is not shown.

#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    Code,
    Record,
    BootstrapMethods,
    SourceFile,
    PermittedSubclasses,
    LineNumberTable,
    LocalVariableTable,
    LocalVariableTypeTable,
    MethodParameters,
    /// A JVM does not look into it while loading a class file of this version.
    Ignored,
    /// cafebabe alone checks it.
    Other,
}

impl Attribute {
    pub fn named(name: &[u8], major: u16) -> Self {
        let since = |first, attribute| if major >= first { attribute } else { Self::Ignored };
        match name {
            b"Code" => Self::Code,
            b"SourceFile" => Self::SourceFile,
            b"LineNumberTable" => Self::LineNumberTable,
            b"LocalVariableTable" => Self::LocalVariableTable,
            b"MethodParameters" => Self::MethodParameters,
            b"LocalVariableTypeTable" => since(49, Self::LocalVariableTypeTable),
            b"Signature" | b"EnclosingMethod" => since(49, Self::Other),
            b"BootstrapMethods" => since(51, Self::BootstrapMethods),
            b"NestHost" | b"NestMembers" => since(55, Self::Other),
            b"Record" => since(60, Self::Record),
            b"PermittedSubclasses" => since(61, Self::PermittedSubclasses),
            b"StackMapTable"
            | b"SourceDebugExtension"
            | b"AnnotationDefault"
            | b"RuntimeVisibleAnnotations"
            | b"RuntimeInvisibleAnnotations"
            | b"RuntimeVisibleParameterAnnotations"
            | b"RuntimeInvisibleParameterAnnotations"
            | b"RuntimeVisibleTypeAnnotations"
            | b"RuntimeInvisibleTypeAnnotations"
            | b"Module"
            | b"ModulePackages"
            | b"ModuleMainClass" => Self::Ignored,
            _ => Self::Other,
        }
    }

    /// Whether it is renamed in the copy: either the outline checks it, or a JVM does not. This
    /// also keeps cafebabe out of deeply nested annotations.
    pub fn is_hidden(self) -> bool {
        matches!(
            self,
            Self::LineNumberTable
                | Self::LocalVariableTable
                | Self::LocalVariableTypeTable
                | Self::MethodParameters
                | Self::Ignored
        )
    }
}
