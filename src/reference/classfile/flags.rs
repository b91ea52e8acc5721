//! Access flags and their legal combinations (JVMS 4.1, 4.5, 4.6). Where old class files get more
//! leeway from HotSpot than from the specification, they get it here too.

pub const PUBLIC: u16 = 0x0001;
pub const PRIVATE: u16 = 0x0002;
pub const PROTECTED: u16 = 0x0004;
pub const STATIC: u16 = 0x0008;
pub const FINAL: u16 = 0x0010;
const SUPER: u16 = 0x0020;
const SYNCHRONIZED: u16 = 0x0020;
const VOLATILE: u16 = 0x0040;
const BRIDGE: u16 = 0x0040;
const TRANSIENT: u16 = 0x0080;
pub const NATIVE: u16 = 0x0100;
pub const INTERFACE: u16 = 0x0200;
pub const ABSTRACT: u16 = 0x0400;
const STRICT: u16 = 0x0800;
const ANNOTATION: u16 = 0x2000;
const ENUM: u16 = 0x4000;
pub const MODULE: u16 = 0x8000;

const VISIBILITY: u16 = PUBLIC | PRIVATE | PROTECTED;

/// `flags` if `condition` holds, else none.
fn when(condition: bool, flags: u16) -> u16 {
    if condition { flags } else { 0 }
}

fn has(flags: u16, required: u16, forbidden: u16) -> bool {
    flags & (required | forbidden) == required
}

fn has_one_visibility_at_most(flags: u16) -> bool {
    (flags & VISIBILITY).count_ones() <= 1
}

pub fn legal_for_class(flags: u16, major: u16) -> bool {
    if flags & INTERFACE != 0 {
        has(flags, when(major >= 50, ABSTRACT), FINAL | when(major >= 49, SUPER | ENUM))
    } else {
        has(flags, 0, when(flags & ABSTRACT != 0, FINAL) | when(major >= 49, ANNOTATION))
    }
}

pub fn legal_for_field(flags: u16, in_interface: bool, major: u16) -> bool {
    if in_interface {
        let forbidden = PRIVATE | PROTECTED | VOLATILE | TRANSIENT | when(major >= 49, ENUM);
        has(flags, PUBLIC | STATIC | FINAL, forbidden)
    } else {
        has_one_visibility_at_most(flags) && !has(flags, FINAL | VOLATILE, 0)
    }
}

pub fn legal_for_constructor(flags: u16, major: u16) -> bool {
    let forbidden = STATIC | FINAL | SYNCHRONIZED | NATIVE | ABSTRACT | when(major >= 49, BRIDGE);
    has_one_visibility_at_most(flags) && has(flags, 0, forbidden)
}

pub fn legal_for_method(flags: u16, in_interface: bool, major: u16) -> bool {
    let need_a_body = FINAL | NATIVE | PRIVATE | STATIC | when(major >= 49, SYNCHRONIZED | when(major < 61, STRICT));
    let legal_anywhere = has_one_visibility_at_most(flags) && has(flags, 0, when(flags & ABSTRACT != 0, need_a_body));
    match (in_interface, major) {
        (false, _) => legal_anywhere,
        (true, ..49) => has(flags, PUBLIC | ABSTRACT, STATIC | FINAL | NATIVE),
        (true, 49..52) => legal_anywhere && has(flags, PUBLIC | ABSTRACT, 0),
        (true, 52..) => {
            legal_anywhere && flags & (PUBLIC | PRIVATE) != 0 && has(flags, 0, FINAL | SYNCHRONIZED | NATIVE)
        }
    }
}
