//! The classes and resources that exist without any scenario.

use std::sync::{Arc, LazyLock};

use crate::history::{Definer, Digest};
use crate::scenario::EntryKind;
use crate::scenario::names::{APPLICATION_CLASS, APPLICATION_RESOURCE, class_file};
use crate::stage::application_image;

/// It came with Java 11.
pub const HTTP_CLIENT: &str = "java.net.http.HttpClient";

#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub definer: Definer,
    pub interface: bool,
    pub is_final: bool,
}

/// The class of this name in the JDK or on the application path, if scenarios may rely on it.
pub fn builtin(name: &str) -> Option<Builtin> {
    let class = |definer| Builtin { definer, interface: false, is_final: false };
    Some(match name {
        "java.lang.Object" | "java.util.ArrayList" | "javax.net.SocketFactory" => class(Definer::Bootstrap),
        "java.lang.String" => Builtin { is_final: true, ..class(Definer::Bootstrap) },
        "java.lang.Runnable" | "java.io.Serializable" => Builtin { interface: true, ..class(Definer::Bootstrap) },
        "java.util.logging.Logger" => class(Definer::Bootstrap),
        "java.sql.Date" | HTTP_CLIENT => class(Definer::Platform),
        APPLICATION_CLASS => class(Definer::Application),
        _ => return None,
    })
}

/// The class file, then the resource.
pub fn application_digests() -> &'static [Digest] {
    static DIGESTS: LazyLock<Arc<[Digest]>> = LazyLock::new(|| application_image(EntryKind::Folder).digests);
    &DIGESTS
}

pub fn application_resource(name: &str) -> Option<Digest> {
    let position = [&class_file(APPLICATION_CLASS), APPLICATION_RESOURCE].iter().position(|known| *known == name)?;
    Some(application_digests()[position])
}
