//! One real jar or folder: what its files declare, and what its manifest says.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};
use crate::files::listing;
use crate::history::Digest;
use crate::reference::{Archive, ClassFile, JarManifest, flags};
use crate::scenario::names::class_file;
use crate::scenario::{Class, Entry, EntryKind, Manifest, Name, Resource, Signer, is_reserved};

/// A subject reads each file whole. Larger ones are left out.
const MAX_ASKED_BYTES: u64 = 32 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_JAR_BYTES: u64 = 4 << 30;
const MAX_FOLDER_DEPTH: usize = 100;
/// A file of this size or more passes it on to a generated one, up to the second.
const PADDINGS: [u64; 2] = [4 << 10, 1 << 20];

#[derive(Clone, Copy, Debug)]
pub struct File {
    pub digest: Digest,
    /// The oldest Java that can take it. `None` if no scenario can ask for it.
    pub since: Option<u16>,
}

pub struct Jar {
    pub path: PathBuf,
    /// Its file name, with a number if an earlier jar has it too.
    pub name: Name,
    pub kind: EntryKind,
    pub classes: Vec<(Class, File)>,
    pub resources: Vec<(Resource, File)>,
    /// The jars that its manifest names, and that exist.
    pub class_path: Vec<usize>,
    pub folders: HashSet<Box<str>>,
    pub is_signed: bool,
    manifest: JarManifest,
    /// What it is as an entry, without files and `Class-Path`.
    header: Entry,
}

pub fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Usage(format!("cannot check {}: {cause}", path.display()))
}

pub fn read_all(paths: &[PathBuf], jobs: usize) -> Result<Vec<Jar>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < paths.len());
        positions
            .map(|at| (at, Jar::read(&paths[at]).map_err(|error| unreadable(&paths[at], &error))))
            .collect::<Vec<_>>()
    };
    let mut jars: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("reading does not panic")).collect()
    });
    jars.sort_by_key(|(at, _)| *at);
    jars.into_iter().map(|(_, jar)| jar).collect()
}

type Visitor<'a> = dyn FnMut(&str, &dyn Fn() -> io::Result<Option<Vec<u8>>>) -> io::Result<()> + 'a;

/// Gives the name of each file and folder, and a way to its bytes, of which a large file has none.
pub fn visit(path: &Path, each: &mut Visitor<'_>) -> io::Result<()> {
    if path.is_dir() {
        return visit_folder(path, "", each);
    }
    if !path.is_file() {
        return Err(io::Error::other("it is neither a file nor a folder"));
    }
    let file = std::fs::File::open(path)?;
    let length = file.metadata()?.len();
    let archive = Archive::from_file(file, length)?;
    let members = archive.list().ok_or_else(|| io::Error::other("it is corrupt, or no zip file"))?;
    let total = members.iter().fold(0, |total: u64, (_, member)| total.saturating_add(member.size));
    if total > MAX_JAR_BYTES || members.iter().any(|(_, member)| member.size > MAX_FILE_BYTES) {
        let limits = "over the limit of 4 GiB, or of 1 GiB for one file";
        return Err(io::Error::other(format!("it would unpack to {} MiB, {limits}; is it a zip bomb?", total >> 20)));
    }
    members.iter().try_for_each(|(name, member)| {
        let bytes = || (member.size <= MAX_ASKED_BYTES).then(|| archive.read(*member, u64::MAX)).transpose();
        each(name, &bytes).map_err(|error| io::Error::other(format!("its file {name} is corrupt: {error}")))
    })
}

fn visit_folder(folder: &Path, prefix: &str, each: &mut Visitor<'_>) -> io::Result<()> {
    if prefix.matches('/').count() > MAX_FOLDER_DEPTH {
        return Err(io::Error::other(format!("its folders are more than {MAX_FOLDER_DEPTH} deep")));
    }
    for path in listing(folder).map_err(io::Error::other)? {
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            // A link to a folder above it would never end.
            if !(path.is_symlink() && folder.canonicalize()?.starts_with(path.canonicalize()?)) {
                each(&format!("{name}/"), &|| Ok(None))?;
                visit_folder(&path, &format!("{name}/"), each)?;
            }
        } else if path.is_file() {
            each(&name, &|| (path.metadata()?.len() <= MAX_ASKED_BYTES).then(|| std::fs::read(&path)).transpose())?;
        }
    }
    Ok(())
}

/// The release and the name within it, of a file under `META-INF/versions`.
fn versioned(path: &str) -> Option<(u16, &str)> {
    let (digits, name) = path.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((digits.parse().ok()?, name))
}

impl Jar {
    fn read(path: &Path) -> io::Result<Self> {
        let mut jar = Self {
            path: path.to_owned(),
            name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            kind: if path.is_dir() { EntryKind::Folder } else { EntryKind::Jar },
            classes: Vec::new(),
            resources: Vec::new(),
            class_path: Vec::new(),
            folders: HashSet::default(),
            is_signed: false,
            manifest: JarManifest::default(),
            header: Entry::default(),
        };
        let mut names = HashSet::default();
        visit(path, &mut |name, bytes| jar.add(name, bytes()?, &mut names))?;
        // Of two files with one name, loaders differ on which they give.
        let mut counts = HashMap::<_, usize>::default();
        let classes = jar.classes.iter_mut().map(|(class, file)| ((true, class.name.clone(), class.release), file));
        let resources = jar.resources.iter_mut().map(|(each, file)| ((false, each.name.clone(), each.release), file));
        for (key, file) in classes.chain(resources) {
            let count = counts.entry(key).or_default();
            *count += 1;
            file.since = file.since.filter(|_| *count == 1);
        }
        let packages: HashSet<_> =
            jar.classes.iter().map(|(class, _)| crate::scenario::names::package(&class.name)).collect();
        let manifest = Manifest {
            multi_release: jar.manifest.is_multi_release(),
            sealed: packages.iter().any(|package| jar.seals(package)),
            attributes: packages.iter().any(|package| jar.attributes(package).iter().any(Option::is_some)),
            ..Manifest::default()
        };
        jar.header =
            Entry { kind: jar.kind, signer: jar.is_signed.then_some(Signer::One), manifest, ..Entry::default() };
        Ok(jar)
    }

    fn add(&mut self, path: &str, bytes: Option<Vec<u8>>, names: &mut HashSet<Name>) -> io::Result<()> {
        let (release, name) = versioned(path).map_or((None, path), |(release, name)| (Some(release), name));
        for (end, _) in name.match_indices('/') {
            if !self.folders.contains(&name[..end]) {
                self.folders.insert(name[..end].into());
            }
        }
        if self.kind == EntryKind::Jar && path.eq_ignore_ascii_case("META-INF/MANIFEST.MF") {
            let manifest = bytes.as_deref().and_then(JarManifest::parse);
            self.manifest = manifest.ok_or_else(|| io::Error::other("it is no manifest"))?;
        }
        let upper = path.to_ascii_uppercase();
        self.is_signed |= self.kind == EntryKind::Jar && upper.starts_with("META-INF/") && upper.ends_with(".SF");
        let digest = Digest::of(bytes.as_deref().unwrap_or_default());
        let padding = if digest.0 < PADDINGS[0] { 0 } else { digest.0.min(PADDINGS[1]) as u32 };
        if let Some(class) = name.strip_suffix(".class").filter(|stem| !stem.contains('.') && *stem != "module-info") {
            let mut shared = |name: &str| match names.get(name) {
                Some(known) => known.clone(),
                None => Some(Name::from(name)).inspect(|new| _ = names.insert(new.clone())).unwrap_or_default(),
            };
            let plain = Class { release, padding, ..Class::new(shared(&class.replace('/', "."))) };
            let declared = bytes.and_then(|bytes| ClassFile::parse(&plain.name, bytes).ok()).map(|file| {
                let class = Class {
                    interface: file.flags & flags::INTERFACE != 0,
                    is_final: file.flags & flags::FINAL != 0,
                    package_private: file.flags & flags::PUBLIC == 0,
                    extends: file.superclass.as_deref().filter(|name| *name != "java.lang.Object").map(&mut shared),
                    implements: file.interfaces.iter().map(|name| shared(name)).collect(),
                    permits: file.permitted_subclasses.iter().flatten().map(|name| shared(name)).collect(),
                    ..plain.clone()
                };
                (class, u16::from_be_bytes([file.bytes[6], file.bytes[7]]) - 44)
            });
            let (class, since) = declared.filter(|(class, _)| class.is_valid()).unzip();
            self.classes.push((class.unwrap_or(plain), File { digest, since }));
        } else if !name.is_empty() && !name.ends_with('/') && !is_reserved(name) {
            let resource = Resource { name: name.into(), padding, release, empty: digest.0 == 0 };
            self.resources.push((resource, File { digest, since: bytes.map(|_| 0) }));
        }
        Ok(())
    }

    /// The entry that stands for it, without files and `Class-Path`.
    pub fn header(&self) -> Entry {
        Entry { real: Some(self.name.clone()), ..self.header.clone() }
    }

    /// What the JDK finds of its `Class-Path`: files, and folders that are written with a slash.
    pub fn manifest_class_path(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.manifest.class_path().filter_map(|url| {
            let mut path = self.path.parent()?.to_owned();
            for part in
                Path::new(&*percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy()).components()
            {
                if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
            }
            let is_folder = url.ends_with('/') || url.ends_with('.');
            (if is_folder { path.is_dir() } else { path.is_file() }).then(|| path.components().collect())
        })
    }

    fn attribute(&self, package: &str, key: &str) -> Option<&str> {
        self.manifest.attribute(&format!("{}/", package.replace('.', "/")), &key.to_ascii_lowercase())
    }

    pub fn attributes(&self, package: &str) -> [Option<String>; 6] {
        Manifest::PACKAGE_KEYS.map(|key| self.attribute(package, key).map(str::to_owned))
    }

    pub fn seals(&self, package: &str) -> bool {
        self.attribute(package, "sealed").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Whether a JVM of this `release` looks at a file that is there for `version`.
    pub fn serves(&self, version: Option<u16>, release: u16) -> bool {
        version.is_none_or(|version| self.header.manifest.multi_release && version <= release)
    }

    /// Where `class` lies in it.
    pub fn path_of(class: &Class) -> String {
        class.release.map(|release| format!("META-INF/versions/{release}/")).unwrap_or_default()
            + &class_file(&class.name)
    }
}
