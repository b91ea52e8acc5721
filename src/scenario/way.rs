//! What programs do with a resource, beyond looking it up and reading it whole.

use enumset::EnumSetType;
use serde::{Deserialize, Serialize};

use super::names::{MANIFEST, folder};

/// One way of using a resource.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Way {
    /// Reads each URL after a trip through its text.
    Text,
    /// Reads each URL after a trip through a `URI`.
    Uri,
    /// Takes each `file:` or `jar:file:` URL apart, and reads the file that it names.
    File,
    /// Reads `s.txt` relative to the first URL.
    Relative,
    /// Reads each URL through the jar and entry of its `JarURLConnection`, if it has one.
    JarConnection,
    /// Asks the connection of each URL for its length.
    Length,
    /// Reads each URL, unless it has a `JarURLConnection` that gives no date.
    Date,
    /// Asks a new stream how many bytes are available.
    Available,
    /// Reads the stream with `skip`, single bytes and parts of a buffer.
    Pieces,
    /// Reads each URL in that manner.
    UrlPieces,
    /// Calls `nextElement` with no `hasMoreElements`.
    NextOnly,
    /// Calls `hasMoreElements` twice before each element.
    AskTwice,
    /// Calls `resources`.
    Resources,
    /// Has `ServiceLoader` read the files. The name must be `META-INF/services/java.io.Flushable`.
    Services,
    /// Asks the loader's unnamed module.
    Module,
    /// Looks up the file's folder, with its last slash.
    Folder,
    /// Looks up the file's folder, without it.
    BareFolder,
    /// Looks up the empty name.
    Root,
    /// Looks up the manifest.
    Manifest,
    /// Lists the name as it reads after a step out of its folder and back.
    Detour,
    /// Lists the name with a slash at its end.
    AsFolder,
    /// Reads each URL of the file's folder.
    OpenFolder,
    /// Starts to read the stream and the list, and leaves both open.
    Hold,
    /// Reads the rest of the stream that is held for this loader and name.
    ResumeStream,
    /// Reads the rest of the list that is held.
    ResumeList,
}

impl Way {
    /// The other name that this way looks up for the file `name`.
    pub fn place(self, name: &str) -> Option<&str> {
        match self {
            Self::Folder => Some(folder(name)),
            Self::BareFolder => Some(folder(name).trim_end_matches('/')),
            Self::Root => Some(""),
            Self::Manifest => Some(MANIFEST),
            _ => None,
        }
    }

    /// The name that this way lists and reads in place of `name`.
    pub fn respelling(self, name: &str) -> Option<String> {
        match self {
            Self::Detour => {
                Some(name.split_once('/').map_or(format!("./{name}"), |(top, _)| format!("{top}/../{name}")))
            }
            Self::AsFolder => Some(format!("{name}/")),
            Self::OpenFolder => Some(folder(name).into()),
            _ => None,
        }
    }
}
