//! What a zip file means on a class path: its manifest, and which member each name finds.

use super::archive::{Archive, Member};
use crate::reference::limits;
use crate::reference::manifest::Manifest;

const VERSIONS: &str = "META-INF/versions/";
/// The specification says 9, but the JDK honours 8 too.
const OLDEST_VERSION: u16 = 8;

/// How the names in an archive map to resource names.
#[derive(Clone, Copy)]
pub enum Layout {
    /// A jar, read as by a JVM of this Java release.
    Jar { release: u16 },
    /// A JDK module, which keeps its classes under `classes/`.
    Jmod,
}

/// A member, and the folder of the archive that stands for the root in its case.
#[derive(Clone, Copy)]
pub struct JarFile {
    pub member: Member,
    root: Root,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Root {
    Top,
    Classes,
    Version(u16),
}

impl JarFile {
    /// The name in the archive of the member that `name` found.
    pub fn real_name(&self, name: &str) -> String {
        match self.root {
            Root::Top => name.to_owned(),
            Root::Classes => format!("classes/{name}"),
            Root::Version(version) => format!("{VERSIONS}{version}/{name}"),
        }
    }
}

/// Files by resource name. Of two with one name, the later hides the earlier.
pub type Listing = Vec<(Box<str>, JarFile)>;

pub struct Jar {
    pub archive: Archive,
    /// `None` also if it is malformed.
    pub manifest: Option<Manifest>,
}

impl Jar {
    /// `None` if the archive is corrupt.
    pub fn open(archive: Archive, layout: Layout) -> Option<(Self, Listing)> {
        let members = archive.list()?;
        let manifest = members.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("META-INF/MANIFEST.MF"));
        let manifest = match manifest {
            Some((_, member)) => Manifest::parse(&archive.read(*member, limits::MANIFEST_BYTES).ok()?),
            None => None,
        };
        let listing = match layout {
            Layout::Jmod => rooted(&members, |name| Some((Root::Classes, name.strip_prefix("classes/")?))),
            Layout::Jar { release } => {
                let multi_release = manifest.as_ref().is_some_and(Manifest::is_multi_release);
                jar_listing(members, multi_release.then_some(release))
            }
        };
        Some((Self { archive, manifest }, listing))
    }
}

fn jar_listing(members: Vec<(Box<str>, Member)>, release: Option<u16>) -> Listing {
    // As in `ZipFile.getEntry`, `p` finds `p/` when there is nothing better.
    let mut listing = rooted(&members, |name| Some((Root::Top, name.strip_suffix('/')?)));
    let mut versioned = rooted(&members, |name| split_version(name, release?));
    versioned.sort_by_key(|(_, file)| file.root);
    listing.extend(members.into_iter().map(|(name, member)| (name, JarFile { member, root: Root::Top })));
    listing.append(&mut versioned);
    listing
}

fn rooted(members: &[(Box<str>, Member)], split: impl Fn(&str) -> Option<(Root, &str)>) -> Listing {
    let files = members.iter().filter_map(|(name, member)| {
        let (root, name) = split(name)?;
        Some((name.into(), JarFile { member: *member, root }))
    });
    files.collect()
}

fn split_version(name: &str, release: u16) -> Option<(Root, &str)> {
    let (digits, name) = name.strip_prefix(VERSIONS)?.split_once('/')?;
    let version = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
    let applies = release > OLDEST_VERSION && (OLDEST_VERSION..=release).contains(&version);
    (applies && !name.is_empty() && !name.starts_with("META-INF/")).then_some((Root::Version(version), name))
}
